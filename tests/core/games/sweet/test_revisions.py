"""What revision 2 changed and added, beside what revision 1 does in the same place."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.sweet import GAME, Allow, Block, BlockLimit
from gnome_core.games.sweet import events as e
from gnome_core.text.rulebook import rules_in
from tests.core.games.sweet.table import after, card, events, laying, menu, refused
from tests.release.stored import stored

WILD_GNOME = "lay wild-gnome light-bow-dagger forest-bow-dagger fire-bow-shield"
DOUBLE = "lay double l-b-d l-b-d l-b-d"


def facing_a_wild_gnome(**terms):
    return after(laying("l-b-d fo-b-d fi-b-s", "fo-s-d", **terms), WILD_GNOME)


def limited(limit, **fields):
    return laying(
        "l-b-d " * 6, "l-s-s l-s-s", "l-s-d", options=GAME.read_options({"max_blocks": limit}), **fields
    )


def test_s22_the_opposite_of_the_wild_card_blocks():
    state = facing_a_wild_gnome()
    assert menu(state) == ["pass", "block forest-sword-dagger"]
    assert events(state, "block forest-sword-dagger") == (e.CombinationBlocked(1, card("fo-s-d")),)


@pytest.mark.parametrize("terms", [{"rules": 1}, {"options": GAME.read_options({"wild_kind_counts": False})}])
def test_s22_revision_1_and_the_house_rule_ignore_the_wild_card(terms):
    state = facing_a_wild_gnome(**terms)
    assert menu(state) == ["pass"]
    assert refused(state, "block forest-sword-dagger") == ("DOES_NOT_BLOCK", "S22")


def test_s33_a_seat_that_has_used_its_blocks_can_only_pass():
    state = after(limited(1), DOUBLE, "block l-s-s", "keep nothing", DOUBLE)
    assert [seat.blocks_left for seat in GAME.view(state, None).seats] == [1, 0, 1]
    assert (menu(state), refused(state, "block l-s-s")) == (["pass"], ("NO_BLOCKS_LEFT", "S33"))
    assert menu(after(state, "pass")) == ["pass", "block light-sword-dagger"]
    assert "0 blocks" in GAME.render(GAME.view(state, 1), "abc", False)


def test_s33_a_new_deal_gives_the_blocks_back():
    state = after(limited(2, pile=""), DOUBLE, "block l-s-s", "keep nothing")
    assert (state.blocks_left, after(state, "end").blocks_left) == ((2, 1, 2), (2, 2, 2))


@pytest.mark.parametrize(("seats", "left"), [(3, 5), (4, None)])
def test_s33_each_size_of_table_has_its_own_limit(seats, left):
    match = gnomes.new_match("sweet", seats, options={"max_blocks": {"three_seats": 5}})
    assert match.header.options.max_blocks == BlockLimit(5, None)
    assert [seat.blocks_left for seat in match.view().seats] == [left] * seats


@pytest.mark.parametrize(("scores", "answer"), [((0, 0, 0), Block), ((0, 0, 20), Allow)])
def test_greedy_saves_a_limited_block_for_the_leader(scores, answer):
    state = replace(after(limited(1), DOUBLE), scores=(scores,), deal=2)
    assert type(GAME.greedy(GAME.view(state, 1), GAME.choices(state), gnomes.QuickChance(1))) is answer


@pytest.mark.parametrize(
    ("rules", "options", "words"),
    [
        (1, {"max_blocks": 2}, "max_blocks: it needs rules revision 2"),
        (1, {"wild_kind_counts": True}, "wild_kind_counts: it needs rules revision 2"),
        (2, {"max_blocks": 81}, "max_blocks: must be at most 80"),
        (2, {"max_blocks": {"four": 1}}, "max_blocks.four: no such key"),
    ],
)
def test_a_new_option_is_refused_out_of_bounds_or_under_revision_1(rules, options, words):
    with pytest.raises(gnomes.Refusal, match=words):
        gnomes.new_match("sweet", options=options, rules=rules)


def test_each_revision_quotes_its_own_rules():
    old, new = ({rule.id: rule for rule in rules_in(gnomes.find_game("sweet", n).rulebook)} for n in (1, 2))
    assert {id for id in new if old.get(id) != new[id]} == {"S22", "S28", "S33"}
    assert ("S33" in old, old["S22"].mark, "plays no part" in old["S22"].text) == (False, "P/R", True)


def test_a_stored_log_of_revision_2_is_played_again_byte_for_byte():
    """It has a block by the opposite of a wild card, a seat with no block left, and ends on the last draw."""
    log = stored("revision-2-sweet/limited.jsonl")
    match = gnomes.new_match("sweet", 4, seed="revision-2/1", rules=2, options={"deals": 1, "max_blocks": 4})
    for entry in gnomes.load(log).entries(after=4):
        match = match.submit(entry.by, entry.command)
    assert match.export() == log
