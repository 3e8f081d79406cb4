import pytest

import gnome_core as gnomes
from gnome_core.games.awakens import Direction
from gnome_core.games.awakens import events as e
from gnome_core.games.awakens.board import Monster, Picnic, Trap, Wall
from gnome_core.games.awakens.movement import Move, Stop
from tests.core.games.awakens.table import (
    ANTICLOCKWISE,
    CLOCKWISE,
    IN,
    OUT,
    after,
    events,
    moves,
    road,
    spot,
    spots,
    table,
)


def next_round(state, *dice):
    """Plays from a round's first prompt to the next round's, without using a card."""
    return after(after(after(after(state, "keep"), "end"), "keep"), "end", *dice)


def test_a17_the_order_is_by_spoke_then_outside_in_then_number_and_is_fixed_first():
    state = table(monsters="d1 a0 c0 c0 b9")
    assert [number for number, _, _ in moves(state, *(CLOCKWISE, 2) * 5)] == [3, 4, 2, 1, 5]


def test_a17_the_event_holds_both_rolls_and_the_path():
    rolls = gnomes.Roll(6, (6,), 0, None, "arrow"), gnomes.Roll(4, (2,), 0, None, "steps")
    move = Move(spot("b0"), Direction.ANTICLOCKWISE, 2, spots("b9 b8"), Stop.SPENT, rolls)
    assert e.MonsterMoved(1, move) in events(table(monsters="b0"), "end", ANTICLOCKWISE, 2)


@pytest.mark.parametrize(
    ("board", "dice", "path", "stop"),
    [
        ({"walls": "b0-a0"}, (IN, 4), "b0", "wall"),
        ({"walls": "c0-d0"}, (OUT, 1), "", "wall"),
        ({"walls": "b0-a0"}, (IN, 1), "b0", "spent"),
        ({}, (OUT, 3), "d0", "edge"),
        ({}, (OUT, 1), "d0", "spent"),
        ({"picnics": "b0"}, (IN, 4), "b0", "picnic"),
        ({"picnics": "b0", "walls": "b0-c0"}, (IN, 4), "", "wall"),
        ({"traps": "c2"}, (CLOCKWISE, 4), "c1 c2", "trap"),
        ({}, (IN, 2), "b0 a0", "spent"),
        ({}, (IN, 3), "b0 a0 gnomoha", "gnomoha"),
        ({}, (IN, 4), "b0 a0 gnomoha", "gnomoha"),
    ],
)
def test_a18_what_ends_a_move(board, dice, path, stop):
    assert moves(table(monsters="c0", **board), *dice) == [(1, path, stop)]


def test_a18_a_content_monster_leaves_and_the_picnic_stays():
    state = after(table(monsters="c0 c0", picnics="b0"), "end", IN, 2, IN, 1)
    assert (state.content, state.board.picnics) == (2, (Picnic(spot("b0")),))
    assert [monster.number for monster in state.board.monsters] == [3, 4, 5]


def test_a18_exact_picnics_count_only_where_the_move_ends():
    state = table(monsters="c0 c0 c1", picnics="b0 b1", walls="a1-b1", options={"exact_picnics": True})
    assert moves(state, IN, 2, IN, 1, IN, 4) == [
        (1, "b0 a0", "spent"),
        (2, "b0", "picnic"),
        (3, "b1", "picnic"),
    ]


def test_a18_a_sprung_trap_holds_one_monster_and_others_pass():
    state = table(monsters="c0 c0", traps="b0")
    assert moves(state, IN, 2, IN, 2) == [(1, "b0", "trap"), (2, "b0 a0", "spent")]


def test_a19_monsters_spawn_after_the_moves_and_then_the_round_advances():
    assert events(table("out-1 out-1 out-1", monsters="c0"), "end", OUT, 1, 4, 2, 2)[2:] == (
        e.MonstersSpawned(
            gnomes.Roll(4, (4, 2, 2), 0, None, "spawn"), tuple(map(Monster, (2, 3, 4), spots("d3 d1 d1")))
        ),
        e.RoundEnded(1, (), (), ()),
        e.RoundBegan(2, 1, (0, 1)),
    )


def test_a20_new_pieces_count_down_too_but_armed_traps_do_not():
    state = table("wall-1 picnic", picnics="a9", traps="a5", walls="a1-a2")
    state = after(after(state, "wall-1 b0 b1"), "picnic c4")
    assert e.RoundEnded(1, (), (road("b0 b1"),), spots("c4")) in events(state, "end")
    board = after(state, "end").board
    assert (board.traps, board.walls, board.picnics) == (
        (Trap(spot("a5"), 2),),
        (Wall(road("a1 a2"), 1),),
        (Picnic(spot("a9")),),
    )


def test_a20_a_trapped_monster_sits_out_until_its_trap_is_removed():
    state = after(table(monsters="c5", traps="b5"), "end", IN, 3)
    assert (state.board.traps, state.board.monsters[0]) == (
        (Trap(spot("b5"), 1, 1),),
        Monster(1, spot("b5"), True),
    )
    state = next_round(state, *(OUT, 1) * 3)
    assert (state.board.traps, state.board.monsters[0]) == ((), Monster(1, spot("b5")))


def test_a20_a_trap_of_one_goes_in_the_round_that_it_is_sprung():
    state = after(after(table("trap-1", monsters="c5"), "trap-1 b5"), "end", IN, 3)
    assert (state.board.traps, state.board.monsters[0]) == ((), Monster(1, spot("b5")))
