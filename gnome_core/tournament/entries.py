"""Late entries and new versions: which event an entry is, and whether it may come now."""

import msgspec
from msgspec.structs import replace

from gnome_core.games import find_game
from gnome_core.refusal import Code, Refusal, bad_option, malformed
from gnome_core.text.phrases import listed, quoted
from gnome_core.tournament import events
from gnome_core.tournament.armies import with_typed_army
from gnome_core.tournament.definition.reader import check_size
from gnome_core.tournament.definition.roster import check_may_repeat_deals
from gnome_core.tournament.formats import FORMATS, format_of
from gnome_core.tournament.plan import MAX_ENTRANTS, Entrant, Kind
from gnome_core.tournament.state import TournamentState


def entry(state: TournamentState, given: Entrant, reason: str) -> events.Entered | events.Updated | None:
    """Returns None if the entrant is already in, as given. The event has yet to be checked.

    Nothing shows that a remote bot has changed, so only a reason makes that a new version.
    """
    if (index := state.plan.index(given.name)) is None:
        return events.Entered(given, reason or "a late entry")
    known = state.plan.entrants[index]
    if given.army not in (None, known.army):
        raise bad_option("army", f"{quoted(known.name)} keeps the army that it was entered with.")
    unchanged = (known.kind, known.bot, known.hash) == (given.kind, given.bot, given.hash)
    if unchanged and index not in state.withdrawn and not (reason and known.kind is Kind.REMOTE):
        return None
    return events.Updated(index, given.kind, reason or "a new version", given.bot, given.hash)


def check_late_entry(state: TournamentState, entrant: Entrant) -> None:
    plan = state.plan
    if not format_of(plan).takes_late_entries:
        formats = listed([name for name, each in FORMATS.items() if each.takes_late_entries], "or")
        message = f"There is no entrant {quoted(entrant.name)}, and only a {formats} takes a late one."
        raise Refusal(Code.NOT_ALLOWED, "", message)
    if plan.index(entrant.name) is not None:
        raise malformed(f"{quoted(entrant.name)} is already an entrant.")
    if state.fully_paired:
        message = f"The last round has been paired, so {quoted(entrant.name)} would have no match."
        raise Refusal(Code.NOT_ALLOWED, "", message)
    if len(plan.entrants) >= MAX_ENTRANTS:
        raise Refusal(Code.NOT_ALLOWED, "", f"A tournament has at most {MAX_ENTRANTS:,} entrants.")
    if plan.paired_seeds:
        check_may_repeat_deals(entrant)
    try:
        with_typed_army(find_game(plan.game, plan.rules), entrant)
    except msgspec.ValidationError:
        raise malformed(f"The army of {quoted(entrant.name)} cannot be read.") from None
    check_size(replace(plan, entrants=(*plan.entrants, entrant)))


def check_new_version(state: TournamentState, update: events.Updated) -> None:
    """A token stays valid for the whole tournament, so its holder cannot become another kind of entrant."""
    known = state.plan.entrants[update.entrant]
    if (known.kind.has_token or update.kind.has_token) and not known.kind is update.kind is Kind.REMOTE:
        message = f"{quoted(known.name)} is already entered, as a {known.kind} entrant. Choose another name."
        raise Refusal(Code.NOT_ALLOWED, "", message)
