"""Draws a view for a terminal. The rings are unrolled into rows, with Gnomoha below the innermost."""

from collections.abc import Sequence
from itertools import groupby
from textwrap import wrap
from typing import assert_never

from gnome_core.games.awakens import state
from gnome_core.games.awakens.board import (
    RING_LETTERS,
    SPOKES,
    Board,
    Direction,
    Spot,
    neighbour,
    road_between,
)
from gnome_core.games.awakens.cards import Colour
from gnome_core.games.awakens.view import View
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.names import fitted
from gnome_core.text.phrases import listed
from gnome_core.values import Seat

_INKS = {Colour.YELLOW: Ink.YELLOW, Colour.BLUE: Ink.BLUE, Colour.GREEN: Ink.GREEN, Colour.PINK: Ink.MAGENTA}
_NEED_THE_DIE = {Colour.BLUE: "traps", Colour.GREEN: "walls", Colour.PINK: "picnics"}
_CELL = 5
_ROAD = 2
_MARGIN = " " * 5
_KEY = (
    "Up is out, right is clockwise, and 9 joins 0.  m7 monster  x2 two monsters",
    "L lot  P picnic  p picnic this round  ^ armed trap  * sprung trap  #2 wall",
)


def render(view: View, names: Sequence[str], colour: bool) -> str:
    options = view.options
    lines = [
        f"Round {view.round} of {options.rounds}. Breaches: {view.breaches} of {options.breaches}. "
        f"Score: {view.score}. Deck: {view.deck_size}. Discards: {len(view.discards)}.",
        "",
        *_forest(view.board, colour),
        *(paint(line, Ink.DIM, colour) for line in _KEY),
        "",
        *_pieces(view.board),
        *_listing("Arrow die", options.arrow_die),
        "",
        *(_seat_line(view, seat, name, colour) for seat, name in enumerate(names)),
        "",
        *wrap(_waiting_for(view, names), 80),
    ]
    return "\n".join(lines)


def _forest(board: Board, colour: bool) -> list[str]:
    lines = []
    for ring in range(board.rings, 0, -1):
        row = [Spot(ring, spoke) for spoke in range(SPOKES)]
        wrapping = _road(board, row[0], Direction.ANTICLOCKWISE, colour)
        cells = [_cell(board, spot, colour) + _road(board, spot, Direction.CLOCKWISE, colour) for spot in row]
        lines.append(f"{RING_LETTERS[ring - 1]}  {wrapping}{''.join(cells)}")
        inwards = [f" {_road(board, spot, Direction.IN, colour)}" for spot in row]
        lines.append(_MARGIN + (" " * (_CELL + _ROAD - 3)).join(inwards))
    return [
        *lines,
        _MARGIN + paint(" GNOMOHA ".center(SPOKES * (_CELL + _ROAD) - _ROAD, "="), Ink.BOLD, colour),
    ]


def _road(board: Board, spot: Spot, direction: Direction, colour: bool) -> str:
    other = neighbour(board.rings, spot, direction)
    assert other
    for wall in board.walls:
        if wall.road == road_between(spot, other):
            return paint(f"#{wall.counter}", Ink.GREEN, colour)
    return paint(" |" if direction is Direction.IN else "--", Ink.DIM, colour)


def _cell(board: Board, spot: Spot, colour: bool) -> str:
    """Draws the pieces on a spot, or its name if it is empty."""
    marks = [("L", Ink.CYAN)] if spot in board.lots else []
    marks += [("p" if each.counter else "P", Ink.MAGENTA) for each in board.picnics if each.spot == spot]
    marks += [("*" if each.holds else "^", Ink.BLUE) for each in board.traps if each.spot == spot]
    if here := [monster.number for monster in board.monsters if monster.spot == spot]:
        marks.append((f"m{here[0]}" if len(here) == 1 else f"x{len(here)}", Ink.RED))
    if not marks:
        return paint(f" {spot}  ", Ink.DIM, colour)
    spare = _CELL - 2 - sum(len(mark) for mark, _ in marks)
    text = "".join(paint(mark, ink, colour) for mark, ink in marks)
    return (
        f"[{' ' * (spare // 2)}{text}{' ' * (spare - spare // 2)}]"
        if spare >= 0
        else text + " " * (spare + 2)
    )


def _pieces(board: Board) -> list[str]:
    """Lists the details that do not fit in the cells."""
    crowds = groupby(sorted(board.monsters, key=lambda each: each.spot), lambda each: each.spot)
    monsters = [f"{' '.join(f'm{each.number}' for each in crowd)} at {spot}" for spot, crowd in crowds]
    traps = [
        f"{trap.spot} {f'holds m{trap.holds}' if trap.holds else 'armed'} ({trap.counter})"
        for trap in board.traps
    ]
    return [
        *_listing("Monsters", monsters),
        *_listing("Traps", traps),
        *_listing("Lots", [str(lot) for lot in board.lots]),
    ]


def _listing(label: str, items: Sequence[str]) -> list[str]:
    return wrap(", ".join(items), 80, initial_indent=f"{label + ':':11}", subsequent_indent=" " * 11)


def _seat_line(view: View, seat: Seat, name: str, colour: bool) -> str:
    each = view.seats[seat]
    cards = "  ".join(paint(str(card), _INKS[card.colour], colour) for card in each.hand) or "no cards"
    note = "(out)" if each.withdrawn else "(you)" if seat == view.viewer else ""
    marker = ">" if seat == view.active and isinstance(view.phase, state.Opening | state.Playing) else " "
    return f"{marker} {seat} {fitted(name, 16)} {note:5}  {cards}"


def _waiting_for(view: View, names: Sequence[str]) -> str:
    active = names[view.active]
    match phase := view.phase:
        case state.SettingUp():
            return "Waiting for every seat to join."
        case state.Opening():
            return f"{active} discards a card or keeps the hand."
        case state.Playing(colours):
            allowed = listed(["animals", *(noun for each, noun in _NEED_THE_DIE.items() if each in colours)])
            rolled = f"{active} rolled {listed(colours) if colours else 'a blank'}, and may play {allowed}."
            last = (view.active + 1) % len(view.seats) == view.starter
            return f"{rolled} The monsters move next." if last else rolled
        case state.MonstersMoving():
            return "The monsters are moving."
        case state.Finished(won):
            return "Gnomoha is safe: everyone wins." if won else "The monsters found Gnomoha: everyone loses."
        case _:
            assert_never(phase)
