"""Puts the terms of a match into a player's words: its teams, its clock and its options."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from gnome_core.engine.terms import Terms
from gnome_core.game import AnyGame
from gnome_core.guide import Guide, Teams, guide_of
from gnome_core.log.records import Clock, OnTimeout
from gnome_core.text.phrases import counted, listed, printable
from gnome_core.values import Value

_UNITS = {"day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000, "millisecond": 1}


class Term(Value):
    name: str
    value: str
    help: str = ""


def briefing(terms: Terms, names: Sequence[str]) -> tuple[Term, ...]:
    """Lists what a player should know before taking a seat. `names` are those of the seats."""
    return proposed_terms(terms.game, terms.header.options, terms.header.clock, names)


def proposed_terms(
    game: AnyGame, options: Value, clock: Clock | None, names: Sequence[str]
) -> tuple[Term, ...]:
    """Does the same for a match that does not exist yet. The options must be complete."""
    guide = guide_of(game)
    teams = " against ".join(
        listed(names[seat] for seat in team) for team in guide.teams(options, len(names))
    )
    partners = [Term("Partners", teams, "Partners share one score, and win or lose together.")]
    return (*(partners if teams else ()), _clock(clock, guide), *_options(options, guide))


def teams_of(terms: Terms) -> Teams:
    return guide_of(terms.game).teams(terms.header.options, terms.header.seats)


def team_numbers(terms: Terms) -> tuple[int | None, ...]:
    """Returns each seat's team, counted from 0, or None for a seat that plays for itself."""
    if not (teams := teams_of(terms)):
        return (None,) * terms.header.seats
    numbers = {seat: number for number, team in enumerate(teams) for seat in team}
    return tuple(map(numbers.get, range(terms.header.seats)))


def _clock(clock: Clock | None, guide: Guide) -> Term:
    if clock is None:
        return Term("Clock", "none")
    parts = (
        (clock.grace_ms, "for each move"),
        (clock.bank_ms, "in reserve" if clock.grace_ms else "for the match"),
        (clock.increment_ms, "added after each move"),
    )
    if clock.on_timeout is OnTimeout.FORFEIT:
        outcome = "you forfeit the match"
    else:
        outcome = f"you stay in the match, and the server plays {guide.default_moves}"
    times = listed(f"{_duration(ms)} {use}" for ms, use in parts if ms)
    return Term("Clock", times, f"If your time runs out, {outcome}.")


def _duration(ms: int) -> str:
    return next(counted(ms // size, unit) for unit, size in _UNITS.items() if ms % size == 0)


def _options(options: Value, guide: Guide) -> Iterator[Term]:
    """Lists and tables are left out, unless the game has words for them."""
    worded = guide.option_values(options)
    for key, value in structs.asdict(options).items():
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if text := worded.get(key, str(value) if isinstance(value, int | str) else ""):
            yield Term(key.replace("_", " ").capitalize(), printable(text), guide.options.get(key, ""))
