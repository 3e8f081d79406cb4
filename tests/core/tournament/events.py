"""Whole tournaments in which no game is played: a function says how each match ends."""

from msgspec.structs import replace

from gnome_core import Outcome, QuickChance
from gnome_core.tournament import decider, events
from gnome_core.tournament.definition.numbers import read_points
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.plan import Format, Setup
from gnome_core.tournament.scoring.standings import standings
from gnome_core.tournament.state import Ledger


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


def rule(ledger, ruling):
    decider.check(ledger, ruling)
    ledger.apply(ruling)


def play(ledger, scores=by_seed, until=lambda ledger: ledger.finished):
    ledger = ledger if isinstance(ledger, Ledger) else Ledger(ledger, b"seed")
    while not until(ledger):
        if step := decider.next_step(ledger):
            ledger.apply(step)
        else:
            number = next(iter(ledger.playing))
            rule(ledger, events.MatchEnded(number, "", outcome(scores(ledger.fixtures[number].entrants)), ()))
    return ledger


def after_round(number):
    return lambda ledger: len(ledger.rounds) >= number and not (ledger.waiting or ledger.playing)


def played(ledger):
    return [each.entrants for each in ledger.fixtures.values() if each.result and each.result.played]


def by_name(ledger):
    return {each.name: each for each in standings(ledger)}
