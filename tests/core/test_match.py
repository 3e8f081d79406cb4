import copy
import json
import os
import pickle
import subprocess
import sys
from typing import get_args

import pytest

import gnome_core as gnomes
from gnome_core.bots.builtin import bot_move
from gnome_core.engine.referee import advance
from gnome_core.games import sweet
from gnome_core.log import lifecycle
from tests.play import finished, play_on


def refusal(call, *arguments, **options):
    with pytest.raises(gnomes.Refusal) as caught:
        call(*arguments, **options)
    return caught.value


@pytest.mark.slow
def test_the_same_seed_and_commands_give_the_same_bytes_in_any_process():
    script = """
import hashlib, gnome_core as gnomes
from tests.play import play_on
for id in gnomes.GAME_IDS:
    match = gnomes.new_match(id, seed="same")
    match = play_on(match, ["greedy", *["random"] * (len(match.names) - 1)])
    print(hashlib.sha256(match.export() + "".join(match.narrate(0)).encode()).hexdigest())
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("0", "1", "4242")
    }
    assert [len(output.split()) for output in outputs] == [len(gnomes.GAME_IDS)]


def test_importing_and_playing_loads_no_wire_format():
    script = "import sys; from gnome_core import *; list(map(new_match, GAME_IDS)); print(*sys.modules)"
    loaded = {
        name.split(".")[0]
        for name in subprocess.check_output([sys.executable, "-c", script], text=True).split()
    }
    assert loaded & {"gnome_core", "grpc", "google", "gnome_api", "structlog"} == {"gnome_core"}


def test_a_match_in_process_has_no_host_and_its_id_comes_from_the_commitment():
    header, *entries, closing = map(json.loads, finished("sweet").export().splitlines())
    assert (header["match_id"], header["seed_source"]) == (header["seed_commitment"][:32], "creator")
    assert ("host_key" in header, list(closing), any("at" in entry for entry in entries)) == (
        False,
        ["seed"],
        False,
    )


def test_without_a_seed_each_match_has_a_secret_one_that_no_repr_shows():
    one, other = gnomes.new_match("sweet"), gnomes.new_match("sweet")
    assert (one != other, one.header.seed_source) == (True, "host")
    seed = json.loads(one.save().splitlines()[-1])["seed"]
    for shown in (one, one.header, one.prompt, one._position, one._position.terms):
        assert seed not in repr(shown)
        assert repr(bytes.fromhex(seed)) not in repr(shown)
    assert repr(one) == "<Match of sweet, 3 seats, seq 3, playing, seat 0 to pick>"


def test_a_match_never_changes_and_branches_do_not_disturb_each_other():
    start = gnomes.new_match("sweet", seed="branches")
    saved, fire, sea = (
        start.save(),
        start.submit(0, "pick fire"),
        start.submit(0, sweet.Pick(sweet.Element.SEA)),
    )
    assert all(gnomes.verify(play_on(branch).export()).valid for branch in (fire, sea))
    assert (start.save(), fire.at(3), fire.entries(3)[0].command) == (
        saved,
        start,
        sweet.Pick(sweet.Element.FIRE),
    )
    with pytest.raises(AttributeError):
        start.seq = 9


def test_an_entry_tells_whether_undoing_it_would_be_unfair():
    match = play_on(gnomes.new_match("sweet", seed="undo"), "passive", until=8)
    assert [entry.revealed for entry in match.entries()] == [
        False,
        False,
        True,
        False,
        False,
        False,
        True,
        False,
    ]


def test_export_refuses_until_the_end_and_a_save_is_unfinished():
    match = gnomes.new_match("sweet", seed="early")
    assert refusal(match.export).code == "MATCH_NOT_OVER"
    report = gnomes.verify(match.save())
    assert (report.verdict, report.valid, bool(report)) == ("unfinished", False, False)
    assert refusal(finished("sweet").submit, 0, "draw").code == "MATCH_OVER"


def test_load_refuses_a_changed_log_and_names_the_entry():
    changed = finished("sweet").export().replace(b'"seq":9}', b'"seq":9,"at":1}')
    assert str(refusal(gnomes.load, changed)).startswith("Entry 9: ")


def test_a_time_out_plays_the_default():
    match = gnomes.new_match("sweet", seed="slow").time_out()
    (entry,) = match.entries(3)
    assert (entry.by, entry.command) == ("host", lifecycle.Timeout())
    assert match.narrate(after=3) == ("Seat 0 runs out of time.", "Seat 0 picks light as jokers.")


def test_every_shared_event_that_a_viewer_can_get_has_a_public_name():
    events = gnomes.events
    assert {getattr(events, name) for name in events.__all__} == set(get_args(lifecycle.ShownSharedEvent))
    match = gnomes.new_match("wars", seed="shared", names=["Ada", "Bo"]).resign(1)
    shown = match.events(0)
    assert (shown[0], shown[-1]) == (events.SeatJoined(0, "Ada"), events.Ended(match.outcome))
    assert events.Resigned(1) in shown


def test_each_default_of_a_resigned_seat_is_its_own_entry():
    match = gnomes.new_match("sweet", seed="quit").resign(1).resign(0)
    assert [(entry.by, type(entry.command)) for entry in match.entries(3)] == [
        (1, lifecycle.Resign),
        (0, lifecycle.Resign),
        ("host", lifecycle.Default),
        ("host", lifecycle.Default),
    ]
    assert (match.prompt.seat, refusal(match.submit, 0, "pick sea").code) == (2, "CONCEDED")


def test_play_goes_on_from_between_a_resignation_and_its_defaults():
    resigned = gnomes.new_match("sweet", seed="quit").resign(0)
    between = gnomes.load(resigned.at(4).save())
    assert between.submit(between.prompt.seat, between.choices[0]) == between.time_out() == resigned
    assert between.resign(1) == resigned.resign(1)
    assert between.validate(0, "pick sea").code == "CONCEDED"


def test_before_the_start_seats_join_in_any_order():
    empty = gnomes.new_match("sweet", seed="late").at(0)
    assert (empty.status, empty.prompt, empty.validate(0, "draw").code) == ("joining", None, "NOT_STARTED")
    assert refusal(empty.join(1).join, 1).code == "SEAT_TAKEN"
    assert empty.join(2).join(0).join(1).state == gnomes.new_match("sweet", seed="late").state


def test_names_stay_text():
    match = gnomes.new_match("sweet", names=["\x1b[2JAda\n", "Zoë 🍄", "\u202eevil"])
    assert match.names == (r"\x1b[2JAda", "Zoë 🍄", r"\u202eevil")
    assert gnomes.load(match.save()).events()[0].name == "\x1b[2JAda\n"
    assert "limit is 64" in refusal(gnomes.new_match, "sweet", names=["a", "b", "c" * 65]).message
    assert refusal(gnomes.new_match, "sweet", names=["a", "b", "\ud800"]).code == "MALFORMED"


@pytest.mark.parametrize(
    "command",
    [
        None,
        7,
        sweet.Pick("lava"),
        sweet.Pick(1.5),
        sweet.Pick(object()),
        lifecycle.Resign(),
        lifecycle.Abort(""),
    ],
)
def test_what_is_not_a_move_is_refused(command):
    assert refusal(gnomes.new_match("sweet").submit, 0, command).code == "MALFORMED"


@pytest.mark.parametrize("seat", [-1, 3, True, "0", "host", 0.0])
def test_there_is_no_such_seat(seat):
    match = gnomes.new_match("sweet")
    calls = (match.view, match.narrate, match.resign, lambda seat: match.submit(seat, "pick sea"))
    assert {refusal(call, seat).code for call in calls} == {"NO_SUCH_SEAT"}


def test_a_long_match_can_be_pickled_copied_and_dropped():
    match = play_on(gnomes.new_match("sweet", seed="long", options={"deals": 20}))
    assert match.seq > 3 * sys.getrecursionlimit()
    assert pickle.loads(pickle.dumps(match)) == copy.deepcopy(match) == match
    assert pickle.loads(pickle.dumps(refusal(match.at, -1))).code == "MALFORMED"


def test_a_path_in_place_of_its_contents_is_told_what_to_pass(tmp_path):
    for call in (gnomes.verify, gnomes.load, gnomes.read_toml, gnomes.read_receipts):
        with pytest.raises(TypeError, match="read_bytes"):
            call(tmp_path)
    assert "read_bytes" in refusal(gnomes.new_match, "sweet", scenario=tmp_path).message


def test_a_pause_does_not_change_what_a_bot_plays():
    def moves(position):
        while position.question:
            command = bot_move("random", position)
            position = advance(position, position.question.seat, command).position
            yield command

    start = paused = gnomes.new_match("sweet", seed="pause", options={"deals": 1})._position
    for command in (lifecycle.Pause(""), lifecycle.Resume("")):
        paused = advance(paused, "host", command).position
    assert list(moves(paused)) == list(moves(start))
