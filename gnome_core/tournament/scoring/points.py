"""Works out each seat's place in a match, and the points that the place earns."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache

from gnome_core.values import Seat

_WIN, _TIE, _LOSS = Fraction(1), Fraction(1, 2), Fraction(0)


@lru_cache(maxsize=64)
def scale(points_by_rank: tuple[str, ...], size: int) -> tuple[Fraction, ...]:
    """Returns the points for each place at a table of any size, so that the average seat earns the same.

    The list is interpolated at evenly spaced places, and the points above last place are then scaled.
    """
    full = [Fraction(each) for each in points_by_rank]
    above = [each - full[-1] for each in full] + [Fraction(0)]
    spots = [divmod(Fraction(place * (len(full) - 1), size - 1), 1) for place in range(size)]
    stretched = [above[whole] * (1 - part) + above[whole + 1] * part for whole, part in spots]
    fit = sum(above) * Fraction(size, len(full)) / sum(stretched)
    return tuple(full[-1] + each * fit for each in stretched)


def places(ranks: Sequence[int], penalised: Collection[Seat]) -> tuple[int, ...]:
    """Returns places such as 1, 1, 3. Every penalised seat gets the last place, however many there are."""
    others = [rank for seat, rank in enumerate(ranks) if seat not in penalised]
    return tuple(
        len(ranks) if seat in penalised else 1 + sum(1 for other in others if other < rank)
        for seat, rank in enumerate(ranks)
    )


@lru_cache(maxsize=1024)
def awarded(points_by_rank: tuple[str, ...], by_seat: tuple[int, ...]) -> tuple[Fraction, ...]:
    """Tied seats share the points of the places that they fill."""
    worth = scale(points_by_rank, len(by_seat))
    shared = [worth[place - 1 : place - 1 + by_seat.count(place)] for place in by_seat]
    return tuple(sum(each, Fraction(0)) / len(each) for each in shared)


def beats(place: int, other: int) -> Fraction:
    """Returns 1 if `place` is better than `other`, a half if they are tied, and otherwise 0."""
    if place == other:
        return _TIE
    return _WIN if place < other else _LOSS
