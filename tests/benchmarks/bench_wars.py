import time
from collections import Counter
from statistics import mean

import gnome_core as gnomes
from gnome_core.games.wars import GAME
from gnome_core.games.wars.state import Ordering
from tests.benchmarks.measure import Figure, in_turns, seconds
from tests.core.games.wars.battles import EVENT_KINDS, greedy_wins, random_battles
from tests.play import play_on


def orders_of(match, limit=None):
    """Lists the greedy bot's orders, each as the state, the seat, the unit order and its exact orders."""
    found = []
    while match.prompt and len(found) != limit:
        seat, command = match.prompt.seat, match.suggest()
        if isinstance(match.state.phase, Ordering):
            found.append((match.state, seat, command, match.preview(seat, command).orders or command))
        match = match.submit(seat, command)
    return found


def costs(orders, work):
    """Returns the CPU time of the work for each order, in milliseconds."""
    return [1000 * seconds(lambda each=each: work(*each), 3) for each in orders]


def check_exact(state, seat, _, exact):
    GAME.check(state, seat, exact)


def obey(state, seat, command, _):
    GAME.check(state, seat, command)
    for event in GAME.decide(state, seat, command, gnomes.QuickChance(1)):
        state = GAME.evolve(state, event)


def bench_battle():
    matches = [gnomes.new_match("wars", seed=seed, scenario="battle") for seed in "abc"]
    orders = [each for match in matches for each in orders_of(match)]
    for name, work, limit in (
        ("checking exact orders", check_exact, 2),
        ("checking a unit order", lambda state, seat, command, _: GAME.check(state, seat, command), 2),
        ("listing choices", lambda state, *_: GAME.choices(state), 20),
        ("routing and playing a unit order", obey, None),
    ):
        times = costs(orders, work)
        yield Figure(f"wars, 100 figures: {name}, mean", mean(times), "ms", at_most=limit)
        yield Figure(f"wars, 100 figures: {name}, slowest", max(times), "ms", at_most=limit)
    slowest = max(seconds(lambda match=match: play_on(match, "greedy"), 1) for match in matches)
    yield Figure("wars, 100 figures: a match between greedy bots, slowest of 3", slowest, "s", at_most=3)


def front(columns, rows):
    """Units of ten face each other across fences and huts, at the same density however many there are."""
    units, barriers, buildings = [], [], []
    for column in range(columns):
        x = 7 + 14 * column
        barriers.append({"kind": "fence", "points": [[x - 5, 33], [x + 1, 33]]})
        buildings.append({"corners": [[x + 2, 35], [x + 6, 38]]})
        for row in range(rows):
            for side, y in enumerate((26 - 5 * row, 46 + 5 * row)):
                figures = {"regular": 8, "regular-officer": 1, "medic": 1}
                units.append(
                    {"name": f"{column}/{row}/{side}", "side": side, "figures": figures, "at": [x, y]}
                )
    objectives = [{"name": str(n), "at": [7 + 14 * n, 36]} for n in range(columns)]
    table = {"units": units, "barriers": barriers, "buildings": buildings, "objectives": objectives}
    return gnomes.new_match("wars", seed="front", scenario=table | {"width": 144, "depth": 72})


def bench_ten_times_the_figures():
    small, large = orders_of(front(5, 1), 20), orders_of(front(10, 5), 100)
    for name, work in (("checking exact orders", check_exact), ("playing a unit order", obey)):
        ratio = mean(costs(large, work)) / mean(costs(small, work))
        yield Figure(f"wars: {name}, 1,000 figures against 100", ratio, "times", at_most=10)


def bench_greedy():
    for seat in (0, 1):
        yield Figure(
            f"wars: greedy beats random from seat {seat}, of 300", greedy_wins(seat, 300) / 3, "%", 90
        )


def greedy_skirmishes(rules):
    """Returns the CPU time of one battle, in seconds."""
    matches = [gnomes.new_match("wars", seed=f"speed/{n}", rules=rules) for n in range(30)]
    return seconds(lambda: [play_on(match, "greedy") for match in matches], 1) / len(matches)


def bench_revisions():
    old, new = in_turns(5, old=lambda: greedy_skirmishes(1), new=lambda: greedy_skirmishes(2)).values()
    yield Figure("wars: a greedy skirmish", new, "s", at_most=0.145)
    yield Figure("wars: a greedy skirmish, revision 2 against revision 1", new / old, "times", at_most=1)


def bench_thousands_of_random_battles():
    count, kinds, start = 2000, Counter(), time.process_time()
    for _, events in random_battles(range(count)):
        kinds.update(set(map(type, events)))
    yield Figure(f"wars: {count:,} random battles, all played out", time.process_time() - start, "s")
    yield Figure(
        "wars: battles with the rarest kind of event", min(kinds[k] for k in EVENT_KINDS), "battles", 1
    )
