"""Draws a view for a terminal: the map, the armies, and what the game is waiting for."""

from collections.abc import Iterator, Sequence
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
from gnome_core.games.wars.table.figures import Figure, Status, nearest_first
from gnome_core.games.wars.table.geometry import inches, middle
from gnome_core.games.wars.text_map import INKS, LINE, draw_map, is_deploying, letter
from gnome_core.games.wars.view import View, state_of
from gnome_core.text.ansi import paint
from gnome_core.text.names import shortened
from gnome_core.text.phrases import listed

_NAME = 20
_ENEMIES_LISTED = 12


def render(view: View, names: Sequence[str], colour: bool) -> str:
    names = [shortened(name, _NAME) for name in names]
    stage = "deployment" if is_deploying(view) else f"turn {view.turn} of {view.options.turns}"
    lines = [
        f"{view.options.title or 'Gnome Wars'}: {stage}"[:LINE],
        draw_map(view, "", colour),
    ]
    sides = [listed(names[seat] for seat in seats_of(side, len(view.sides))) for side in SIDES]
    for side, name in enumerate(sides):
        army = f", {view.options.armies[side].name}" if view.options.armies else ""
        heading = f"{name} ({view.options.edges[side]}{army}): score {view.scores[side]}"
        lines += [paint(line, INKS[side], colour) for line in _wrapped(heading)]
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
    return wrap(text, LINE, subsequent_indent="    ", break_on_hyphens=False)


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
    if unit.id in view.deck and not is_deploying(view):
        notes.append("card to come")
    ids = f"figures {figures[0].id}-{figures[-1].id}" if len(figures) > 1 else f"figure {figures[0].id}"
    return f"  {letter(unit)} unit {unit.id}, {unit.name} ({ids}): {', '.join(notes)}"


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
