"""The bracket. Entrants are seeded in the order listed, and seeded afresh after every round."""

from collections.abc import Sequence

from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.plan import Lineup


def stage(field: int, sizes: Sequence[int]) -> list[int]:
    """The sizes of a round's tables. With two seats, all byes fall in one round and leave a power of two."""
    if field < sizes[-1]:
        return []
    if sizes[0] == 2:
        return [2] * (field - 2 ** ((field - 1).bit_length() - 1))
    return table_sizes(field, sizes)


def going_through(tables: Sequence[int], byes: int, sizes: Sequence[int]) -> list[int]:
    """How many leave each table for the next round: two of four, else one, and more if it would be short."""
    if len(tables) == 1 and not byes:
        return [1]
    through = [sizes[0] // 2] * len(tables)
    for extra in range(sizes[-1] - byes - sum(through)):
        through[extra % len(tables)] += 1
    return through


def stages(field: int, sizes: Sequence[int]) -> list[list[int]]:
    found = []
    while tables := stage(field, sizes):
        found.append(tables)
        byes = field - sum(tables)
        field = byes + sum(going_through(tables, byes, sizes))
    return found


def draw(field: Sequence[int], byes_had: Sequence[int], sizes: Sequence[int]) -> tuple[list[Lineup], Lineup]:
    """Tables and byes. The best seeds with the fewest byes sit out, and the rest are dealt in a snake."""
    room = stage(len(field), sizes)
    by_claim = sorted(field, key=lambda entrant: (byes_had[entrant], entrant))
    resting = len(field) - sum(room)
    waiting = iter(sorted(by_claim[resting:]))
    tables: list[Lineup] = [()] * len(room)
    for lap in range(max(room, default=0)):
        for index in range(len(room))[:: -1 if lap % 2 else 1]:
            if lap < room[index]:
                tables[index] += (next(waiting),)
    return tables, tuple(sorted(by_claim[:resting]))
