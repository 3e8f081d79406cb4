"""The targets of `balanced` and `pitched`, between greedy bots, and the speed of revision 2 of `sweet`."""

from functools import partial
from itertools import combinations
from statistics import fmean

from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games import awakens, sweet, wars
from gnome_core.games.awakens.commands import Play
from gnome_core.games.awakens.dice import STEP_DIE
from tests.benchmarks.measure import Figure, in_turns, random_play, rate
from tests.play import evolved

SWEET_MATCHES, TEAM_MATCHES, COLOUR_MATCHES, BATTLES = 600, 400, 150, 300


def played(game, options, seats, number, narrowed=lambda seat, choices: choices):
    """Returns one match's last state and events. Each seat is greedy among the choices left to it."""
    chance, state = gnomes.QuickChance(number), game.initial(options, seats)
    happened = list(game.start(state, chance))
    state = evolved(game, state, happened)
    while question := game.prompt(state):
        choices = narrowed(question.seat, game.choices(state))
        if len(choices) > 1:
            choices = [game.greedy(game.view(state, question.seat), choices, chance)]
        events = game.decide(state, question.seat, choices[0], chance)
        state = evolved(game, state, events)
        happened += events
    return state, happened


def balanced(id, seats):
    return gnomes.new_match(id, seats, scenario="balanced").header.options


def win_share(state, seat):
    winners = sweet.GAME.outcome(state).winners
    return 100 / len(winners) if seat in winners else 0


FORBIDDEN = {
    "never wild": lambda command: isinstance(command, sweet.Lay) and "wild" in command.declaration,
    "always block": lambda command: isinstance(command, sweet.Allow),
    "never block": lambda command: isinstance(command, sweet.Block),
}


def share_of_a_rival(forbidden, options, seats, number):
    rival = number % seats

    def narrowed(seat, choices):
        return [each for each in choices if seat != rival or not forbidden(each)] or choices

    return win_share(played(sweet.GAME, options, seats, number, narrowed)[0], rival)


def bench_balance_sweet():
    for seats in (3, 4):
        options, name, fair = balanced("sweet", seats), f"sweet, balanced, {seats} seats", 100 / seats
        matches = [played(sweet.GAME, options, seats, number) for number in range(SWEET_MATCHES)]
        deals = [each for _, events in matches for each in events if isinstance(each, sweet.events.DealEnded)]
        yield Figure(
            f"{name}: closed", 100 * fmean(deal.closer is not None for deal in deals), "% of deals", 40, 80
        )
        empty = fmean(score == 0 for deal in deals for score in deal.scores)
        yield Figure(f"{name}: a given seat scores nothing", 100 * empty, "% of deals", at_most=15)
        shares = [fmean(win_share(state, seat) for state, _ in matches) for seat in range(seats)]
        yield Figure(
            f"{name}: the most uneven seat", max(abs(each - fair) for each in shares), "points", at_most=5
        )
        for policy, forbidden in FORBIDDEN.items():
            share = fmean(map(partial(share_of_a_rival, forbidden, options, seats), range(SWEET_MATCHES)))
            yield Figure(f"{name}: {policy}, among greedy bots", share, "% won", at_most=round(fair, 1))


def percent_survived(options, seats, matches, unplayed=None):
    def narrowed(seat, choices):
        return [each for each in choices if not (isinstance(each, Play) and each.card.colour is unplayed)]

    ends = (played(awakens.GAME, options, seats, number, narrowed)[0] for number in range(matches))
    return 100 * fmean(bool(awakens.GAME.outcome(state).winners) for state in ends)


def bench_balance_awakens():
    yield Figure("awakens, balanced: from a lot to town", balanced("awakens", 2).rings, "steps", STEP_DIE + 1)
    for seats in (2, 3, 4):
        options, name = balanced("awakens", seats), f"awakens, balanced, {seats} seats"
        won = percent_survived(options, seats, TEAM_MATCHES)
        yield Figure(f"{name}: greedy", won, "% won", 50, 70)
        for colour in awakens.Colour:
            deck = tuple(each for each in options.deck if each.colour is not colour)
            lost = won - percent_survived(replace(options, deck=deck), seats, COLOUR_MATCHES)
            yield Figure(f"{name}: lost with no {colour} in the deck", lost, "points", at_least=5)
            lost = won - percent_survived(options, seats, COLOUR_MATCHES, unplayed=colour)
            yield Figure(f"{name}: lost by never playing {colour}", lost, "points", at_least=5)


def bench_balance_wars():
    """Each seed is played with each army on each side. A draw is a win for neither."""
    for pair in combinations(wars.GAME.armies, 2):
        wins, melees = dict.fromkeys(pair, 0), 0
        for armies in (pair, pair[::-1]):
            options = gnomes.new_match("wars", scenario="pitched", options={"armies": armies}).header.options
            for number in range(BATTLES // 2):
                state, happened = played(wars.GAME, options, 2, number)
                melees += any(isinstance(each, wars.events.BoutFought) for each in happened)
                for side in wars.GAME.outcome(state).winners:
                    wins[armies[side]] += 1
        name = f"wars, pitched, {' against '.join(pair)}"
        for army, count in wins.items():
            yield Figure(f"{name}: {army}", 100 * count / BATTLES, "% won", 40, 60)
        yield Figure(f"{name}: a melee", 100 * melees / BATTLES, "% of battles", at_least=75)


def bench_sweet_revisions():
    """With these options both revisions play the very same matches."""
    old = random_play("sweet", 30, rules=1, options={"last_draw_ends_at_once": True})
    new = random_play("sweet", 30, rules=2, options={"wild_kind_counts": False})
    old, new = partial(rate, old, 1), partial(rate, new, 1)
    # Whichever goes second finds the hands of those matches cached, so each goes first for half of the run.
    runs = in_turns(9, old=old, new=new), in_turns(9, new=new, old=old)
    speed = {name: fmean(run[name] for run in runs) for name in ("old", "new")}
    yield Figure("sweet: random play, revision 2", speed["new"], "commands/s")
    # The medians differ by a few percent from run to run, even on one revision.
    yield Figure("  against revision 1", speed["new"] / speed["old"], "times", at_least=0.95)
