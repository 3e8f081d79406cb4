from statistics import fmean

from tests.benchmarks.measure import Figure, random_play, rate
from tests.core.games.awakens.figures import greedy, outcomes, passive, percent_won


def bench_awakens_random_play():
    for seats in (2, 3, 4):
        speed = rate(random_play("awakens", 500, seats=seats))
        yield Figure(f"awakens: random play, {seats} seats", speed, "commands/s", 20_000)


def bench_awakens_passive_score():
    """Another simulation of the rules gave 20.25 ± 0.04. The bounds are three standard errors of the gap."""
    score = fmean(outcome.scores[0] for outcome in outcomes(passive, 2, 50_000))
    yield Figure("awakens: mean score of two passive seats, 50,000 matches", score, "points", 20.0, 20.5)


def bench_awakens_greedy_wins():
    for seats in (2, 3, 4):
        won = percent_won(outcomes(greedy, seats, 600))
        yield Figure(f"awakens: greedy on normal, {seats} seats, 600 matches", won, "% won", 50, 70)
