"""Tests of previews and of the notation."""

import pytest

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Advance, FigureOrder, Orders, events
from tests.core.games.wars.table import after, at, down, events_of, last_card, preview, table
from tests.play import play_on


def test_each_figure_is_measured_and_every_refusal_is_given():
    state = table(
        "regular 10,10 20,10 30,10", "regular 10,24 20,20", "fence 0,12 12,12", "wall 25,14.5 25,16"
    )
    found = preview(state, "orders 0 to 10,15 then fire 3; 1 to 20,17; 2 fire 0; 7 to 1,1")
    first, second, third = found.figures
    assert (first.cost, first.allowance, first.left, first.contacts) == (700, 600, -100, ())
    assert (second.left, second.contacts) == (500, (4,))
    target = first.targets[0]
    assert (target.figure, target.range, target.cover, target.needed) == (3, 800, "open", 3)
    assert (target.odds.exact, target.odds.per_million) == ("2/3", 666_667)
    assert [each.refusal and each.refusal.code for each in third.targets] == [
        "BAD_TARGET",
        "OUT_OF_SIGHT",
        None,
    ]
    assert [(each.rule, each.figure) for each in found.refusals] == [("W39", None), ("W9", 0), ("W43", 2)]


def test_any_unit_can_be_previewed_by_anyone():
    state = table("regular 10,10", "bear-rider 10,24")
    assert [preview(state, "hold", seat).on_turn for seat in (0, 1, None)] == [True, False, False]
    for text in ("unit 1: charge 0", "orders 1 to 10,20"):
        found = preview(state, text, 1)
        assert (found.unit, found.on_turn, found.refusals) == (1, False, ())
    assert preview(state, "unit 1: charge 0").figures[0].contacts == (0,)
    assert [each.exact for each in preview(state, "unit 1: declare move").odds] == ["5/6", "1/6", "0", "0"]
    assert preview(state, "unit 1: charge 9").refusals[0].code == "NO_SUCH_UNIT"


def test_guns_bouts_and_treatments_have_odds():
    gun = table("artilleryman 10,8.3; gun 10,10", "regular 10,20 50,10")
    assert preview(gun, "canister 1 1").odds[0].exact == "8053/839808"
    assert preview(gun, "shell 50,11").gun.threatened == (2,)
    melee = after(table("regular-officer 10,10 11,10", "regular 10,16 11,16"), "assault 1")
    half = preview(melee, "pair 0 v 2")
    assert ([each.exact for each in half.bouts[0].odds], half.refusals[0].rule) == (
        ["9/16", "1/8", "5/16"],
        "W19",
    )
    rounds = preview(after(last_card(down(table("medic 10,10; regular 10,15"), 1)), "hold"), "treat 1")
    assert (rounds.figures[0].left, rounds.odds[0].exact) == (1500 - 352, "1/2")


def test_a_unit_order_does_what_its_preview_says():
    state = table("regular 10,10 12,10", "regular 10,30", "wall 8,13 14,13")
    exact = GAME.notation(preview(state, "advance to 11,20 and fire at unit 1").orders)
    assert events_of(events.UnitMoved, state, exact)
    assert after(state, exact) == after(state, "advance to 11,20 and fire at unit 1")


def test_every_choice_expands_into_legal_exact_orders():
    last, expanded = play_on(gnomes.new_match("wars", seed="preview", options={"turns": 3})), 0
    for match in map(last.at, range(2, last.seq, 2)):
        for command in match.choices:
            found = match.preview(match.prompt.seat, command)
            assert (found.on_turn, found.refusals) == (True, ())
            if found.orders:
                assert GAME.parse(GAME.notation(found.orders)) == found.orders
                expanded += 1
    assert expanded > 50


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("ORDERS 3 to (1.5, 2in) fire at 7;", Orders((FigureOrder(3, (at(1.5, 2),), 7, True),))),
        ("orders 3 fire 7 then to 1,2;gun to 3,4", Orders((FigureOrder(3, (at(1, 2),), 7),), (at(3, 4),))),
        ("orders 3 then", Orders((FigureOrder(3, late=True),))),
        ("unit 2 advance 4 5 fire 1", Advance(at(4, 5), fire_at=1, unit=2)),
    ],
)
def test_notation_is_forgiving(text, command):
    assert GAME.parse(text) == GAME.parse(GAME.notation(command)) == command


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("advanse to 1,2", 'Did you mean "advance"'),
        ("orders 3 to 1", "has no Y"),
        ("orders 3 to 1.234,5", "at most two decimals"),
        ("orders 3 4", "Write this command as"),
        ("3 to 1,2", "as: orders FIGURE"),
        ("orders 3 to 1,2, 4 to 2,2", "as: orders FIGURE"),
        ("orders 3 to 1,2 fire 7 to 2,2", "as: orders FIGURE"),
        ("move to 1,2", "as: advance to"),
        ("canister unit 1", "with N crew"),
        ("unit 1: done", "not an order for a unit"),
        ("", "empty"),
    ],
)
def test_bad_notation_is_explained(text, message):
    with pytest.raises(gnomes.Refusal, match=message):
        GAME.parse(text)


def test_an_advance_needs_one_goal():
    for command in (Advance(), Advance(at(1, 1), 0)):
        with pytest.raises(gnomes.Refusal, match="needs one of"):
            GAME.check(table("regular 5,5"), 0, command)
