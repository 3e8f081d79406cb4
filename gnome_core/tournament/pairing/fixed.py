"""The schedules that do not depend on results: a round robin's and a gauntlet's. Rounds count from 1."""

from functools import lru_cache
from math import inf

from gnome_core.tournament.pairing.seating import rotated
from gnome_core.tournament.plan import Lineup


def round_robin(field: int, size: int, round: int) -> list[Lineup]:
    if size == 2:
        return _berger_tables(field, round - 1)
    pattern = _patterns(field, size)[round - 1]
    return [tuple((first + offset) % field for offset in pattern) for first in range(field)]


def gauntlet(field: Lineup, size: int, round: int) -> list[Lineup]:
    """Seats the first entrant with each run of the others, who take several seats if they are too few."""
    challenger, *others = field
    return [
        rotated(
            (challenger, *(others[(first + n) % len(others)] for n in range(size - 1))), round - 1 + first
        )
        for first in range(len(others))
    ]


def round_robin_rounds(field: int, size: int) -> int:
    return field - 1 + field % 2 if size == 2 else len(_patterns(field, size))


def _berger_tables(field: int, turn: int) -> list[Lineup]:
    """In an odd field, the entrant who would meet the missing one has a bye."""
    ring = field - 1 + field % 2
    pairs = [rotated(((turn + n) % ring, (turn - n) % ring), n) for n in range(1, ring // 2 + 1)]
    return pairs if field % 2 else [rotated((turn, ring), turn), *pairs]


@lru_cache(maxsize=16)
def _patterns(field: int, size: int) -> tuple[Lineup, ...]:
    """Builds a cyclic design: the entrants form a ring, and a round repeats one pattern of offsets around it.

    A round therefore puts everyone in each seat once, and two entrants meet as often as their distance occurs
    in the patterns. Patterns are built from the rarest distances until every distance has occurred.
    """
    used = [0] * field
    patterns: list[Lineup] = []

    def repeats(pattern: list[int], offset: int) -> int:
        gaps = [gap % field for other in pattern for gap in (offset - other, other - offset)]
        return sum((used[gap] + gaps[:n].count(gap)) ** 2 for n, gap in enumerate(gaps))

    while 0 in used[1:]:
        pattern = [0]
        while len(pattern) < size:
            best = (inf, 0)
            for offset in range(1, field):
                if offset not in pattern and not (best := min(best, (repeats(pattern, offset), offset)))[0]:
                    break
            for other in pattern:
                used[(best[1] - other) % field] += 1
                used[(other - best[1]) % field] += 1
            pattern.append(best[1])
        patterns.append(tuple(pattern))
    return tuple(patterns)
