"""A knockout's bracket. Entrants are seeded in the order listed, and reseeded after every round."""

from collections import Counter
from collections.abc import Sequence

from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.plan import Lineup, Pairing


def stage(field: int, sizes: Sequence[int]) -> list[int]:
    """Returns a round's table sizes. With two seats, all byes fall in one round and leave a power of two."""
    if field < sizes[-1]:
        return []
    if sizes[0] == 2:
        return [2] * (field - 2 ** ((field - 1).bit_length() - 1))
    return table_sizes(field, sizes)


def advancing(tables: Sequence[int], byes: int, sizes: Sequence[int]) -> list[int]:
    """Returns how many entrants advance from each table.

    That is half of the largest table size, rounded down, but never the whole table. More advance if the next
    round could not otherwise fill a table.
    """
    if len(tables) == 1 and not byes:
        return [1]
    counts = [min(sizes[0] // 2, size - 1) for size in tables]
    for extra in range(sizes[-1] - byes - sum(counts)):
        counts[extra % len(tables)] += 1
    return counts


def stages(field: int, sizes: Sequence[int]) -> list[list[int]]:
    found = []
    while tables := stage(field, sizes):
        found.append(tables)
        byes = field - sum(tables)
        field = byes + sum(advancing(tables, byes, sizes))
    return found


def pair(field: Sequence[int], byes_had: Counter[int], sizes: Sequence[int]) -> Pairing:
    """Gives byes to the best seeds among those with the fewest, and deals the rest in snake order."""
    capacities = stage(len(field), sizes)
    bye_order = sorted(field, key=lambda entrant: (byes_had[entrant], entrant))
    byes = len(field) - sum(capacities)
    waiting = iter(sorted(bye_order[byes:]))
    tables: list[Lineup] = [()] * len(capacities)
    for lap in range(max(capacities, default=0)):
        for index in range(len(capacities))[:: -1 if lap % 2 else 1]:
            if lap < capacities[index]:
                tables[index] += (next(waiting),)
    return tables, tuple(sorted(bye_order[:byes]))
