"""Draws a view for a terminal, as a text map with north at the top."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from textwrap import wrap

from gnome_core.games.wars.state import (
    SIDES,
    Declaring,
    Deploying,
    Finished,
    Intent,
    Ordering,
    Pairing,
    Treating,
    Unit,
    seats_of,
)
from gnome_core.games.wars.table.areas import AreaKind, polygon
from gnome_core.games.wars.table.figures import Figure, Status, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Point, between, decimal, distance, inches, middle
from gnome_core.games.wars.table.terrain import BarrierKind
from gnome_core.games.wars.view import View, state_of
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.phrases import listed

_COLUMNS, _ROWS, _LINE, _NAME = 72, 24, 80, 20
_ENEMIES_LISTED = 12
_INKS = (Ink.RED, Ink.BLUE)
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
    | {"$": "honey", "@": "gun", "_": "down", ".": "zone"}
)

Cells = dict[tuple[int, int], tuple[str, Ink]]


def render(view: View, names: Sequence[str], colour: bool) -> str:
    names = [name[:_NAME] for name in names]
    width, depth = view.options.width or 0, view.options.depth or 0
    # A character is about twice as tall as it is wide.
    across = max(-(-width // _COLUMNS), -(-depth // (2 * _ROWS)))
    across = -(-across // 25) * 25
    cells = _cells(view, across)
    stage = "deployment" if _is_deploying(view) else f"turn {view.turn} of {view.options.turns}"
    shown = {sign for sign, _ in cells.values()}
    lines = [
        f"{view.options.title or 'Gnome Wars'}: {stage}"[:_LINE],
        *_map(cells, width, depth, across, colour),
        *wrap("  ".join(f"{sign}\xa0{noun}" for sign, noun in _KEY.items() if sign in shown), _LINE),
    ]
    sides = [listed(names[seat] for seat in seats_of(side, len(view.sides))) for side in SIDES]
    for side, name in enumerate(sides):
        army = f", {view.options.armies[side].name}" if view.options.armies else ""
        heading = f"{name} ({view.options.edges[side]}{army}): score {view.scores[side]}"
        lines += [paint(line, _INKS[side], colour) for line in _wrapped(heading)]
        lines += [
            line
            for unit in view.units
            if unit.side == side
            for line in _wrapped(_unit_line(view, unit, names))
        ]
    for number, each in enumerate(view.objectives):
        held = "" if each.holder is None else f", held by {sides[each.holder]}"
        lines += _wrapped(f"Objective {number}: {each.name} at {each.at}{held}")
    lines += [line for text in _waiting(view, names) for line in _wrapped(text)]
    return "\n".join(lines).replace("\xa0", " ")


def _wrapped(text: str) -> list[str]:
    return wrap(text, _LINE, subsequent_indent="    ", break_on_hyphens=False)


def _is_deploying(view: View) -> bool:
    return any(each.reserve for each in view.units)


def _has_gun(unit: Unit) -> bool:
    return unit.gun is not None and not unit.gun.destroyed and not unit.reserve


def _ground(view: View, across: int) -> Iterator[tuple[Point, str, Ink]]:
    """Yields a mark for the middle of each cell that is in a zone during deployment, or in an area."""
    shapes = [(polygon(each.points), *_AREAS[each.kind]) for each in view.options.areas or ()]
    zones = view.options.zones or () if _is_deploying(view) else ()
    for x in range(across // 2, view.options.width or 0, across) if shapes or zones else ():
        for y in range(across, view.options.depth or 0, 2 * across):
            at = Point(x, y)
            for side, zone in enumerate(zones):
                if (
                    zone.south_west.x <= x <= zone.north_east.x
                    and zone.south_west.y <= y <= zone.north_east.y
                ):
                    yield at, ".", _INKS[side]
            yield from ((at, sign, ink) for shape, sign, ink in shapes if shape.touches(at, at))


def _letter(unit: Unit) -> str:
    letter = ascii_uppercase[unit.id % len(ascii_uppercase)]
    return letter.lower() if unit.side else letter


def _cells(view: View, across: int) -> Cells:
    """Returns the sign and colour of each cell of the map. A later mark covers an earlier one."""
    marks = list(_ground(view, across))
    for barrier in sorted(view.options.barriers, key=lambda each: list(_BARRIERS).index(each.kind)):
        steps = 2 * distance(barrier.start, barrier.end) // across + 1
        line = (between(barrier.start, barrier.end, step, steps) for step in range(steps + 1))
        marks += [(at, _BARRIERS[barrier.kind], Ink.GREEN) for at in line]
    marks += [(at, " ", Ink.DIM) for at in view.gaps]
    marks += [(each.at, "_", _INKS[each.side]) for each in view.figures if each.status is Status.DOWN]
    marks += [(at, "$", Ink.YELLOW) for at in view.honey]
    marks += [(each.at, str(i) if i < 10 else "*", Ink.YELLOW) for i, each in enumerate(view.objectives)]
    marks += [(unit.gun.at, "@", _INKS[unit.side]) for unit in view.units if unit.gun and _has_gun(unit)]
    standing = (each for each in view.figures if each.status is Status.STANDING)
    marks += [(each.at, _letter(view.units[each.unit]), _INKS[each.side]) for each in standing]
    east, north = (view.options.width or 0) - 1, (view.options.depth or 0) - 1
    return {
        (min(at.x, east) // across, min(at.y, north) // (2 * across)): (sign, ink) for at, sign, ink in marks
    }


def _map(cells: Cells, width: int, depth: int, across: int, colour: bool) -> Iterator[str]:
    columns, rows = -(-width // across), -(-depth // (2 * across))
    yield f"     .{'-' * columns}."
    for row in reversed(range(rows)):
        label = decimal(row * 2 * across) if row % 4 == 0 else ""
        signs = (
            paint(*cells[column, row], colour) if (column, row) in cells else " " for column in range(columns)
        )
        yield f"{label:>4} |{''.join(signs)}|"
    yield f"     '{'-' * columns}'"
    yield "      " + "".join(f"{column * across // INCH:<8}" for column in range(0, columns, 8)).rstrip()


def _unit_line(view: View, unit: Unit, names: Sequence[str]) -> str:
    figures = [view.figures[id] for id in unit.figures]
    standing = [each for each in figures if each.status is Status.STANDING]
    counts = {
        "down": sum(each.status is Status.DOWN for each in figures),
        "locked": sum(each.locked for each in standing),
        "in close order": sum(id in view.close_order for id in unit.figures),
    }
    notes = [f"{len(standing)}/{len(figures)} standing", *(f"{n} {what}" for what, n in counts.items() if n)]
    if unit.reserve:
        notes = [f"{len(figures)} in reserve"]
    if len(view.sides) > 2:
        notes.append(f"under {names[unit.seat]}")
    if unit.bound:
        notes.append(f"bound by {unit.bound}")
    if unit.gun and unit.gun.destroyed:
        notes.append("gun destroyed")
    if unit.id in view.deck:
        notes.append("card to come")
    ids = f"figures {figures[0].id}-{figures[-1].id}" if len(figures) > 1 else f"figure {figures[0].id}"
    return f"  {_letter(unit)} unit {unit.id}, {unit.name} ({ids}): {', '.join(notes)}"


def _placed(figures: Sequence[Figure]) -> str:
    return "  " + "; ".join(f"{each.name} at {each.at}".replace(" ", "\xa0") for each in figures)


def _forces(view: View, unit: Unit) -> Iterator[str]:
    """Lists the unit's figures and the nearest targets.

    Exact orders need their ids, which the map has no room for.
    """
    standing = [each for each in view.figures if each.status is Status.STANDING]
    own = [each for each in standing if each.unit == unit.id]
    yield _placed(own) + (f"; gun\xa0at\xa0{unit.gun.at}" if unit.gun and not unit.gun.destroyed else "")
    exposed = [each for each in standing if each.side != unit.side and not each.locked]
    if close := nearest_first(middle([each.at for each in own]), exposed)[:_ENEMIES_LISTED]:
        yield "Nearest targets:"
        yield _placed(close)


def _waiting(view: View, names: Sequence[str]) -> Iterator[str]:
    seat = state_of(view).asked()
    name = "" if seat is None else names[seat]
    match phase := view.phase:
        case Deploying(int(id)) if view.options.zones:
            unit = view.units[id]
            zone = view.options.zones[unit.side]
            yield f"{name} to deploy unit {id}, {unit.name}, between {zone.south_west} and {zone.north_east}."
            yield "  " + "; ".join(view.figures[each].name.replace(" ", "\xa0") for each in unit.figures)
        case Declaring() | Ordering():
            unit = view.units[phase.unit]
            task = "declare for" if isinstance(phase, Declaring) else "give orders to"
            yield f"{name} to {task} unit {unit.id}, {unit.name}{_conditions(phase)}."
            yield from _forces(view, unit)
        case Pairing(_, _, own, foes):
            ours, theirs = (listed(view.figures[id].name for id in party) for party in (own, foes))
            yield f"{name} to pair {ours} against {theirs}."
        case Treating(id, left):
            medic = view.figures[id]
            yield f"{name} to treat with {medic.name} at {medic.at}, who has {inches(left)}."
            yield _placed(
                [each for each in view.figures if each.side == medic.side and each.status is Status.DOWN]
            )
        case Finished(reason):
            yield f"The battle is over: {reason}."


def _conditions(phase: Declaring | Ordering) -> str:
    if isinstance(phase, Declaring):
        return "" if phase.provoked_by is None else f", shot at by unit {phase.provoked_by}"
    if phase.intent is Intent.CHARGE:
        return f", charging unit {phase.target} with {inches(phase.bonus)} more"
    return ", which may not move" if phase.intent is Intent.HOLD else ""
