"""Splits a field into tables, and decides who sits in which seat."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from gnome_core.tournament.plan import Lineup

_MAX_PERMUTED_SEATS = 5
"""A larger table has too many orders to try, so only its rotations are compared."""


def table_sizes(field: int, sizes: Sequence[int]) -> list[int]:
    """Seats as many entrants as it can at the two largest sizes that the field can fill, larger first."""
    fitting = [size for size in sizes if size <= field][:2]
    if not fitting:
        return []
    large, small = fitting[0], fitting[-1]
    splits = [
        [large] * ((field - smalls * small) // large) + [small] * smalls
        for smalls in range(min(large, field // small + 1))
    ]
    return max(splits, key=sum)


def seated(groups: Iterable[Lineup], earlier: Iterable[Lineup]) -> tuple[Lineup, ...]:
    """Orders each group so that its entrants get the seats they have had least, and not their last seat."""
    times: Counter[tuple[int, int]] = Counter()
    last: dict[int, int] = {}
    for table in earlier:
        for seat, entrant in enumerate(table):
            times[entrant, seat] += 1
            last[entrant] = seat

    def repeats(order: Lineup) -> tuple[int, int]:
        places = [(entrant, seat) for seat, entrant in enumerate(order)]
        return sum(times[place] for place in places), sum(1 for who, seat in places if last.get(who) == seat)

    return tuple(min(_orders(group), key=repeats) for group in groups)


def _orders(group: Lineup) -> Iterable[Lineup]:
    if len(group) <= _MAX_PERMUTED_SEATS:
        return permutations(group)
    return (rotated(group, shift) for shift in range(len(group)))


def rotated(table: Lineup, shift: int) -> Lineup:
    shift %= len(table)
    return table[shift:] + table[:shift]
