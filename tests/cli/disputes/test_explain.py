"""`gnomes explain`, and the tracing and counting behind it."""

import hmac
from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_core.audit.descriptions import rolls_in
from gnome_core.audit.dice_statistics import DiceCounter, chi_squared_tail
from gnome_core.audit.explanation import Shuffle, TracedDice, explain
from gnome_core.chance import SeededDice
from gnome_core.engine.position import first_position
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST
from gnome_core.log.signatures import verifies
from tests.core.audit.hosts import START, Forgery, Hosted, eventful, holder, is_move, places
from tests.play import finished

MATCH = eventful("sweet")


def explained(match):
    befores = [first_position(match.position.terms), *(step.position for step in match.steps)]
    return [explain(before, step.entry) for before, step in zip(befores, match.steps, strict=False)]


def word_by_hand(key, draw):
    block = hmac.digest(key, f"{draw.label}/{draw.block}".encode(), "sha256")
    return int.from_bytes(block[4 * draw.index :][:4])


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_every_draw_can_be_worked_out_by_hand_and_every_logged_die_is_among_them(game):
    checked = 0
    for entry in explained(Hosted(game, clock=None, keyed=()).moves(80)):
        draws = [
            draw for each in entry.chance for draw in (each.draws if isinstance(each, Shuffle) else [each])
        ]
        for draw in draws:
            word = word_by_hand(bytes.fromhex(entry.chance_key), draw)
            assert (draw.word, draw.value) == (word, word % draw.n)
        logged = Counter(
            (roll.sides, face) for each in entry.events for roll in each.rolls for face in roll.faces
        )
        assert logged == Counter((draw.n, draw.value + 1) for draw in draws if draw.use == "die")
        assert {rule.id for rule in entry.rules} >= {id for each in entry.events for id in each.rules}
        checked += len(draws)
    assert checked > 20


def test_a_word_that_would_bias_a_draw_is_skipped():
    key, trace, large = bytes(32), [], 3_000_000_000
    plain, traced = SeededDice(key, "large"), TracedDice(key, "large", trace)
    assert [traced.below(large) for _ in range(20)] == [plain.below(large) for _ in range(20)]
    assert 8 * trace[-1].block + trace[-1].index > 20
    assert all(draw.word == word_by_hand(key, draw) < large for draw in trace)


def test_a_shuffle_is_followed_to_the_cards_dealt(run):
    (shuffle,), dealt = explained(MATCH)[2].chance, MATCH.steps[2].entry.events[1]
    assert (shuffle.label, shuffle.order[15:]) == ("deal/1", (dealt.upturned, *dealt.pile))
    first, words = shuffle.draws[0], run("explain", MATCH.log, "--at", 3).words
    assert (
        f"label deal/1 word 0.0 = {first.word}, mod 80 = {first.value}: places 79 and {first.value} swap"
        in words
    )
    assert "S3 (printed) A deal begins with a shuffle" in words


def test_the_signature_shown_can_be_checked_with_other_tools():
    signed = [each for each in explained(MATCH) if each.signature]
    assert {each.by for each in signed} == {0}
    assert signed[-1].command == "resign"
    for each in signed:
        assert verifies(MATCH.keys[0].public_key, each.signature.message.encode(), each.signature.signature)


def test_timing_leaves_out_a_pause(run):
    match = (
        Hosted("sweet").do(HOST, lifecycle.Pause(""), after=4000).do(HOST, lifecycle.Resume(""), after=90_000)
    )
    match.move(after=8000)
    assert run("explain", match.log, "--at", 6, "--json").json["timing"] == {
        "seat": 0,
        "used_ms": 12_000,
        "grace_ms": 2000,
        "bank_before_ms": 60_000,
        "bank_after_ms": 51_000,
        "deadline": START + 1500 + 90_000 + 62_000,
    }
    assert "had run for 12 s: in time, with 50 s to spare." in run("explain", match.log, "--at", 6).words
    assert "0.001 s too long" in run("explain", match.time_out().log, "--at", 7).words


def test_a_time_past_any_calendar_is_still_shown(run):
    log = Hosted("sweet", clock=None).do(HOST, lifecycle.Abort(""), after=2**52).log
    assert f"{START + 1500 + 2**52} ms after 1970" in run("explain", log, "--at", 4).out


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_each_kind_of_entry_can_be_explained(game, run):
    match = eventful(game)
    for entry in {type(step.entry.command): step.entry for step in match.steps}.values():
        ran = run("explain", match.log, "--at", entry.seq)
        assert (ran.code, ran.err) == (0, "")
        assert ran.out.startswith(f"Entry {entry.seq}: ")


def test_a_rigged_roll_is_explained_as_it_should_have_been(run):
    forgery = Forgery(eventful("awakens").log)
    path, faces = next((path, value) for path, value in places(forgery.records) if path[-1] == "faces")
    true, roll = faces[0], holder(forgery.records, path)
    faces[0] = true % roll["sides"] + 1
    ran = run("explain", forgery.sealed(), "--at", path[0])
    assert ran.code == 1
    assert "What should have happened" in ran.out
    assert f"the d{roll['sides']} shows {true}" in ran.out
    assert "A roll is not the one that the seed gives" in ran.err


def test_an_illegal_move_is_explained_by_the_rule_that_it_breaks(run):
    forgery, seq = Forgery(MATCH.log), MATCH.first(is_move)
    forgery[seq + 1]["command"] = forgery[seq]["command"]
    ran = run("explain", forgery.sealed(), "--at", seq + 1)
    assert (ran.code, ran.out.splitlines()[:2]) == (
        1,
        ["Entry 5 breaks this rule:", "  S4 (printed, ruling)"],
    )
    assert "sound only up to entry 4" in run("explain", forgery.sealed(), "--at", 9).out


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_the_summary_counts_every_die_in_the_log(game, run):
    match = finished(game)
    rolls = [roll for entry in match.entries() for roll in rolls_in(entry.events)]
    summary = run("explain", match.export(), "--json").json
    counts = {
        (int(sides), face): count
        for sides, distribution in summary["dice"].items()
        for face, count in enumerate(distribution["found"], 1)
    }
    assert +Counter(counts) == Counter((roll.sides, face) for roll in rolls for face in roll.faces)
    assert sum(each["rolled"] for each in summary["tests"]) == sum(
        len(r.faces) for r in rolls if r.needed is not None
    )
    for distribution in filter(None, [*summary["dice"].values(), summary["draws"]]):
        assert sum(distribution["expected"]) == pytest.approx(sum(distribution["found"]))
    assert "creator chose the seed" in run("explain", match.export()).words


def test_the_summary_says_who_could_have_influenced_the_match(run):
    words = run("explain", MATCH.log).words
    assert "Ada, Bo and Cy added entropy" in words
    assert 'The host gave "timeout" in entry 17.' in words
    assert "could have picked a seed to suit" in run("explain", gnomes.new_match("sweet").save()).words


def test_dice_with_a_number_to_reach_are_compared_with_their_odds():
    counter = DiceCounter()
    counter.add_roll(0, gnomes.Roll(6, (6, 5, 4), -1, 4, "shot"))
    counter.add_roll(0, gnomes.Roll(6, (1,), 5, 2, "shot"))
    counter.add_roll(0, gnomes.Roll(6, (6,), -2, 6, "shot"))
    counter.add_roll(0, gnomes.Roll(6, (6,), 0, None, "drift"))
    (tests,) = counter.statistics().tests
    assert (tests.rolled, tests.reached, tests.expected) == (5, 3, 3 * 2 / 6 + 1 + 0)


@pytest.mark.parametrize(
    ("statistic", "degrees", "tail"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (7.815, 3, 0.05), (20.515, 5, 0.001), (18.307, 10, 0.05), (0, 5, 1)],
)
def test_chi_squared_agrees_with_the_printed_tables(statistic, degrees, tail):
    assert chi_squared_tail(statistic, degrees) == pytest.approx(tail, rel=0.001)
