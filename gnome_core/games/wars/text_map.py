"""Draws the table in characters, with north at the top. A map and a prompt fit a screen of 80 by 24."""

from collections.abc import Iterator
from itertools import product
from string import ascii_uppercase
from textwrap import wrap
from typing import NamedTuple

from gnome_core.games.wars.refusals import standing_in
from gnome_core.games.wars.state import Unit
from gnome_core.games.wars.table.areas import AreaKind, polygon
from gnome_core.games.wars.table.figures import Status
from gnome_core.games.wars.table.geometry import INCH, Length, Point, between, decimal, distance
from gnome_core.games.wars.table.terrain import BarrierKind
from gnome_core.games.wars.view import View, state_of
from gnome_core.refusal import malformed
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.notation import words

LINE = 80
INKS = (Ink.RED, Ink.BLUE)
_COLUMNS, _ROWS = 72, 18
_GRAIN = INCH // 4
"""A cell's sides are multiples of this, so that the axes have round numbers."""
_MARGIN = 4 * INCH
_SHIFTS = sorted(product(range(-6, 7), range(-2, 3)), key=lambda by: by[0] ** 2 + 9 * by[1] ** 2)
"""A number that has no room at its figure tries these columns and rows from it, in order."""
_BARRIERS = {
    BarrierKind.FENCE: "+",
    BarrierKind.SHRUB: "&",
    BarrierKind.DITCH: "~",
    BarrierKind.STONE_WALL: "=",
    BarrierKind.WALL: "#",
    BarrierKind.WINDOW: ":",
    BarrierKind.DOOR: "/",
}
_AREAS = {AreaKind.WOODS: ("^", Ink.GREEN), AreaKind.POND: ("%", Ink.BLUE)}
_KEY = (
    {sign: kind.noun for kind, sign in _BARRIERS.items()}
    | {sign: str(kind) for kind, (sign, _) in _AREAS.items()}
    | {"$": "honey", "*": "objective", "@": "gun", "_": "down", ".": "zone"}
)

Cell = tuple[int, int]
Cells = dict[Cell, tuple[str, Ink]]


class _Grid(NamedTuple):
    """The part of the table that is drawn, and the size of one character on it."""

    south_west: Point
    north_east: Point
    across: Length
    up: Length

    @property
    def columns(self) -> int:
        return -(-(self.north_east.x - self.south_west.x) // self.across)

    @property
    def rows(self) -> int:
        return -(-(self.north_east.y - self.south_west.y) // self.up)

    def cell(self, at: Point) -> Cell | None:
        low, high = self.south_west, self.north_east
        if not (low.x <= at.x <= high.x and low.y <= at.y <= high.y):
            return None
        return (min(at.x, high.x - 1) - low.x) // self.across, (min(at.y, high.y - 1) - low.y) // self.up


def draw_map(view: View, request: str, colour: bool) -> str:
    """`request` is empty for the whole table, "numbers" to name its figures, or "unit N" for a close-up."""
    grid = _grid_for(view, words(request))
    cells = _cells(view, grid, lettered=not words(request))
    shown = {sign for sign, _ in cells.values()}
    key = [f"{sign}\xa0{noun}" for sign, noun in _KEY.items() if sign in shown]
    if words(request) and (crowded := _add_numbers(cells, view, grid)):
        key.append(f"({crowded} more have no room)".replace(" ", "\xa0"))
    return "\n".join([*_lines(cells, grid, colour), *wrap("  ".join(key), LINE)]).replace("\xa0", " ")


def is_deploying(view: View) -> bool:
    return any(each.reserve for each in view.units)


def letter(unit: Unit) -> str:
    capital = ascii_uppercase[unit.id % len(ascii_uppercase)]
    return capital.lower() if unit.side else capital


def _grid_for(view: View, request: list[str]) -> _Grid:
    origin, corner = Point(0, 0), Point(view.options.width or 0, view.options.depth or 0)
    match request:
        case []:
            # The true shape is kept, and a character is about twice as tall as it is wide.
            across = max(_side(corner.x, _COLUMNS), _side(corner.y, 2 * _ROWS))
            return _Grid(origin, corner, across, 2 * across)
        case ["numbers"]:
            return _stretched(origin, corner)
        case ["unit", number] if number.isascii() and number.isdecimal() and len(number) < 7:
            places = [each.at for each in standing_in(state_of(view), int(number), "W7")]
            xs, ys = [at.x // INCH * INCH for at in places], [at.y // INCH * INCH for at in places]
            return _stretched(
                Point(max(min(xs) - 2 * _MARGIN, 0), max(min(ys) - _MARGIN, 0)),
                Point(min(max(xs) + 2 * _MARGIN, corner.x), min(max(ys) + _MARGIN + INCH, corner.y)),
            )
    raise malformed('Expected "map", "map numbers" or "map unit N".')


def _side(length: Length, cells: int) -> Length:
    return -(-length // (cells * _GRAIN)) * _GRAIN


def _stretched(low: Point, high: Point) -> _Grid:
    return _Grid(low, high, _side(high.x - low.x, _COLUMNS), _side(high.y - low.y, _ROWS))


def _ground(view: View, grid: _Grid) -> Iterator[tuple[Point, str, Ink]]:
    """Yields a mark for the middle of each cell that is in a zone during deployment, or in an area."""
    shapes = [(polygon(each.points), *_AREAS[each.kind]) for each in view.options.areas or ()]
    zones = view.options.zones or () if is_deploying(view) else ()
    xs = range(grid.south_west.x + grid.across // 2, grid.north_east.x, grid.across)
    ys = range(grid.south_west.y + grid.up // 2, grid.north_east.y, grid.up)
    for x, y in product(xs, ys) if shapes or zones else ():
        at = Point(x, y)
        for side, zone in enumerate(zones):
            if zone.south_west.x <= x <= zone.north_east.x and zone.south_west.y <= y <= zone.north_east.y:
                yield at, ".", INKS[side]
        yield from ((at, sign, ink) for shape, sign, ink in shapes if shape.touches(at, at))


def _cells(view: View, grid: _Grid, lettered: bool) -> Cells:
    """Returns the sign and colour of each cell of the map. A later mark covers an earlier one."""
    marks = list(_ground(view, grid))
    for barrier in sorted(view.options.barriers, key=lambda each: list(_BARRIERS).index(each.kind)):
        steps = 2 * distance(barrier.start, barrier.end) // min(grid.across, grid.up) + 1
        line = (between(barrier.start, barrier.end, step, steps) for step in range(steps + 1))
        marks += [(at, _BARRIERS[barrier.kind], Ink.GREEN) for at in line]
    marks += [(at, " ", Ink.DIM) for at in view.gaps]
    marks += [(each.at, "_", INKS[each.side]) for each in view.figures if each.status is Status.DOWN]
    marks += [(at, "$", Ink.YELLOW) for at in view.honey]
    # An objective's number would be taken for a figure's.
    signs = [str(i) if lettered and i < 10 else "*" for i in range(len(view.objectives))]
    marks += [(each.at, sign, Ink.YELLOW) for each, sign in zip(view.objectives, signs, strict=True)]
    guns = (gun for unit in view.units if (gun := state_of(view).gun(unit.id)))
    marks += [(gun.at, "@", INKS[gun.side]) for gun in guns]
    standing = (each for each in view.figures if lettered and each.status is Status.STANDING)
    marks += [(each.at, letter(view.units[each.unit]), INKS[each.side]) for each in standing]
    return {cell: (sign, ink) for at, sign, ink in marks if (cell := grid.cell(at))}


def _add_numbers(cells: Cells, view: View, grid: _Grid) -> int:
    """Writes each figure's letter and number as near to it as they fit. Returns how many found no room."""
    taken = {cell for cell, (sign, _) in cells.items() if sign in "@$*"}
    crowded = 0
    for figure in view.figures:
        if figure.status not in (Status.STANDING, Status.DOWN) or not (cell := grid.cell(figure.at)):
            continue
        label = f"{'_' if figure.status is Status.DOWN else letter(view.units[figure.unit])}{figure.id}"
        for east, north in _SHIFTS:
            first, row = cell[0] + east, cell[1] + north
            span = [(column, row) for column in range(first, first + len(label))]
            if 0 <= first <= grid.columns - len(label) and 0 <= row < grid.rows and taken.isdisjoint(span):
                taken.update(span)
                cells |= {each: (sign, INKS[figure.side]) for each, sign in zip(span, label, strict=True)}
                break
        else:
            crowded += 1
    return crowded


def _lines(cells: Cells, grid: _Grid, colour: bool) -> Iterator[str]:
    columns = range(grid.columns)
    yield f"     .{'-' * grid.columns}."
    for row in reversed(range(grid.rows)):
        label = decimal(grid.south_west.y + row * grid.up) if row % 4 == 0 else ""
        signs = (paint(*cells[column, row], colour) if (column, row) in cells else " " for column in columns)
        yield f"{label:>4} |{''.join(signs)}|"
    yield f"     '{'-' * grid.columns}'"
    eastings = (decimal(grid.south_west.x + column * grid.across) for column in columns[::8])
    yield "      " + "".join(f"{each:<8}" for each in eastings).rstrip()
