"""`gnomes verify`, and its agreement with the library and with `VerifyLog`."""

import gzip
import json
from pathlib import Path

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_api.v1 import match_pb2, replay_service_pb2
from gnome_core.log.canonical import canon
from tests.core.audit.hosts import HOST_KEY, OTHER_KEY, Forgery, eventful, is_move
from tests.servers import gnomes_command

MATCH = eventful("sweet")


def cases(game):
    """Yields a log, its receipts, the known key, and the verdict and kind that it must get."""
    match = eventful(game)
    forgery, receipts = Forgery(match.log), [match.receipt()]
    forgery[match.first(is_move)]["events"].pop()
    yield gzip.compress(match.log), receipts, HOST_KEY.public_key, ("valid", None)
    yield forgery.sealed(), [], None, ("invalid", "events")
    if game == "sweet":  # One game is enough for the rest, and each call starts a process.
        yield match.at(6).log, [], None, ("unfinished", None)
        yield match.at(6).log, receipts, None, ("invalid", "receipt")
        yield match.log, [], OTHER_KEY.public_key, ("invalid", "host_key")
        yield match.log, [OTHER_KEY.receipt("final", 1, "0" * 64)], None, ("cannot_check", "other_receipts")
        yield match.log[:2000], [], None, ("cannot_check", "unreadable")


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_the_library_the_command_and_the_server_give_one_verdict(game, run, client):
    for log, receipts, key, expected in cases(game):
        report = gnomes.verify(log, receipts, key)
        assert (report.verdict, report.fault and report.fault.kind) == expected
        fault = to_builtins(report.fault) or {}

        flags = ["--receipts", canon(receipts)] if receipts else []
        flags += ["--host-key", key] if key else []
        ran = run("verify", log, *flags, "--json")
        fields = json.loads(canon(report)) | fault | {"valid": report.valid}
        assert ran.json | {"fault": fields["fault"]} == ran.json | fields
        assert ran.code == (2 if expected[1] == "unreadable" else 0 if report.valid else 1)

        answer = client.verify_log(
            log, [match_pb2.Receipt(**to_builtins(each)) for each in receipts], key or ""
        )
        assert replay_service_pb2.Verdict.Name(answer.verdict) == f"VERDICT_{report.verdict.upper()}"
        assert (answer.valid, answer.signed_by) == (report.valid, report.signed_by or "")
        assert answer.fault == replay_service_pb2.Fault(**fault)
        assert list(answer.seats) == [
            replay_service_pb2.SeatMoves(**to_builtins(each)) for each in report.seats
        ]


def test_a_folder_is_checked_to_the_end_whatever_is_in_it(run):
    Path("logs").mkdir()
    files = {
        "a.jsonl": b"",
        "b.JSONL": MATCH.log,
        "c.gz": gzip.compress(MATCH.log),
        "d.jsonl": MATCH.at(5).log,
    }
    for name, data in (files | {"._b.jsonl": b"\0\5", "notes.txt": b"hello"}).items():
        Path("logs", name).write_bytes(data)
    ran = run("verify", "logs", "missing.jsonl")
    assert (ran.code, ran.out.splitlines()[-1]) == (2, "2 of 5 logs are valid.")
    assert ran.err.splitlines() == [
        "logs/a.jsonl: cannot be read. The file is empty.",
        "missing.jsonl: cannot be read. No such file or directory.",
    ]


def test_receipts_that_lie_among_the_logs_are_not_taken_for_one(run):
    Path("final.jsonl").write_bytes(MATCH.log)
    Path("mine.jsonl").write_bytes(canon(MATCH.receipt()))
    ran = run("verify", ".", "--receipts", "mine.jsonl")
    assert (ran.code, ran.out.splitlines()[-1]) == (0, "  It agrees with 1 receipt.")


def test_every_receipt_is_accounted_for(run):
    receipts = [
        MATCH.receipt(),
        MATCH.receipt(),
        HOST_KEY.receipt("Final", 1, ""),
        replace(MATCH.receipt(), seq=1),
    ]
    assert run("verify", MATCH.log, "--receipts", canon(receipts)).out.splitlines()[-3:] == [
        "  It agrees with 1 receipt.",
        "  Ignored 1 receipt that the log's host did not sign.",
        "  Set aside 1 receipt for other matches.",
    ]


def test_it_says_whether_the_host_can_be_blamed(run):
    (forgery := Forgery(MATCH.log))[4]["events"].pop()
    assert "anyone could have written it" in run("verify", forgery.as_it_is()).out
    assert "written by whoever holds that key" in run("verify", forgery.sealed()).out
    assert "as you expected" in run("verify", MATCH.log, "--host-key", HOST_KEY.public_key.upper()).out
    assert "as you expected" not in run("verify", MATCH.log, "--host-key", OTHER_KEY.public_key).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((MATCH.log, "--host-key", ""), "A host key is 64 hexadecimal digits."),
        ((MATCH.log, "--receipts", b"\n"), "3.jsonl holds no receipts."),
        ((MATCH.log, "--receipts", b"Ada"), '3.jsonl: Line 1 should begin a JSON object, but has "Ada".'),
        ((".",), ". holds no .jsonl, .json or .gz file to check."),
    ],
    ids=["key", "no receipts", "not receipts", "empty folder"],
)
def test_bad_usage_is_one_line(run, arguments, message):
    assert run("verify", *arguments) == (2, "", f"gnomes: {message}\n")


def test_a_log_can_be_piped_in():
    ran = gnomes_command("verify", "-", input=MATCH.log.decode())
    assert (ran.returncode, ran.stdout.splitlines()[0]) == (0, "-: valid")


JOIN = Forgery(MATCH.log)[1]["command"]


@pytest.mark.parametrize(
    ("notes", "swapped"),
    [
        ({}, []),
        ({"entropy": JOIN["entropy"].upper(), "public_key": JOIN["public_key"]}, []),
        ({"entropy": "00", "public_key": JOIN["public_key"]}, ["entropy"]),
        ({"entropy": "", "public_key": ""}, ["entropy", "public_key"]),
    ],
    ids=["no notes", "true notes", "other entropy", "nothing was sent"],
)
def test_the_library_the_command_and_the_server_warn_of_a_swapped_join(notes, swapped, run, client):
    receipts = [MATCH.receipt(1), replace(MATCH.receipt(1), **notes)]
    messages = [match_pb2.Receipt(**to_builtins(each)) for each in receipts]
    warnings = [f"Warning: the {each} in entry 1 is not what its receipt says was sent." for each in swapped]
    for given in (receipts, messages, canon(receipts)):
        report = gnomes.verify(MATCH.log, given)
        assert (report.valid, report.receipts_checked, list(report.warnings)) == (True, 1, warnings)
    assert client.verify_log(MATCH.log, messages).warnings == warnings
    assert run("verify", MATCH.log, "--receipts", canon(receipts), "--json").json["warnings"] == warnings
    ran = run("verify", MATCH.log, "--receipts", canon(receipts))
    assert ran.code == 0
    assert ran.out.splitlines()[8:] == [f"  {each}" for each in ("It agrees with 1 receipt.", *warnings)]
