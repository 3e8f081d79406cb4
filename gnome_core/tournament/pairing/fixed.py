"""The formats whose tables do not depend on results: round robin, gauntlet and league."""

from functools import lru_cache
from math import inf

from gnome_core.tournament.pairing.seating import rotated
from gnome_core.tournament.plan import Format, Lineup, Plan


def is_fixed(plan: Plan) -> bool:
    return plan.format not in (Format.SWISS, Format.KNOCKOUT)


def tables(plan: Plan, round: int) -> list[Lineup]:
    """Rounds count from 1."""
    field, size = len(plan.entrants), plan.sizes[0]
    if plan.format is Format.LEAGUE:
        return [(entrant,) * size for entrant in range(field)]
    if plan.format is Format.GAUNTLET:
        return gauntlet(tuple(range(field)), size, round)
    if size == 2:
        return _circle(field, round - 1)
    pattern = _patterns(field, size)[round - 1]
    return [tuple((first + offset) % field for offset in pattern) for first in range(field)]


def gauntlet(field: Lineup, size: int, round: int) -> list[Lineup]:
    """The first entrant against each run of the others. Too few of them, and they take several seats each."""
    challenger, *others = field
    return [
        rotated(
            (challenger, *(others[(first + n) % len(others)] for n in range(size - 1))), round - 1 + first
        )
        for first in range(len(others))
    ]


def round_robin_rounds(field: int, size: int) -> int:
    return field - 1 + field % 2 if size == 2 else len(_patterns(field, size))


def _circle(field: int, turn: int) -> list[Lineup]:
    """Berger's tables. In an odd field, whoever would meet the missing entrant sits out."""
    ring = field - 1 + field % 2
    pairs = [rotated(((turn + n) % ring, (turn - n) % ring), n) for n in range(1, ring // 2 + 1)]
    return pairs if field % 2 else [rotated((turn, ring), turn), *pairs]


@lru_cache(maxsize=16)
def _patterns(field: int, size: int) -> tuple[Lineup, ...]:
    """A cyclic design. With the entrants in a ring, a round is one pattern of offsets laid at every place.

    So a round puts everyone in each seat once, and two entrants meet as often as their distance occurs in the
    patterns. Patterns are added until every distance has occurred, each built from the rarest ones.
    """
    used = [0] * field
    patterns: list[Lineup] = []

    def strain(pattern: list[int], offset: int) -> int:
        gaps = [gap % field for other in pattern for gap in (offset - other, other - offset)]
        return sum((used[gap] + gaps[:n].count(gap)) ** 2 for n, gap in enumerate(gaps))

    while 0 in used[1:]:
        pattern = [0]
        while len(pattern) < size:
            best = (inf, 0)
            for offset in range(1, field):
                if offset not in pattern and not (best := min(best, (strain(pattern, offset), offset)))[0]:
                    break
            for other in pattern:
                used[(best[1] - other) % field] += 1
                used[(other - best[1]) % field] += 1
            pattern.append(best[1])
        patterns.append(tuple(pattern))
    return tuple(patterns)
