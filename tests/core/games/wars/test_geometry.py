"""Compares the integer geometry with exact fractions that are worked out another way."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from gnome_core.games.wars.table import geometry
from gnome_core.games.wars.table.geometry import Point
from gnome_core.games.wars.table.terrain import Barrier, BarrierKind, in_gap, index_terrain, with_gaps

# A tiny grid makes touching and collinear cases common.
tiny = st.builds(Point, st.integers(0, 4), st.integers(0, 4))
wide = st.builds(Point, st.integers(0, 14_400), st.integers(0, 7_200))
points = tiny | wide
many = settings(max_examples=300)


def foot(p, a, b):
    span = (b.x - a.x) ** 2 + (b.y - a.y) ** 2
    t = min(max(Fraction((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y), span or 1), 0), 1)
    return a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)


def square_to_segment(p, a, b):
    x, y = foot(p, a, b)
    return (p.x - x) ** 2 + (p.y - y) ** 2


def meet(a, b, c, d):
    if any(square_to_segment(*each) == 0 for each in ((a, c, d), (b, c, d), (c, a, b), (d, a, b))):
        return True
    if not (det := (b.x - a.x) * (c.y - d.y) - (b.y - a.y) * (c.x - d.x)):
        return False
    t = Fraction((c.x - a.x) * (c.y - d.y) - (c.y - a.y) * (c.x - d.x), det)
    u = Fraction((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x), det)
    return 0 <= t <= 1 and 0 <= u <= 1


@many
@given(points, points)
def test_w2_a_length_is_rounded_up_and_within_includes_the_limit(a, b):
    length, square = geometry.distance(a, b), (a.x - b.x) ** 2 + (a.y - b.y) ** 2
    assert geometry.within(a, b, length) is geometry.within(a, b, length + 1) is True
    assert square <= length**2
    assert not length or ((length - 1) ** 2 < square and not geometry.within(a, b, length - 1))


@many
@given(points, points, points)
def test_clearance_is_exact_at_the_boundary_and_a_unit_either_side(p, a, b):
    square = square_to_segment(p, a, b)
    boundary = math.isqrt(math.floor(square))
    for reach in range(max(boundary - 1, 0), boundary + 3):
        found = geometry.clearance(p, a, b, reach)
        assert (found < 0, found == 0) == (square < reach**2, square == reach**2)


@many
@given(points, points, points)
def test_w1_computed_points_round_halves_up(p, a, b):
    assert geometry.closest(p, a, b) == Point(*(math.floor(each + Fraction(1, 2)) for each in foot(p, a, b)))


@many
@given(points, points, st.integers(0, 2000))
def test_a_step_toward_a_point_is_rounded_like_the_true_one(a, b, length):
    with localcontext(prec=60):
        span = Decimal(geometry.squared(a, b) or 1).sqrt()
        steps = [math.floor(Decimal(d * length) / span + Decimal("0.5")) for d in (b.x - a.x, b.y - a.y)]
    assert geometry.toward(a, b, length) == Point(a.x + steps[0], a.y + steps[1])


def test_w1_a_half_goes_up_in_both_directions():
    assert geometry.between(Point(0, 0), Point(1, -1), 1, 2) == Point(1, 0)


@many
@given(st.tuples(tiny, tiny, tiny, tiny) | st.tuples(wide, wide, wide, wide))
def test_w3_segments_cross_if_they_touch_at_all(ends):
    a, b, c, d = ends
    assert geometry.touches(*ends) == meet(*ends)
    if meet(*ends) and a != b:
        t = geometry.first_touch(*ends)
        assert 0 <= t <= 1
        assert square_to_segment(Point(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)), c, d) == 0


@given(wide, st.integers(1, 500), st.integers(1, 500))
def test_a_leg_that_ends_on_a_line_touches_it_and_one_a_unit_short_does_not(a, dx, dy):
    line, start = (a, Point(a.x + 2 * dx, a.y + 2 * dy)), Point(a.x + dx, a.y - 1)
    ends = [Point(a.x + dx, a.y + dy + miss) for miss in (-1, 0, 1)]
    assert [geometry.touches(start, end, *line) for end in ends] == [False, True, True]


@given(
    st.lists(st.tuples(wide, wide), max_size=20),
    points,
    st.builds(Point, st.integers(-999, 20_000), st.just(900)),
)
def test_the_index_finds_what_a_search_of_every_barrier_does(lines, a, b):
    barriers = [Barrier(BarrierKind.FENCE, *line) for line in lines]
    found = index_terrain(barriers, 14_400, 7_200).crossed(a, b)
    assert found == [each for each in barriers if meet(a, b, each.start, each.end)]


@given(wide, wide, st.integers(1, 9), st.integers(-1, 1))
def test_the_index_misses_nothing_along_a_line_through_a_crowd(a, b, tenths, miss):
    """Each barrier starts on the line, or a unit off it."""
    starts = [geometry.between(a, b, n * tenths, 200) for n in range(20)]
    barriers = [Barrier(BarrierKind.FENCE, at, Point(max(at.x + miss, 0), max(at.y - 1, 0))) for at in starts]
    found = index_terrain(barriers, 14_401, 7_200).crossed(a, b)
    assert found == [each for each in barriers if geometry.touches(a, b, each.start, each.end)]


@given(st.lists(st.builds(Point, st.integers(0, 300), st.integers(0, 300)), max_size=9), st.integers(0, 300))
def test_w33_the_search_of_the_gaps_finds_any_within_half_an_inch(gaps, x):
    fence = Barrier(BarrierKind.FENCE, Point(0, 150), Point(300, 150))
    found = in_gap(fence, Point(x, 0), Point(x, 300), with_gaps((), gaps))
    assert found == any((each.x - x) ** 2 + (each.y - 150) ** 2 <= 50**2 for each in gaps)


def test_w1_the_table_of_degrees_agrees_with_trigonometry():
    for degrees in range(360):
        angle = math.radians(degrees)
        wanted = Point(round(10_000 * math.cos(angle)), round(10_000 * math.sin(angle)))
        assert geometry.on_bearing(Point(0, 0), degrees, 10_000) == wanted
