"""What a place is worth."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache

from gnome_core.values import Seat


@lru_cache(maxsize=64)
def scale(points_by_rank: tuple[str, ...], size: int) -> tuple[Fraction, ...]:
    """The points at a table of any size. The average seat earns the same at all of them.

    The list is read off at evenly spaced places, and what lies above last place is then scaled to fit.
    """
    full = [Fraction(each) for each in points_by_rank]
    above = [each - full[-1] for each in full] + [Fraction(0)]
    spots = [divmod(Fraction(place * (len(full) - 1), size - 1), 1) for place in range(size)]
    stretched = [above[whole] * (1 - part) + above[whole + 1] * part for whole, part in spots]
    fit = sum(above) * Fraction(size, len(full)) / sum(stretched)
    return tuple(full[-1] + each * fit for each in stretched)


def places(ranks: Sequence[int], out: Collection[Seat]) -> tuple[int, ...]:
    """Ranks such as 1, 1, 3, with the seats that are `out` in last place, however many they are."""
    standing = [rank for seat, rank in enumerate(ranks) if seat not in out]
    return tuple(
        len(ranks) if seat in out else 1 + sum(other < rank for other in standing)
        for seat, rank in enumerate(ranks)
    )


@lru_cache(maxsize=1024)
def awarded(points_by_rank: tuple[str, ...], by_seat: tuple[int, ...]) -> tuple[Fraction, ...]:
    """Tied seats share the points of the places that they fill."""
    worth = scale(points_by_rank, len(by_seat))
    shared = [worth[place - 1 : place - 1 + by_seat.count(place)] for place in by_seat]
    return tuple(sum(each, Fraction(0)) / len(each) for each in shared)


def beats(place: int, other: int) -> Fraction:
    return _HALVES[(place <= other) + (place < other)]


_HALVES = (Fraction(0), Fraction(1, 2), Fraction(1))
