"""Whole tournaments in which no game is played: a function says how each match ends."""

from msgspec.structs import replace

from gnome_core import Outcome, QuickChance
from gnome_core.tournament import decider, events
from gnome_core.tournament.definition.numbers import read_points
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.plan import Format, Setup
from gnome_core.tournament.scoring.standings import standings
from gnome_core.tournament.state import TournamentState


def table(field=4, **keys):
    entrants = [{"name": f"e{n}", "bot": "passive"} for n in range(field)]
    return {"game": "sweet", "format": "swiss", "entrants": entrants} | keys


def plan(format, field, sizes=(2,), rounds=1, **changes):
    """For tables of any size, whichever games there are."""
    base = read_definition(table(max(field, 4), format="round-robin" if field < 99 else "swiss")).plan
    made = replace(
        base,
        format=Format(format),
        entrants=base.entrants[:field],
        setups=tuple(
            Setup(size, None) for size in sizes if size <= field or format in ("gauntlet", "league")
        ),
        **changes,
    )
    made = replace(made, points_by_rank=read_points(None, made.sizes[0]))
    return replace(made, rounds=estimates.fixed_rounds(made) or rounds)


def outcome(scores):
    ranks = tuple(1 + sum(other > score for other in scores) for score in scores)
    return Outcome(ranks, tuple(scores), tuple(n for n, rank in enumerate(ranks) if rank == 1), "")


def by_seed(entrants):
    """The entrant listed earlier always does better."""
    return [-entrant for entrant in entrants]


def by_chance(seed):
    dice = QuickChance(seed)
    return lambda entrants: [dice.below(4) for _ in entrants]


def rule(state, ruling):
    decider.check(state, ruling)
    return evolve(state, ruling)


def play(state, scores=by_seed, until=lambda state: state.finished):
    state = state if isinstance(state, TournamentState) else initial(state, b"seed")
    while not until(state):
        if step := decider.next_event(state):
            state = evolve(state, step)
        else:
            number = next(iter(state.playing))
            state = rule(
                state, events.MatchEnded(number, "", outcome(scores(state.fixture(number).entrants)), ())
            )
    return state


def after_round(number):
    return lambda state: len(state.rounds) >= number and not (state.waiting or state.playing)


def played(state):
    return [each.entrants for each in state.fixtures if each.result and each.result.played]


def by_name(state):
    return {each.name: each for each in standings(state)}
