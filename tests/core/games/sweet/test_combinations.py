from collections import Counter
from itertools import combinations_with_replacement

import pytest

from gnome_core.games.sweet import GAME, Card, Element, Options, Points
from gnome_core.games.sweet import events as e
from gnome_core.games.sweet.combinations import declarations
from tests.core.games.sweet.table import after, card, cards, combination, events, laying, menu, refused

EVERY_CARD = " ".join(Card)


def declarable(text):
    return [choice.split()[1] for choice in menu(laying(text))[1:]]


def laid(declaration, text, *other_hands, **fields):
    return after(laying(text, *other_hands, **fields), f"lay {declaration} {text}")


def blocked_by(declaration, text):
    """Returns the cards with which seat 1, whose jokers are sea, can block."""
    return {choice.card for choice in GAME.choices(laid(declaration, text, EVERY_CARD))[1:]}


def all_of(*traits):
    return {card for card in Card if card.element in traits or card.kind in traits}


def test_the_rulebooks_count_of_combinations():
    allowed = [declarations(three, Element.FIRE) for three in combinations_with_replacement(Card, 3)]
    assert (len(allowed), sum(map(bool, allowed))) == (816, 324)
    assert Counter(each for types in allowed for each in types) == {
        "joker": 20,
        "double": 12,
        "element": 48,
        "gnome": 64,
        "wild-element": 120,
        "wild-gnome": 108,
    }


def test_s14_three_jokers_are_always_a_joker_combination():
    assert declarable("fi-b-d fi-b-d fi-b-d") == declarable("fi-b-d fi-b-d fi-s-s") == ["joker"]
    assert refused(laying("l-b-d l-b-d l-b-d"), "lay joker l-b-d l-b-d l-b-d") == ("NOT_A_COMBINATION", "S14")


def test_s15_three_equal_cards_are_always_a_double():
    assert declarable("se-b-d se-b-d se-b-d") == ["double"]


def test_s16_three_of_one_element_are_an_element_combination():
    assert declarable("se-b-d se-b-d se-s-s") == ["element"]


def test_s17_three_of_one_kind_and_a_joker_among_them_is_not_wild():
    assert declarable("l-b-d fi-b-d se-b-d") == ["gnome"]
    assert blocked_by("gnome", "l-b-d fi-b-d se-b-d") == all_of("sword-shield")


def test_s18_two_of_another_element_and_a_joker_are_a_wild_element():
    assert declarable("se-b-d se-b-s fi-s-s") == ["wild-element"]
    assert declarable("se-b-d se-b-d fi-b-d") == ["gnome", "wild-element"]
    assert declarable("se-b-d fi-b-s fi-s-s") == []


def test_s19_two_of_one_kind_and_a_joker_of_another_are_a_wild_gnome():
    assert declarable("se-b-d fi-b-d fi-s-s") == declarable("se-b-d l-b-d fi-s-s") == ["wild-gnome"]
    assert declarable("fi-b-d fi-b-d se-s-s") == []


@pytest.mark.parametrize(
    ("declaration", "text", "points"),
    [
        ("joker", "fi-b-d fi-b-s fi-s-s", 3),
        ("double", "se-b-d se-b-d se-b-d", 5),
        ("element", "se-b-d se-b-s se-s-s", 2),
        ("gnome", "l-b-d se-b-d fo-b-d", 2),
        ("wild-element", "se-b-d se-b-s fi-s-s", 1),
        ("wild-gnome", "se-b-d l-b-d fi-s-s", 1),
    ],
)
def test_s20_points_are_an_option_and_cards_in_hand_count_nothing(declaration, text, points):
    owners_own = Options(points=Points(**{declaration.replace("-", "_"): 40}))
    for options, score in ((Options(), points), (owners_own, 40)):
        state = after(laid(declaration, text, "l-s-s", pile="", options=options), "pass", "pass")
        assert events(state, "end")[1] == e.DealEnded(1, None, (score, 0, 0))


def test_s21_every_other_seat_is_asked_in_order_even_with_an_empty_hand():
    state, asked = (
        after(laying("", "", "se-b-d se-b-d se-b-d", seats=4, active=2), "lay double " + "se-b-d " * 3),
        [],
    )
    while GAME.prompt(state).kind == "block":
        asked.append(GAME.prompt(state).seat)
        state = after(state, "pass")
    assert asked == [3, 0, 1]


def test_s21_the_first_block_ends_the_asking_and_cannot_be_answered():
    state = after(laid("double", "se-b-d se-b-d se-b-d", "se-s-s", "se-s-s"), "block se-s-s")
    assert (GAME.prompt(state).seat, menu(state)) == (0, ["keep nothing", "keep sea-bow-dagger"])


def test_s22_a_gnome_combination_is_blocked_by_the_opposite_kind():
    state = laid("gnome", "se-b-d fi-b-d l-b-d", "se-s-s se-s-d")
    assert events(state, "block se-s-s") == (e.CombinationBlocked(1, card("se-s-s")),)
    assert refused(state, "block se-s-d") == ("DOES_NOT_BLOCK", "S22")
    assert refused(state, "block l-s-s") == ("NOT_IN_HAND", "S21")


def test_s22_the_wild_cards_own_kind_counts_but_not_its_element():
    assert blocked_by("wild-gnome", "l-b-d fo-b-d fi-b-s") == all_of("sword-shield", "sword-dagger", "sea")


def test_s23_an_element_combination_is_blocked_by_its_element():
    assert blocked_by("element", "l-b-d l-b-d l-s-s") == all_of("light")
    assert blocked_by("double", "l-b-d l-b-d l-b-d") == all_of("light", "sword-shield")


def test_s24_a_combination_with_a_joker_is_blocked_by_the_blockers_joker():
    assert blocked_by("wild-element", "l-b-d l-b-d fi-b-d") == all_of("light", "sea")
    assert blocked_by("joker", "fi-b-d fi-b-d fi-b-d") == all_of("sea")


def test_s25_the_blocked_seat_keeps_one_card_or_none_and_plays_on():
    state = after(laid("gnome", "fo-b-d se-b-d l-b-d", "se-s-s"), "block se-s-s")
    kept = after(state, "keep se-b-d")
    assert (kept.hands, kept.discards) == ((cards("se-b-d"), (), ()), cards("fo-s-d l-b-d fo-b-d se-s-s"))
    assert (GAME.prompt(kept).seat, GAME.prompt(kept).kind) == (0, "lay")
    assert after(state, "keep nothing").discards == cards("fo-s-d l-b-d se-b-d fo-b-d se-s-s")
    assert refused(state, "keep se-s-s") == ("NOT_IN_COMBINATION", "S25")


def test_s26_an_unblocked_combination_stays_until_the_deal_ends():
    double = combination("double", "se-b-d se-b-d se-b-d")
    state = after(laid("double", "se-b-d se-b-d se-b-d", pile="l-b-d", rules=1), "pass")
    assert events(state, "pass") == (e.CombinationAllowed(2), e.CombinationStood(0, double, 5))
    assert after(state, "pass", "end", "draw").laid == ((double,), (), ())
    assert after(state, "pass", "end", "draw", "end").laid == ((), (), ())
