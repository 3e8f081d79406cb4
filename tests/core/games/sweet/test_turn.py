from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_core.games.sweet import GAME, Card, Element, Options
from gnome_core.games.sweet import events as e
from gnome_core.games.sweet.cards import DECK, OPPOSITE, Kind, in_order
from tests.core.games.sweet.table import after, cards, events, laying, menu, refused, table
from tests.play import Loaded

SEVEN = "l-b-d l-b-s fi-b-d fi-b-s se-b-d se-b-s fo-b-d"


def test_s1_there_are_five_copies_of_sixteen_cards():
    assert Counter((card.element, card.kind) for card in DECK) == {(a, b): 5 for a in Element for b in Kind}
    assert [(card.element, card.kind) for card in Card] == [(a, b) for a in Element for b in Kind]


def test_s2_opposite_kinds_share_no_item():
    assert {
        (a, b) for a in Kind for b in Kind if not set(a.split("-")) & set(b.split("-"))
    } == OPPOSITE.items()


@pytest.mark.parametrize("seats", [3, 4])
def test_s3_five_cards_each_and_one_turned_up(seats):
    shuffled = gnomes.QuickChance(7).shuffle(DECK)
    hands = tuple(in_order(shuffled[5 * seat :][:5]) for seat in range(seats))
    assert GAME.start(GAME.initial(Options(), seats), gnomes.QuickChance(7)) == (
        e.Dealt(1, 0, hands, shuffled[5 * seats], shuffled[5 * seats + 1 :]),
    )


def test_s4_each_seat_from_the_starter_picks_a_free_element():
    state = after(gnomes.new_match("sweet", options={"first_seat": 2}).state, "pick sea")
    assert GAME.prompt(state).seat == 0
    assert menu(state) == ["pick light", "pick fire", "pick forest"]
    assert refused(state, "pick sea") == ("ELEMENT_TAKEN", "S4")
    state = after(state, "pick fire", "pick light")
    assert state.jokers == ("fire", "light", "sea")
    assert (GAME.prompt(state).seat, GAME.prompt(state).kind) == (2, "open")


def test_s4_picks_are_made_anew_each_deal():
    assert after(laying(pile=""), "end").jokers == (None, None, None)


def test_s6_a_view_has_the_own_hand_and_only_the_size_of_the_rest():
    state = table("fi-b-d", "se-b-d se-s-s", discards="fo-b-d fo-b-s")
    view = GAME.view(state, 1)
    assert (view.hand, view.discards, view.pile_size) == (cards("se-b-d se-s-s"), cards("fo-b-d fo-b-s"), 4)
    assert [seat.hand_size for seat in view.seats] == [1, 2, 0]
    assert "fire-bow" not in repr(view)
    assert "light-" not in repr(view)
    assert GAME.view(state, None).hand == ()


def test_s7_a_turn_has_exactly_one_opening():
    assert refused(table(), "end") == ("WRONG_PHASE", "S7")
    assert refused(after(table(), "draw"), "draw") == ("WRONG_PHASE", "S13")


def test_s8_a_draw_takes_the_top_two_or_the_last_one():
    assert events(table(), "draw") == (e.CardsDrawn(0, cards("l-b-d l-b-s")),)
    assert events(table(pile="se-s-s"), "draw")[:1] == (e.CardsDrawn(0, cards("se-s-s")),)


def test_s9_the_top_discard_costs_two_cards_in_the_chosen_order():
    state = after(table("l-b-d se-b-d fi-s-s", discards="fo-b-d fo-s-d"), "take one se-b-d l-b-d")
    assert (state.hands[0], state.discards) == (cards("fi-s-s fo-s-d"), cards("fo-b-d se-b-d l-b-d"))


def test_s9_the_cards_must_have_been_in_the_hand_beforehand():
    assert refused(table("l-b-d"), "take one l-b-d fo-s-d") == ("NOT_IN_HAND", "S9")
    assert refused(table("l-b-d se-b-d"), "take one l-b-d l-b-d") == ("NOT_IN_HAND", "S9")
    assert refused(table("l-b-d l-b-d", discards=""), "take one l-b-d l-b-d") == ("TOO_FEW_DISCARDS", "S9")
    assert menu(table("l-b-d")) == ["draw"]


def test_s10_the_top_four_discards_cost_two_jokers():
    state = table("fi-b-d fi-s-s l-b-d", discards="fo-b-d se-b-d se-b-s se-s-s se-s-d")
    taken = after(state, "take four fi-s-s fi-b-d")
    assert taken.hands[0] == cards("l-b-d se-b-d se-b-s se-s-s se-s-d")
    assert taken.discards == cards("fo-b-d fi-s-s fi-b-d")
    assert refused(state, "take four fi-s-s l-b-d") == ("NOT_A_JOKER", "S10")
    short = table("fi-b-d fi-s-s", discards="se-b-d se-b-s se-s-s")
    assert refused(short, "take four fi-s-s fi-b-d") == ("TOO_FEW_DISCARDS", "S10")


def test_s11_after_too_many_turns_without_a_draw_one_is_forced():
    take = "take one l-b-d l-b-d"
    stalled = after(table(*["l-b-d l-b-d"] * 3, stalled=5), take, "end")
    assert menu(stalled) == ["draw"]
    assert refused(stalled, take) == ("MUST_DRAW", "S11")
    assert after(stalled, "draw", "end", take).stalled == 1
    assert after(laying(pile="", stalled=4), "end").stalled == 0


def test_s12_the_excess_goes_at_random_to_the_seat_with_the_fewest_cards():
    state = table(SEVEN, "l-b-d l-b-d", "l-b-d", pile="fo-s-s fo-s-d l-b-d")
    given = events(state, "draw", Loaded(8, 2))[1:]
    assert given == (e.ExcessGiven(0, 2, cards("fo-s-d fi-b-d")),)
    seen = [GAME.show(given[0], viewer).cards for viewer in (0, 1, 2, None)]
    assert seen == [given[0].cards, (), given[0].cards, ()]


def test_s12_on_a_tie_the_excess_is_discarded_in_the_order_picked():
    state = after(table(SEVEN, pile="fo-s-s fo-s-d l-b-d"), "draw", chance=Loaded(8, 2))
    assert (len(state.hands[0]), state.discards) == (7, cards("fo-s-d fo-s-d fi-b-d"))


def test_s12_a_receiver_holds_more_than_seven_until_its_own_check():
    state = after(table(SEVEN, SEVEN, f"{SEVEN} l-s-s", pile=SEVEN), "draw", "end")
    assert [len(hand) for hand in state.hands] == [7, 9, 8]
    assert [len(hand) for hand in after(state, "draw").hands] == [11, 7, 8]


def test_s13_any_number_of_combinations_and_no_refill():
    state = laying("l-b-d l-b-d l-b-d se-s-s se-s-s se-s-s")
    state = after(state, "lay double l-b-d l-b-d l-b-d", "pass", "pass")
    state = after(state, "lay double se-s-s se-s-s se-s-s", "pass", "pass")
    assert events(state, "end") == (e.TurnEnded(0),)
    assert (after(state, "end").hands[0], GAME.prompt(after(state, "end")).seat) == ((), 1)
