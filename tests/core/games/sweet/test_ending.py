import pytest

import gnome_core as gnomes
from gnome_core.games.sweet import GAME, Options
from gnome_core.games.sweet import events as e
from gnome_core.games.sweet.state import Finished
from tests.core.games.sweet.table import after, cards, combination, events, laying, table
from tests.play import Loaded, play_on

JOKER = combination("joker", "fi-b-d fi-b-s fi-s-s")
DOUBLE = combination("double", "l-b-d l-b-d l-b-d")
GNOME = combination("gnome", "l-b-d se-b-d fo-b-d")
ELEMENT = combination("element", "l-b-d l-b-d l-s-s")
WILD_GNOME = combination("wild-gnome", "l-b-d se-b-d fi-s-s")
WILD_ELEMENT = combination("wild-element", "l-b-d l-b-s fi-s-s")


def outcome(*scores, teams=False, withdrawn=()):
    options = Options(teams=teams)
    return GAME.outcome(
        table(seats=len(scores[0]), phase=Finished(), scores=scores, options=options, withdrawn=withdrawn)
    )


def test_s5_the_lowest_score_of_the_last_deal_starts_the_next():
    state = laying(pile="", deal=2, scores=((0, 50, 0),), laid=((DOUBLE,), (), (GNOME,)))
    assert after(state, "end").active == 1


@pytest.mark.parametrize(("lot", "starter"), [(0, 0), (1, 2)])
def test_s5_a_tie_for_the_lowest_is_drawn_by_lot(lot, starter):
    assert after(laying(pile="", laid=((), (GNOME,), ())), "end", chance=Loaded(lot)).active == starter


@pytest.mark.parametrize(
    ("standing", "score"),
    [
        ((GNOME, ELEMENT, JOKER), 13),
        ((WILD_GNOME, WILD_ELEMENT, JOKER), 11),
        ((DOUBLE, DOUBLE, JOKER), 19),
        ((DOUBLE, GNOME, JOKER), 16),
        ((DOUBLE, JOKER, JOKER), None),
        ((GNOME, GNOME, WILD_GNOME), None),
        ((GNOME, ELEMENT), None),
    ],
)
def test_s27_four_combinations_with_a_gnome_and_another_element_close_at_once(standing, score):
    text = " ".join(JOKER.cards)
    last_pass = events(after(laying(text, laid=(standing, (), ())), f"lay joker {text}", "pass"), "pass")
    assert last_pass[2:3] == ((e.DealEnded(1, 0, (score, 0, 0)),) if score else ())


def test_s28_the_deal_ends_as_the_last_card_is_drawn():
    happened = events(table("l-b-d", pile="l-b-d l-b-d"), "draw")
    assert happened[:2] == (e.CardsDrawn(0, cards("l-b-d l-b-d")), e.DealEnded(1, None, (0, 0, 0)))


@pytest.mark.parametrize("terms", [{"rules": 1}, {"options": Options(last_draw_ends_at_once=False)}])
def test_s28_revision_1_and_the_house_rule_play_the_last_turn_out(terms):
    state = table("l-b-d", pile="l-b-d l-b-d", **terms)
    state = after(state, "draw", "lay double l-b-d l-b-d l-b-d", "pass", "pass")
    assert events(state, "end")[:2] == (e.TurnEnded(0), e.DealEnded(1, None, (5, 0, 0)))


def test_s28_the_option_ends_the_deal_at_the_draw():
    state = table("l-b-d " * 7, pile="l-b-d l-b-s", options=Options(deals=1, last_draw_ends_at_once=True))
    assert events(state, "draw") == (e.CardsDrawn(0, cards("l-b-d l-b-s")), e.DealEnded(1, None, (0, 0, 0)))


def test_s29_the_highest_total_wins_and_a_tie_is_shared():
    assert outcome((9, 0, 1), (0, 5, 1), (0, 4, 1)) == gnomes.Outcome(
        (1, 1, 3), (9, 9, 3), (0, 1), "deals_played"
    )
    played = play_on(gnomes.new_match("sweet", seed="three deals"), "passive")
    assert [event.deal for event in played.events() if isinstance(event, e.DealEnded)] == [1, 2, 3]


def test_s30_partners_add_their_totals():
    assert outcome((9, 5, 0, 5), teams=True) == gnomes.Outcome(
        (3, 1, 3, 1), (9, 10, 9, 10), (1, 3), "deals_played"
    )
    with pytest.raises(gnomes.Refusal, match=r"teams: teams need 4 seats, not 3. \(S30\)"):
        gnomes.new_match("sweet", 3, options={"teams": True})


def test_s31_each_prompt_has_a_default():
    match, defaults = gnomes.new_match("sweet", seed="defaults"), set()
    while prompt := match.prompt:
        defaults.add((prompt.kind, GAME.notation(prompt.default)))
        if prompt.kind == "pick":
            assert prompt.default == match.choices[0]
        match = match.submit(prompt.seat, match.suggest("random"))
    assert {pair for pair in defaults if pair[0] != "pick"} == {
        ("open", "draw"),
        ("lay", "end"),
        ("block", "pass"),
        ("keep", "keep nothing"),
    }


def test_s31_a_seat_that_resigns_ranks_last_and_its_team_loses():
    assert outcome((9, 1, 5, 0), withdrawn=(0, 2)).ranks == (3, 1, 3, 2)
    assert outcome((9, 0, 9, 0), teams=True, withdrawn=(2,)).winners == (1, 3)


def test_s32_when_every_side_has_conceded_nobody_wins():
    for ended in (
        outcome((3, 2, 1), withdrawn=(0, 1, 2)),
        outcome((3, 2, 1, 0), teams=True, withdrawn=(0, 1)),
    ):
        assert (set(ended.ranks), ended.winners) == ({1}, ())
