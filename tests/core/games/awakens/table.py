"""Builds states by hand for two seats. The lots are at d0 to d3 unless a test moves them."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.awakens import GAME, Colour
from gnome_core.games.awakens.board import Board, Monster, Picnic, Trap, Wall
from gnome_core.games.awakens.events import MonsterMoved
from gnome_core.games.awakens.state import Playing
from tests.play import evolved, faces

IN, OUT, CLOCKWISE, ANTICLOCKWISE = 1, 3, 5, 6
"""These are faces of the default arrow die."""


def cards(text):
    return tuple(GAME.parse(f"discard {word}").card for word in text.split())


def spots(text):
    return tuple(GAME.parse(f"picnic {word}").spot for word in text.split())


def spot(text):
    (only,) = spots(text)
    return only


def road(text):
    return GAME.parse(f"wall-1 {text}").road


def table(hand="", *, other="", monsters="", picnics="", traps="", walls="", options=None, **fields):
    """Seat 1 has rolled every colour in the round's last turn. Traps and walls have 2 on their counters."""
    board = Board(
        4,
        spots(fields.pop("lots", "d0 d1 d2 d3")),
        tuple(map(Picnic, spots(picnics))),
        tuple(Trap(each, 2) for each in spots(traps)),
        tuple(Wall(road(each), 2) for each in walls.split()),
        tuple(Monster(number, each) for number, each in enumerate(spots(monsters), 1)),
    )
    laid_out = {
        "phase": Playing(tuple(Colour)),
        "board": board,
        "hands": (cards(other), cards(hand)),
        "starter": 0,
        "active": 1,
        "shuffles": 1,
        "spawned": len(board.monsters),
    }
    return replace(GAME.initial(GAME.read_options(options or {}), 2), **laid_out | fields)


def events(state, text, *dice):
    command = GAME.parse(text)
    GAME.check(state, state.active, command)
    return GAME.decide(state, state.active, command, faces(*dice))


def after(state, text, *dice):
    return evolved(GAME, state, events(state, text, *dice))


def moves(state, *dice):
    """Plays the monster phase, and returns each mover's number, path and reason for stopping."""
    return [
        (event.monster, " ".join(map(str, event.move.path)), event.move.stop)
        for event in events(state, "end", *dice)
        if isinstance(event, MonsterMoved)
    ]


def refused(state, text):
    """Returns the refusal's code and rule, and checks that the command is not among the choices."""
    assert GAME.parse(text) not in GAME.choices(state)
    with pytest.raises(gnomes.Refusal) as caught:
        events(state, text)
    return caught.value.code, caught.value.rule


def menu(state):
    return [GAME.notation(command) for command in GAME.choices(state)]
