"""Simulates whole tournaments without playing any game. A function decides how each match ends."""

from msgspec.structs import replace

from gnome_core import Outcome, QuickChance
from gnome_core.tournament import decider, events
from gnome_core.tournament.definition.numbers import read_points
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.plan import Setup
from gnome_core.tournament.scoring.standings import standings
from gnome_core.tournament.state import TournamentState


def table(field=4, **keys):
    entrants = [{"name": f"e{n}", "bot": "passive"} for n in range(field)]
    return {"game": "sweet", "format": "swiss", "entrants": entrants} | keys


def plan(format, field, sizes=(2,), rounds=1, **changes):
    """Makes a plan for tables of any size, whether or not a game has that size."""
    base = read_definition(table(max(field, 4), format="round-robin" if field < 99 else "swiss")).plan
    made = replace(
        base,
        format=format,
        entrants=base.entrants[:field],
        setups=tuple(
            Setup(size, None) for size in sizes if size <= field or format in ("gauntlet", "league")
        ),
        **changes,
    )
    made = replace(made, points_by_rank=read_points(None, made.sizes[0]))
    return replace(made, rounds=format_of(made).required_rounds(made) or rounds)


def outcome(scores):
    ranks = tuple(1 + sum(1 for other in scores if other > score) for score in scores)
    return Outcome(ranks, tuple(scores), tuple(n for n, rank in enumerate(ranks) if rank == 1), "")


def by_seed(entrants):
    """The entrant listed earlier always does better."""
    return [-entrant for entrant in entrants]


def by_chance(seed):
    dice = QuickChance(seed)
    return lambda entrants: [dice.below(4) for _ in entrants]


def checked_evolve(state, ruling):
    decider.check(state, ruling)
    return evolve(state, ruling)


def play(state, scores=by_seed, until=lambda state: state.finished):
    state = state if isinstance(state, TournamentState) else initial(state, b"seed")
    for _, after in steps(state, scores, until):
        state = after
    return state


def steps(state, scores, until):
    """Yields each event with the state after it. Matches end in the order that they started."""
    while not until(state):
        if (event := decider.next_event(state)) is None:
            number = state.playing[0]
            event = events.MatchEnded(number, "", outcome(scores(state.fixture(number).entrants)), ())
            decider.check(state, event)
        state = evolve(state, event)
        yield event, state


def eventful(planned):
    """Yields each event with the state after it. Matches end out of order, amid aborts and rulings."""
    state, dice, count = initial(planned, b"seed"), QuickChance(1), 0
    while not state.finished:
        count += 1
        event = decider.next_event(state)
        if count == 12 and len(planned.entrants) > 4:
            event = events.Withdrawn(2, "ill")
        elif count == 30 and len(planned.entrants) > 5:
            event = events.Disqualified(4, "cheated")
        elif event is None:
            number = list(state.playing)[dice.below(len(state.playing))]
            scores = [dice.below(4) for _ in state.fixture(number).entrants]
            forfeits = () if dice.below(12) else (events.Forfeit(0, "hung"),)
            event = events.MatchEnded(number, "", outcome(scores) if dice.below(12) else None, forfeits)
        state = evolve(state, event)
        yield event, state


def after_round(number):
    return lambda state: len(state.rounds) >= number and not (state.waiting or state.playing)


def played(state):
    return state.played_tables()


def by_name(state):
    return {each.name: each for each in standings(state)}
