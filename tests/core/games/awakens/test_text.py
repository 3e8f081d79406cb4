import pytest

import gnome_core as gnomes
from gnome_core.games.awakens import GAME
from tests.core.games.awakens.table import IN, after, events, table


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Trap 3 B7", "play trap-3 b7"),
        ("play wall_2 b7-a7", "play wall-2 a7 b7"),
        ("wall-1 a0, town", "play wall-1 gnomoha a0"),
        ("out-3 12 2", "play out-3 m12 2"),
        ("end turn", "end"),
    ],
)
def test_commands_are_read_as_people_type_them(typed, meant):
    assert GAME.notation(GAME.parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("play trp-3 b7", 'Did you mean "trap"'),
        ("play trap b7", "the card's number, as in trap-2"),
        ("play trap-3 77", "is not a spot"),
        ("play out-2 m1", "play out-2 MONSTER STEPS"),
        ("play out-2 m1 -1", "a number of steps"),
        ("discard picnic out-1", "one card only"),
        ("", "empty"),
    ],
)
def test_a_mistake_is_explained(typed, message):
    with pytest.raises(gnomes.Refusal, match=message):
        GAME.parse(typed)


def test_choices_are_grouped_by_card():
    groups = map(GAME.group, GAME.choices(table("wall-2 out-1 wall-1", monsters="a0")))
    assert list(dict.fromkeys(groups)) == ["end", "play wall-2", "play out-1", "play wall-1"]


def test_a_move_is_narrated_with_its_roll_and_why_it_stopped():
    state = table("out-1 out-1 out-1", monsters="c0", walls="a0-b0")
    told = GAME.narrate(events(state, "end", IN, 4)[1], state, "AB")
    assert told == "Monster m1 rolls in 4 and goes from c0 to b0, stopped by a wall."


def test_the_board_shows_every_piece():
    state = table("out-1 picnic", monsters="d0 d0 a4 c8", picnics="c2", traps="b4 b6", walls="c9-c0 a3-town")
    state = after(after(state, "out-1 m3 1"), "picnic a1")
    assert GAME.render(GAME.view(state, 1), "AB", False).splitlines()[2:11] == [
        "d  --[Lx2]--[ L ]--[ L ]--[ L ]-- d4  -- d5  -- d6  -- d7  -- d8  -- d9  --",
        "       |      |      |      |      |      |      |      |      |      |",
        "c  #2 c0  -- c1  --[ P ]-- c3  -- c4  -- c5  -- c6  -- c7  --[m4 ]-- c9  #2",
        "       |      |      |      |      |      |      |      |      |      |",
        "b  -- b0  -- b1  -- b2  -- b3  --[*m3]-- b5  --[ ^ ]-- b7  -- b8  -- b9  --",
        "       |      |      |      |      |      |      |      |      |      |",
        "a  -- a0  --[ p ]-- a2  -- a3  -- a4  -- a5  -- a6  -- a7  -- a8  -- a9  --",
        "       |      |      |     #2      |      |      |      |      |      |",
        "     ============================= GNOMOHA ==============================",
    ]
