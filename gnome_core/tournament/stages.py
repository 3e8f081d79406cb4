"""Links a tournament to the earlier stage that its entrants came from."""

from collections.abc import Container

from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.refusal import malformed
from gnome_core.text.phrases import quoted
from gnome_core.tournament.plan import Entrant, Plan, Stage
from gnome_core.tournament.replay import replay_steps
from gnome_core.tournament.scoring.standings import standings
from gnome_core.tournament.state import TournamentState


def qualifiers(state: TournamentState) -> list[tuple[int, Entrant]]:
    """Returns the rank and the latest version of each entrant who is still in, best first."""
    entrants = {each.name: each for each in state.plan.entrants}
    return [(each.rank, entrants[each.name]) for each in standings(state) if each.status == "active"]


def has_other_leaders(later: TournamentState, linked: TournamentState, top: int) -> bool:
    """Returns whether a ruling since the linked state has changed the first qualifiers, or their order."""
    if later is linked:
        return False
    now, then = ([each.name for _, each in qualifiers(state)[:top]] for state in (later, linked))
    return now != then


def seeding_stage(log: bytes, kept: Container[Stage] = ()) -> tuple[Stage, TournamentState, TournamentState]:
    """Returns the link to seed from, the state there and the log's last state. Raises Refusal or FaultFound.

    The link is one of `kept` if the log has it, and is otherwise to the last entry.
    """
    header, steps = replay_steps(log)
    found = None
    for hash, last in steps:
        if (stage := Stage(header.tournament_id, last.seq, hash)) in kept:
            found = stage, last
    stage, state = found or (stage, last)
    if not state.finished:
        raise malformed("That tournament has not finished.")
    return stage, state, last


def check_link(plan: Plan, stage: Stage, earlier_log: bytes) -> tuple[str, list[str]]:
    """Describes the link, with any warnings. Raises FaultFound unless the entrants are that log's leaders."""
    header, steps = replay_steps(earlier_log)
    linked = last = None
    for hash, last in steps:
        if (header.tournament_id, last.seq, hash) == (stage.tournament_id, stage.seq, stage.hash):
            linked = last
    if not (linked and last and linked.finished):
        message = f"It is not the finished log of {stage.tournament_id}, which the entrants came from."
        raise FaultFound(0, FaultKind.CHAIN, message)
    seeded = [each.name for each in plan.entrants]
    leaders = [each for _, each in qualifiers(linked)[: len(seeded)]]
    if seeded != (names := [each.name for each in leaders]):
        message = "Its leaders are not this tournament's entrants, in order."
        raise FaultFound(0, FaultKind.EVENTS, message, quoted(", ".join(names)), quoted(", ".join(seeded)))
    name = quoted(header.plan.name)
    warnings = [
        f"{quoted(now.name)} began with another version than it had at the end of {name}."
        for then, now in zip(leaders, plan.entrants, strict=True)
        if (then.kind, then.bot, then.hash or now.hash) != (now.kind, now.bot, now.hash)
    ]
    if has_other_leaders(last, linked, len(seeded)):
        warnings.append(f"A later ruling in {name} has changed its leaders.")
    found = f"The entrants are the top {len(seeded):,} of {name} ({stage.tournament_id})"
    return f"{found} at entry {stage.seq:,}, signed by the host key {header.host_key}.", warnings
