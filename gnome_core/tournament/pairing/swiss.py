"""Pairs one Swiss round.

Its aims, in order of priority, are to spread the byes, avoid rematches, seat entrants with similar points
together, and balance who has the first seat.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, combinations, pairwise

from gnome_core.chance import Dice
from gnome_core.dependencies import needed_for
from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.plan import Lineup, Pairing
from gnome_core.values import Value

MAX_SWISS_ROUNDS = 64

# A large field is matched a block at a time. Within MAX_SWISS_ROUNDS nobody can have met half of a block, so
# by Dirac's theorem every block can still be paired without a rematch.
_BLOCK = 2 * MAX_SWISS_ROUNDS
_MAX_EXHAUSTIVE_FIELD = 12
_RESTARTS, _MAX_RESTARTED_FIELD = 20, 48
_SWAP_REACH = 16
_LOT_RANGE = 2**30

Cost = Callable[[int, int], int]


class History(Value):
    """An entrant's tournament so far."""

    points: int
    """They may be in any unit that makes them whole numbers."""
    byes: int
    seat_balance: int
    """This is how many more times the entrant has had the first seat than the second."""
    met: Mapping[int, int]


def pair(histories: Mapping[int, History], sizes: Sequence[int], dice: Dice) -> Pairing:
    """Returns the tables with the leaders first. The entrants at a table are not yet in seat order."""
    order = sorted(dice.shuffle(sorted(histories)), key=lambda entrant: -histories[entrant].points)
    capacities = table_sizes(len(order), sizes)
    place = {entrant: n for n, entrant in enumerate(order)}
    bye_order = sorted(order, key=lambda entrant: (histories[entrant].byes, -place[entrant]))
    byes = bye_order[: len(order) - sum(capacities)]
    if sizes[0] == 2:
        # In a small field the matching chooses the bye, because the right choice can avoid a rematch.
        pool = order if len(order) < 2 * _BLOCK else [each for each in order if each not in byes]
        edges = [*range(0, max(1, len(pool) - _BLOCK + 1), _BLOCK), len(pool)]
        tables = [table for a, b in pairwise(edges) for table in _match_pairs(pool[a:b], histories, dice)]
    else:
        tables = _group_tables([each for each in order if each not in byes], capacities, histories, dice)
    tables.sort(key=lambda table: min(place[entrant] for entrant in table))
    playing = {entrant for table in tables for entrant in table}
    return tables, tuple(sorted(set(order) - playing))


def _match_pairs(block: Sequence[int], histories: Mapping[int, History], dice: Dice) -> list[Lineup]:
    """Finds the cheapest perfect matching. Random lots break ties, so every library version agrees."""
    with needed_for("Swiss pairing", "rustworkx"):
        import rustworkx

    field = [histories[entrant] for entrant in block]
    lowest, salts = field[-1].points, [dice.below(_LOT_RANGE) for _ in range(len(block) + 1)]
    # One unit of each cost outweighs the greatest possible total of all the lower priorities.
    side = _LOT_RANGE * len(block)
    gap = side * len(block) * (MAX_SWISS_ROUNDS + 1)
    rematch = gap * len(block) * ((field[0].points - lowest) ** 2 + 1)
    costs = [
        (
            a,
            b,
            one.met.get(block[b], 0) * rematch
            + (one.points - other.points) ** 2 * gap
            + (
                min(abs(one.seat_balance), abs(other.seat_balance)) * side
                if one.seat_balance * other.seat_balance > 0
                else 0
            ),
        )
        for (a, one), (b, other) in combinations(enumerate(field), 2)
    ]
    if len(block) % 2:
        fewest = min(each.byes for each in field)
        claims = [(a, each) for a, each in enumerate(field) if each.byes == fewest]
        costs += [(a, len(block), (each.points - lowest) ** 2 * gap) for a, each in claims]
    top = max(cost for _, _, cost in costs) + _LOT_RANGE
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [(a, b, top - cost - (salts[a] * salts[b] >> 15) % _LOT_RANGE) for a, b, cost in costs]
    )
    matching = map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))
    return [(block[a], block[b]) for a, b in sorted(matching) if b < len(block)]


def _group_tables(
    order: list[int], capacities: list[int], histories: Mapping[int, History], dice: Dice
) -> list[Lineup]:
    """Forms tables of three or more. A small field is searched exhaustively, and a larger one locally."""
    rematch = 6 * len(order) * ((histories[order[0]].points - histories[order[-1]].points) ** 2 + 1)

    def cost(a: int, b: int) -> int:
        return histories[a].met.get(b, 0) * rematch + (histories[a].points - histories[b].points) ** 2

    def total(tables: list[Lineup]) -> int:
        return sum(_table_cost(table, cost) for table in tables)

    best = _local_search(order, capacities, cost, rematch)
    if len(order) <= _MAX_EXHAUSTIVE_FIELD:
        return _exhaustive_search(order, capacities, cost, total(best)) or best
    for _ in range(_RESTARTS if len(order) <= _MAX_RESTARTED_FIELD else 0):
        if total(best) >= rematch:
            best = min(best, _local_search(dice.shuffle(order), capacities, cost, 1), key=total)
    return best


def _table_cost(table: Sequence[int], cost: Cost) -> int:
    return sum(cost(a, b) for a, b in combinations(table, 2))


def _local_search(order: Sequence[int], capacities: list[int], cost: Cost, threshold: int) -> list[Lineup]:
    """Fills the tables in order, then swaps entrants whose cost reaches `threshold` while that helps."""
    tables = [list(order[a:b]) for a, b in pairwise(accumulate(capacities, initial=0))]

    def cost_at(entrant: int, table: list[int], without: int) -> int:
        return sum([cost(entrant, other) for other in table if other != without])

    swapped = True
    while swapped:
        swapped = False
        for index, table in enumerate(tables):
            for seat in range(len(table)):
                if (now := cost_at(one := table[seat], table, one)) < threshold:
                    continue
                offers = [
                    (cost_at(two, table, one) + cost_at(one, near, two) - cost_at(two, near, two), near, two)
                    for near in tables[max(0, index - _SWAP_REACH) : index + _SWAP_REACH]
                    if near is not table
                    for two in near
                ]
                after, near, two = min(offers, default=(now, table, one))
                if after < now:
                    table[seat], near[near.index(two)], swapped = two, one, True
    return list(map(tuple, tables))


def _exhaustive_search(left: list[int], capacities: list[int], cost: Cost, bound: int) -> list[Lineup] | None:
    """Returns the best split that costs less than `bound`, if there is one."""
    if not left:
        return []
    best = None
    for size in sorted(set(capacities)):
        remaining = capacities.copy()
        remaining.remove(size)
        for mates in combinations(left[1:], size - 1):
            if (table_cost := _table_cost(table := (left[0], *mates), cost)) >= bound:
                continue
            rest = _exhaustive_search(
                [each for each in left if each not in table], remaining, cost, bound - table_cost
            )
            if rest is not None:
                best, bound = [table, *rest], table_cost + sum(_table_cost(each, cost) for each in rest)
    return best
