import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games.awakens import GAME, Chase, LayPicnic, RaiseWall, Road, SetTrap, Spot
from gnome_core.games.awakens import events as e
from gnome_core.games.awakens.board import Monster, Picnic, Trap, Wall
from gnome_core.games.awakens.rounds import begin_round
from gnome_core.games.awakens.state import Opening, Playing
from tests.core.games.awakens.table import after, cards, events, menu, refused, road, spot, table


def test_a5_hands_are_open_and_the_order_of_the_deck_is_not():
    match = gnomes.new_match("awakens", seed=1)
    assert tuple(seat.hand for seat in match.view().seats) == match.state.hands
    assert e.ShuffleSeen(60) in match.events(0)
    assert not any(isinstance(event, e.DeckShuffled) for event in match.events(0))


def test_a5_the_discards_are_shuffled_when_the_deck_runs_out():
    state = table(deck=cards("out-1"), discards=cards("trap-2 wall-1 picnic"), starter=1)
    assert events(state, "end", 1, 1) == (
        e.CardsDrawn(1, cards("out-1")),
        e.DeckShuffled(cards("wall-1 picnic trap-2")),
        e.CardsDrawn(1, cards("wall-1 picnic")),
        e.TurnEnded(1),
    )
    assert (after(state, "end", 1, 1).deck, after(state, "end").discards) == (cards("trap-2"), ())


def test_a5_with_no_discards_the_seat_draws_short():
    assert after(table(deck=cards("out-1")), "end").hands[1] == cards("out-1")


@pytest.mark.parametrize(("last", "starter"), [(None, 1), (0, 1), (1, 3), (2, 3), (3, 1)])
def test_a10_most_colours_starts_and_a_tie_goes_round_from_the_last_starter(last, starter):
    hands = tuple(map(cards, ["out-1 clockwise-2", "out-1 picnic", "trap-2 trap-3", "wall-1 trap-2"]))
    assert begin_round(2, hands, last) == e.RoundBegan(2, starter, (1, 2, 1, 2))


def test_a10_each_seat_has_one_turn_and_cards_just_drawn_count_for_the_next_start():
    state = after(table(starter=1, other="out-1", deck=cards("out-1 out-2 trap-2 picnic wall-1")), "end")
    assert (state.active, state.round) == (0, 1)
    assert events(after(state, "keep"), "end")[-1] == e.RoundBegan(2, 0, (3, 2))


def test_a11_a_turn_opens_with_one_optional_swap_and_then_the_roll():
    state = table("picnic picnic out-1", phase=Opening(), deck=cards("trap-2 wall-1"))
    assert menu(state) == ["keep", "discard picnic", "discard out-1"]
    assert refused(state, "end") == refused(state, "picnic a0") == ("WRONG_PHASE", "A11")
    assert refused(state, "discard trap-2") == ("NOT_IN_HAND", "A11")
    rolled = e.ColoursRolled(1, gnomes.Roll(6, (4,), 0, None, "colours"), ("blue", "green"))
    assert events(state, "keep", 4) == (rolled,)
    assert events(state, "discard picnic", 4) == (
        e.CardDiscarded(1, *cards("picnic")),
        e.CardsDrawn(1, cards("trap-2")),
        rolled,
    )
    assert refused(after(state, "discard picnic"), "discard out-1") == ("WRONG_PHASE", "A11")


def test_a11_any_number_of_cards_are_played_and_the_hand_is_refilled_at_the_end():
    state = after(
        after(table("picnic trap-2 out-1", deck=cards("wall-1 wall-2 wall-3")), "picnic a0"), "trap-2 a1"
    )
    assert (state.hands[1], state.discards) == (cards("out-1"), cards("picnic trap-2"))
    assert after(state, "end").hands[1] == cards("out-1 wall-1 wall-2")


def test_a12_only_yellow_needs_no_roll():
    state = table("out-1 trap-2 wall-1", monsters="a0", phase=Playing(()))
    assert menu(state) == ["end", "play out-1 m1 1"]
    assert refused(state, "trap-2 b0") == refused(state, "wall-1 a0 a1") == ("COLOUR_NOT_ROLLED", "A12")
    assert refused(state, "out-2 m1 1") == ("NOT_IN_HAND", "A12")


def test_a13_an_animal_chases_a_monster_up_to_its_number():
    state = table("anticlockwise-2", monsters="b0")
    assert after(state, "anticlockwise-2 m1 2").board.monsters == (Monster(1, spot("b8")),)
    assert (
        refused(state, "anticlockwise-2 m1 3")
        == refused(state, "anticlockwise-2 m1 0")
        == ("WRONG_STEPS", "A13")
    )
    assert refused(state, "anticlockwise-2 m2 1") == ("NO_SUCH_MONSTER", "A13")


def test_a13_picnics_and_traps_act_on_a_chased_monster():
    state = table("out-3 out-2", monsters="a0 a1", picnics="b0", traps="b1")
    assert after(state, "out-3 m1 3").content == 1
    assert refused(after(state, "out-3 m2 3"), "out-2 m2 1") == ("MONSTER_TRAPPED", "A13")


def test_a13_the_first_step_must_be_open():
    state = table("out-2", monsters="d0 a1 c2", walls="a1-b1")
    assert refused(state, "out-2 m1 1") == refused(state, "out-2 m2 1") == ("CANNOT_MOVE", "A13")
    assert menu(state) == ["end", "play out-2 m3 1", "play out-2 m3 2"]


def test_a13_nobody_may_chase_a_monster_into_gnomoha():
    state = table("in-2", monsters="b0 b1", traps="a1")
    assert refused(state, "in-2 m1 2") == ("INTO_GNOMOHA", "A13")
    assert menu(state) == ["end", "play in-2 m1 1", "play in-2 m2 1", "play in-2 m2 2"]


@pytest.mark.parametrize(("card", "rule"), [("trap-3", "A14"), ("picnic", "A16")])
def test_a14_a16_traps_and_picnics_need_an_empty_spot(card, rule):
    state = table(card, monsters="a0", picnics="a1", traps="a2")
    assert {refused(state, f"{card} {taken}") for taken in ("a0", "a1", "a2", "d0")} == {("SPOT_TAKEN", rule)}
    assert refused(state, f"{card} gnomoha") == refused(state, f"{card} e0") == ("NO_SUCH_SPOT", rule)
    assert len(menu(state)) == 1 + 40 - 7


def test_a14_a15_a16_a_piece_gets_its_card_s_counter():
    board = after(after(after(table("trap-3 wall-2 picnic"), "trap-3 b7"), "wall-2 a9 a0"), "picnic c1").board
    assert (board.traps, board.walls, board.picnics) == (
        (Trap(spot("b7"), 3),),
        (Wall(road("a0 a9"), 2),),
        (Picnic(spot("c1"), 1),),
    )


def test_a15_a_wall_needs_a_road_without_one():
    state = table("wall-1", walls="a0-gnomoha")
    assert refused(state, "wall-1 gnomoha a0") == ("ROAD_WALLED", "A15")
    assert refused(state, "wall-1 a0 b1") == refused(state, "wall-1 d0 e0") == ("NO_SUCH_ROAD", "A15")
    assert len(menu(state)) == 1 + 79


NUMBERS = st.integers(-1, 10) | st.integers(-(2**70), 2**70)
SPOTS = st.builds(Spot, NUMBERS, NUMBERS)
CARDS = st.sampled_from(cards("in-3 trap-2 wall-1 picnic"))


@given(
    st.builds(Chase, CARDS, NUMBERS, NUMBERS)
    | st.builds(SetTrap, CARDS, SPOTS)
    | st.builds(LayPicnic, CARDS, SPOTS)
    | st.builds(RaiseWall, CARDS, st.builds(Road, SPOTS, SPOTS))
)
def test_any_typed_command_is_listed_or_refused(command):
    state = table("in-3 trap-2 wall-1 picnic", monsters="a0 b1 d2", walls="b1-a1")
    try:
        GAME.check(state, 1, command)
    except gnomes.Refusal:
        assert command not in GAME.choices(state)
    else:
        assert GAME.parse(GAME.notation(command)) in GAME.choices(state)


def test_a_typed_wall_may_name_its_ends_in_either_order():
    command = RaiseWall(*cards("wall-1"), Road(spot("b0"), spot("a0")))
    GAME.check(table("wall-1"), 1, command)
    assert GAME.decide(table("wall-1"), 1, command, None)[0].road == Road(spot("a0"), spot("b0"))
