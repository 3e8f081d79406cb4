"""One Swiss round. In order of weight: spread the byes, avoid rematches, keep equals together, swap sides."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, combinations, pairwise

from gnome_core.chance import Dice
from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.plan import Lineup
from gnome_core.values import Value

MAX_SWISS_ROUNDS = 64

# A large field is matched a block at a time. Within MAX_SWISS_ROUNDS nobody can have met half of a block, so
# by Dirac's theorem every block can still be paired without a rematch.
_BLOCK = 2 * MAX_SWISS_ROUNDS
_SEARCHED_WHOLE = 12
_RESTARTS, _RESTARTED_UP_TO = 20, 48
_REACH = 64
_LOT = 2**30

Cost = Callable[[int, int], int]


class History(Value):
    """An entrant's tournament so far."""

    points: int
    """In any unit that makes them whole."""
    byes: int
    lean: int
    """How much more often it has had the first seat than the second."""
    met: Mapping[int, int]


def pair(records: Mapping[int, History], sizes: Sequence[int], lot: Dice) -> tuple[list[Lineup], Lineup]:
    """Tables from the top down, not yet in seat order, and byes."""
    order = sorted(lot.shuffle(sorted(records)), key=lambda entrant: -records[entrant].points)
    room = table_sizes(len(order), sizes)
    place = {entrant: n for n, entrant in enumerate(order)}
    by_claim = sorted(order, key=lambda entrant: (records[entrant].byes, -place[entrant]))
    byes = by_claim[: len(order) - sum(room)]
    if sizes[0] == 2:
        # A small field leaves the bye to the matching, where it can spare a rematch.
        pool = order if len(order) < 2 * _BLOCK else [each for each in order if each not in byes]
        edges = [*range(0, max(1, len(pool) - _BLOCK + 1), _BLOCK), len(pool)]
        tables = [table for a, b in pairwise(edges) for table in _matched(pool[a:b], records, lot)]
    else:
        tables = _grouped([each for each in order if each not in byes], room, records, lot)
    tables.sort(key=lambda table: min(place[entrant] for entrant in table))
    playing = {entrant for table in tables for entrant in table}
    return tables, tuple(sorted(set(order) - playing))


def _matched(block: Sequence[int], records: Mapping[int, History], lot: Dice) -> list[Lineup]:
    """The cheapest perfect matching. Lots make it unique, so it does not depend on the library's version."""
    import rustworkx

    field = [records[entrant] for entrant in block]
    lowest, salts = field[-1].points, [lot.below(_LOT) for _ in range(len(block) + 1)]
    # Each unit outweighs all that the lesser aims can add up to.
    side = _LOT * len(block)
    gap = side * len(block) * (MAX_SWISS_ROUNDS + 1)
    rematch = gap * len(block) * ((field[0].points - lowest) ** 2 + 1)
    costs = [
        (
            a,
            b,
            one.met.get(block[b], 0) * rematch
            + (one.points - other.points) ** 2 * gap
            + (min(abs(one.lean), abs(other.lean)) * side if one.lean * other.lean > 0 else 0),
        )
        for (a, one), (b, other) in combinations(enumerate(field), 2)
    ]
    if len(block) % 2:
        fewest = min(each.byes for each in field)
        claims = [(a, each) for a, each in enumerate(field) if each.byes == fewest]
        costs += [(a, len(block), (each.points - lowest) ** 2 * gap) for a, each in claims]
    top = max(cost for _, _, cost in costs) + _LOT
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [(a, b, top - cost - (salts[a] * salts[b] >> 15) % _LOT) for a, b, cost in costs]
    )
    matching = map(sorted, rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int))
    return [(block[a], block[b]) for a, b in sorted(matching) if b < len(block)]


def _grouped(order: list[int], room: list[int], records: Mapping[int, History], lot: Dice) -> list[Lineup]:
    """Tables of three or more. A small field gets the best of all splits, and a larger one a local search."""
    rematch = 6 * len(order) * ((records[order[0]].points - records[order[-1]].points) ** 2 + 1)

    def cost(a: int, b: int) -> int:
        return records[a].met.get(b, 0) * rematch + (records[a].points - records[b].points) ** 2

    def total(tables: list[Lineup]) -> int:
        return sum(_within(table, cost) for table in tables)

    best = _improved(order, room, cost, rematch)
    if len(order) <= _SEARCHED_WHOLE:
        return _cheapest(order, room, cost, total(best)) or best
    for _ in range(_RESTARTS if len(order) <= _RESTARTED_UP_TO else 0):
        if total(best) >= rematch:
            best = min(best, _improved(lot.shuffle(order), room, cost, 1), key=total)
    return best


def _within(table: Sequence[int], cost: Cost) -> int:
    return sum(cost(a, b) for a, b in combinations(table, 2))


def _improved(order: Sequence[int], room: list[int], cost: Cost, bearable: int) -> list[Lineup]:
    """Fills the tables in order, then swaps out whoever costs more than is bearable, while that helps."""
    tables = [list(order[a:b]) for a, b in pairwise(accumulate(room, initial=0))]

    def beside(entrant: int, table: list[int], without: int) -> int:
        return sum([cost(entrant, other) for other in table if other != without])

    swapped = True
    while swapped:
        swapped = False
        for index, table in enumerate(tables):
            for seat in range(len(table)):
                if (now := beside(one := table[seat], table, one)) < bearable:
                    continue
                offers = [
                    (beside(two, table, one) + beside(one, near, two) - beside(two, near, two), near, two)
                    for near in tables[max(0, index - _REACH // 4) : index + _REACH // 4]
                    if near is not table
                    for two in near
                ]
                after, near, two = min(offers, default=(now, table, one))
                if after < now:
                    table[seat], near[near.index(two)], swapped = two, one, True
    return list(map(tuple, tables))


def _cheapest(left: list[int], room: list[int], cost: Cost, bound: int) -> list[Lineup] | None:
    """The best split that costs less than `bound`, if there is one."""
    if not left:
        return []
    best = None
    for size in sorted(set(room)):
        other_room = room.copy()
        other_room.remove(size)
        for mates in combinations(left[1:], size - 1):
            if (spent := _within(table := (left[0], *mates), cost)) >= bound:
                continue
            rest = _cheapest([each for each in left if each not in table], other_room, cost, bound - spent)
            if rest is not None:
                best, bound = [table, *rest], spent + sum(_within(each, cost) for each in rest)
    return best
