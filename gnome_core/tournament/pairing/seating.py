"""How a field splits into tables, and who sits where."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations

from gnome_core.tournament.plan import Lineup


def table_sizes(field: int, sizes: Sequence[int]) -> list[int]:
    """Seats as many as can be seated, at as many of the largest tables as that allows."""
    large, small = sizes[0], sizes[min(1, len(sizes) - 1)]
    splits = [
        [large] * ((field - smalls * small) // large) + [small] * smalls
        for smalls in range(min(large, field // small + 1))
    ]
    return max(splits, key=sum)


def seated(groups: Iterable[Lineup], earlier: Iterable[Lineup]) -> tuple[Lineup, ...]:
    """Each group in the order that gives its entrants the seats that they have had least, or longest ago."""
    times: Counter[tuple[int, int]] = Counter()
    last: dict[int, int] = {}
    for table in earlier:
        for seat, entrant in enumerate(table):
            times[entrant, seat] += 1
            last[entrant] = seat

    def wear(order: Lineup) -> tuple[int, int]:
        places = [(entrant, seat) for seat, entrant in enumerate(order)]
        return sum(times[place] for place in places), sum(last.get(who) == seat for who, seat in places)

    return tuple(min(permutations(group), key=wear) for group in groups)


def rotated(table: Lineup, steps: int) -> Lineup:
    steps %= len(table)
    return table[steps:] + table[:steps]
