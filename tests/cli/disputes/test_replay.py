"""`gnomes replay`."""

import json

import pytest

import gnome_core as gnomes
from gnome_core.log.canonical import canon
from tests.core.audit.hosts import Forgery, eventful, is_move

MATCH = eventful("sweet")


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_each_moment_is_what_each_seat_saw_and_could_have_played(game, run):
    hosted = eventful(game)
    whole = gnomes.load(hosted.log)
    for seq in (0, 1, 4, 9, whole.seq):
        then = whole.at(seq)
        for seat in (None, 0, 1):
            flags = [] if seat is None else ["--seat", seat]
            shown = run("replay", hosted.log, "--at", seq, "--json", *flags).json
            prompted = then.prompt is not None and then.prompt.seat == seat
            assert (shown["seq"], shown["status"], shown["fault"]) == (seq, then.status, None)
            assert shown["view"] == json.loads(canon(then.view(seat)))
            assert tuple(line["text"] for line in shown["narration"]) == then.narrate(seat)
            assert shown["choices"] == [whole.game.notation(each) for each in then.choices if prompted]


def test_the_narration_is_numbered_and_the_move_that_was_played_is_named(run):
    ran = run("replay", MATCH.log, "--at", 3, "--seat", 0)
    assert ran.out.startswith(
        "1  Ada joins in seat 0.\n2  Bo joins in seat 1.\n3  Cy joins in seat 2.\n   Deal 1"
    )
    played = MATCH.game.notation(MATCH.steps[3].entry.command)
    assert ran.words.endswith(f"pick light (the default) pick fire pick sea pick forest It played: {played}")


def test_a_seat_is_shown_no_other_seats_card(run):
    hands = gnomes.load(MATCH.log).at(3).state.hands
    upturned = MATCH.steps[2].entry.events[1].upturned
    secret = set(hands[0]) - {*hands[1], upturned}
    assert secret
    for flags in ([], ["--json"]):
        out = run("replay", MATCH.log, "--at", 3, "--seat", 1, *flags).out
        assert [card for card in secret if card in out] == []


def test_the_move_played_is_found_across_a_pause_and_not_invented_after_a_time_out(run):
    def played(seq):
        return run("replay", MATCH.log, "--at", seq, "--seat", MATCH.at(seq).position.question.seat, "--json")

    assert played(11).json["played"] == MATCH.game.notation(MATCH.steps[13].entry.command)
    assert played(16).json["played"] is None


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_faulty_log_is_replayed_up_to_its_fault_and_then_says_so(game, run):
    match = eventful(game)
    seq = match.first(is_move) + 2
    (forgery := Forgery(match.log))[seq]["events"].pop()
    for flags, last in [([], seq - 1), (["--at", 2], 2), (["--at", seq], seq - 1), (["--at", 9999], seq - 1)]:
        ran = run("replay", forgery.sealed(), *flags)
        assert ran.code == 1
        assert f"After entry {last}, as a spectator saw it" in ran.out
        assert f"invalid\n  Entry {seq} (events): " in ran.err
    assert run("replay", forgery.sealed(), "--json").json["fault"]["seq"] == seq


@pytest.mark.parametrize("command", [["replay"], ["explain"], ["explain", "--at", 2]], ids=str)
def test_a_log_without_its_seed_says_so(run, command):
    cut = b"".join(MATCH.log.splitlines(keepends=True)[:5])
    ran = run(*command, cut)
    assert (ran.code, ran.out) == (1, "")
    assert "stops at line 5 without the seed" in ran.err
    assert run(*command, cut, "--json").json["fault"]["kind"] == "no_seed"


def test_a_saved_match_replays_without_complaint(run):
    assert run("replay", MATCH.at(7).log)[::2] == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("replay", MATCH.at(7).log, "--at", 8), "There is no entry 8: the last is 7."),
        (("explain", MATCH.at(7).log, "--at", 8), "There is no entry 8: the last is 7."),
        (("replay", MATCH.log, "--seat", 3), "There is no seat 3: the seats are 0 to 2."),
        (("explain", b""), "1.jsonl: The file is empty."),
    ],
    ids=["replay --at", "explain --at", "--seat", "empty"],
)
def test_bad_usage_is_one_line(run, arguments, message):
    assert run(*arguments) == (2, "", f"gnomes: {message}\n")
