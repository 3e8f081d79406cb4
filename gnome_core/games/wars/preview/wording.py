"""Puts previews, and the points in a menu, into words for a terminal."""

from collections.abc import Iterator, Sequence

from gnome_core.games.wars import commands
from gnome_core.games.wars.commands import FigureOrder, WarsCommand
from gnome_core.games.wars.notation import notation
from gnome_core.games.wars.preview.types import FigurePreview, GunPreview, Odds, Preview
from gnome_core.games.wars.state import Ordering
from gnome_core.games.wars.table.figures import nearest
from gnome_core.games.wars.table.geometry import inches, rounded
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.games.wars.view import View, state_of
from gnome_core.text.phrases import counted, listed

_MAX_REFUSALS = 3


def caption(view: View, command: WarsCommand) -> str:
    """Names the enemy unit that is nearest to where a shell is aimed."""
    if not (isinstance(command, commands.Shell) and isinstance(view.phase, Ordering)):
        return ""
    enemies = state_of(view).enemies(view.units[view.phase.unit].side)
    return f"at {view.units[nearest(command.at, enemies).unit].name}" if enemies else ""


def describe_preview(view: View, preview: Preview) -> Iterator[str]:
    given = {each.figure: each for each in preview.orders.figures} if preview.orders else {}
    # A unit order that is refused has no exact orders, so its figures have nothing to show.
    for each in preview.figures if preview.orders or not preview.refusals else ():
        yield _figure_line(view, each, given.get(each.figure))
    if preview.gun and (line := _gun_line(view, preview.gun)):
        yield line
    for bout in preview.bouts:
        yield f"{_names(view, [bout.bout.figure])} against {_names(view, bout.bout.foes)}: {_odds(bout.odds)}"
    if preview.placement:
        yield f"That is: {notation(preview.placement)}"
    if preview.odds:
        yield f"Odds: {_odds(preview.odds)}"
    yield from (f"Refused: {each.message} ({each.rule})" for each in preview.refusals[:_MAX_REFUSALS])
    if more := preview.refusals[_MAX_REFUSALS:]:
        yield f"It has {counted(len(more), 'more fault')}."
    if not preview.refusals:
        yield "It is legal." if preview.on_turn else "It is not asked for now."


def _figure_line(view: View, figure: FigurePreview, order: FigureOrder | None) -> str:
    deeds = []
    if figure.path:
        deeds.append(f"to {figure.path[-1]} for {inches(figure.cost)} of {inches(figure.allowance)}")
    if figure.contacts:
        deeds.append(f"in contact with {_names(view, figure.contacts)}")
    if order and order.target is not None and figure.targets and (shot := figure.targets[0]).odds:
        needs = _needs(shot.range, shot.cover, shot.needed)
        fire = f"fires at {_names(view, [shot.figure])}, {needs}: {_odds([shot.odds])}"
        deeds.insert(len(deeds) if order.late else 0, fire)
    return f"{_names(view, [figure.figure])}: {'; '.join(deeds) or 'stays'}"


def _gun_line(view: View, gun: GunPreview) -> str:
    if gun.range is None:
        return f"the gun: {inches(gun.cost)} of {inches(gun.cost + gun.left)}" if gun.cost else ""
    whom = _names(view, gun.threatened) if gun.threatened else "nobody"
    return f"the gun: {_needs(gun.range, gun.cover, gun.needed)}; threatens {whom}"


def _needs(range: int, cover: Cover | None, needed: int | None) -> str:
    shelter = "" if cover in (None, Cover.OPEN) else f" in {cover} cover"
    return f"{inches(range)} away{shelter}" + (f", needs {needed}" if needed and needed > 1 else "")


def _names(view: View, ids: Sequence[int]) -> str:
    return listed(view.figures[id].name for id in ids)


def _odds(odds: Sequence[Odds]) -> str:
    """An outcome that cannot happen is left out."""
    tenths = ((each.outcome, rounded(each.per_million, 1000)) for each in odds if each.exact != "0")
    return ", ".join(f"{outcome} {f'{n // 10}.{n % 10}' if n else '<0.1'}%" for outcome, n in tenths)
