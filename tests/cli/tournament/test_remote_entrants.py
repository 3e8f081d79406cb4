"""Tests what a remote entrant's name, keys and receipts prove against a dishonest host or rival."""

import asyncio
import json
import shutil

import pytest
from msgspec.structs import replace

from gnome_api.v1.match_service_pb2 import AbortMatchRequest
from gnome_cli.tournament.verification import verify_folder
from gnome_client import AsyncClient, attend, take_seat
from gnome_core import read_receipts
from gnome_core.log.signatures import Signer
from gnome_core.tournament import log
from gnome_core.tournament.audit import Known
from gnome_core.tournament.replay import replay
from gnome_core.tournament.results import to_json
from gnome_core.tournament.scoring.summary import summarize
from gnome_server.hosting.matches import step_makers
from tests.cli.tournament.hosts import SHORT, field, host_signer, in_background, tournament, write
from tests.servers import ServerThread, gnomes_command

KEYS = f'{SHORT}format = "swiss"\nrounds = 1\n'


def default(update):
    return update.snapshot.prompt.default


class Killed(Exception):
    pass


def host(folder, entrant, keys=KEYS):
    """Runs a tournament, while the coroutine `entrant(client, token, operator_token)` plays "far"."""
    write(folder, keys, {"far": None} | field(2))
    with ServerThread(folder / "event.db") as server:
        operator = server.host.tokens.operator
        flags = ("event.toml", "--server", server.address, "--token", operator)
        token = tournament(folder, "invite", *flags)["tokens"][0]["token"]

        async def connect():
            async with (
                asyncio.timeout(60),
                AsyncClient(server.address, receipts=folder / "receipts") as client,
            ):
                await entrant(client, token, operator)

        with in_background(folder, "tournament", "run", *flags, "--out", "out") as run:
            asyncio.run(connect())
            assert run.wait(60) == 0


async def play_all(client, token, operator=""):
    async def play(assignment):
        await (await take_seat(client, assignment)).play(default)

    await attend(client, token, play)


async def move_once_and_die(client, token):
    async def play(assignment):
        seat = await take_seat(client, assignment)

        def decide(update):
            if len(seat.receipts) > 1:
                raise Killed
            return default(update)

        await seat.play(decide)

    with pytest.raises(ExceptionGroup) as raised:
        await attend(client, token, play)
    assert raised.group_contains(Killed)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The operator aborts the first match, and the entrant is restarted in the second."""

    async def entrant(client, token, operator):
        async def abort(assignment):
            await take_seat(client, assignment)
            await client.call(
                AbortMatchRequest(match_id=assignment.match_id, reason="<i>power cut"), operator
            )
            raise Killed

        with pytest.raises(ExceptionGroup):
            await attend(client, token, abort)
        await move_once_and_die(client, token)
        await play_all(client, token)

    host(folder := tmp_path_factory.mktemp("remote"), entrant)
    return folder


def findings(folder, *receipts):
    return verify_folder(folder / "out", Known(receipts=receipts))


def match_id(folder, number):
    return log.match_id(json.loads((folder / "out/standings.json").read_text())["tournament_id"], number)


def test_a_restarted_entrant_signs_every_move_and_its_receipts_agree(finished):
    report = tournament(finished, "verify", "out", "--receipts", "receipts")
    (moves,) = report["moves"]
    assert (moves["name"], moves["unsigned"], moves["signed"] > 1, report["warnings"]) == ("far", 0, True, [])
    assert [(each["match"], each["interventions"][0]["kind"]) for each in report["decided_by_host"]] == [
        (1, "abort")
    ]
    assert report["receipts_checked"] >= moves["signed"] + 2


def test_an_abort_is_listed_with_its_reason_and_cannot_be_left_out(finished, tmp_path):
    status = gnomes_command("tournament", "status", "event.toml", cwd=finished).stdout
    assert "Ruling: match 1 aborted: <i>power cut" in status
    verdict = gnomes_command("tournament", "verify", "out", cwd=finished).stdout
    assert 'Match 1 was decided by the host: abort, "<i>power cut".' in verdict
    assert "&lt;i&gt;power cut" in (finished / "out/index.html").read_text()
    path = shutil.copytree(finished / "out", tmp_path / "out") / "standings.json"
    published = json.loads(path.read_text())
    for aborts in ([], [published["aborts"][0] | {"reason": "far asked for it"}]):
        path.write_text(json.dumps(published | {"aborts": aborts}))
        assert "aborts" in findings(tmp_path).problems[0].message


def test_results_in_the_older_form_stay_valid_though_they_list_no_abort(finished, tmp_path):
    out = shutil.copytree(finished / "out", tmp_path / "out")
    older = to_json(summarize(*replay((out / "tournament.jsonl").read_bytes())))
    (out / "standings.json").write_bytes(older)
    found = findings(tmp_path)
    assert (b"power cut" in older, found.verdict, found.summary.aborts[0].reason) == (
        False,
        "valid",
        "<i>power cut",
    )


@pytest.mark.parametrize(("number", "words"), [(2, "another history"), (3, "which the results lack")])
def test_a_receipt_convicts_a_host_that_replaced_or_dropped_a_match(finished, number, words):
    found = findings(finished, host_signer(finished).receipt(match_id(finished, number), 5, "0" * 64))
    assert (found.verdict, words in found.problems[0].message) == ("invalid", True)


@pytest.mark.parametrize("number", [2, 3])
def test_an_entrant_cannot_frame_the_host_with_a_receipt_of_its_own(finished, number):
    assert (
        findings(finished, Signer(bytes(32)).receipt(match_id(finished, number), 5, "0" * 64)).verdict
        != "invalid"
    )


def test_receipts_from_another_event_are_not_dropped_in_silence(finished):
    other = host_signer(finished).receipt("f" * 32, 5, "0" * 64)
    own = read_receipts(next((finished / "receipts").iterdir()).read_bytes())
    assert findings(finished, other).verdict == "cannot_check"
    found = findings(finished, other, *own)
    assert (found.verdict, "set aside" in found.tally.warnings[0]) == ("valid", True)


@pytest.mark.parametrize(
    ("name", "verdict", "warnings"), [("PASSIVE0", "invalid", 0), ("far v2", "valid", 1), ("", "valid", 0)]
)
def test_verify_refuses_only_a_rivals_name_from_a_host_that_logs_any(
    tmp_path, monkeypatch, name, verdict, warnings
):
    monkeypatch.setattr(step_makers, "replace", lambda join, **_: replace(join, name=name))
    host(tmp_path, play_all)
    found = findings(tmp_path)
    assert (found.verdict, len(found.tally.warnings)) == (verdict, warnings)


def test_an_entrant_that_sends_a_rivals_name_cannot_use_its_receipt_to_frame_the_host(tmp_path):
    async def entrant(client, token, operator):
        async def play(assignment):
            await (await client.join(assignment.match_id, assignment.invite, "passive0")).resign()

        await attend(client, token, play)

    host(tmp_path, entrant)
    assert "/passive0" in next((tmp_path / "receipts").iterdir()).read_text()
    assert tournament(tmp_path, "verify", "out", "--receipts", "receipts")["warnings"] == []


def test_a_lost_key_costs_one_match_and_says_why(tmp_path, monkeypatch, caplog):
    async def entrant(client, token, operator):
        await move_once_and_die(client, token)
        monkeypatch.setenv("GNOMES_SEAT_KEYS", str(tmp_path / "empty"))
        await play_all(client, token)

    host(tmp_path, entrant, KEYS + 'clock = "2"\ngames_per_pairing = 2\nconcurrency = 1\n')
    assert "Match 1 cannot be played, because the key" in caplog.text
    assert [len(each.forfeits) for each in findings(tmp_path).summary.matches] == [1, 0]


def test_an_entrant_that_cannot_store_a_key_plays_unsigned_and_is_warned(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("GNOMES_SEAT_KEYS", str(tmp_path / "event.toml/keys"))
    host(tmp_path, play_all)
    (moves,) = findings(tmp_path).tally.moves
    assert (moves.signed, moves.unsigned > 0, "played unsigned" in caplog.text) == (0, True, True)
