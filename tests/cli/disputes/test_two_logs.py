"""`gnomes verify` with --strict, with several logs of one match, and with a log as receipts."""

import json
from pathlib import Path

import gnome_core as gnomes
from gnome_api.v1 import replay_service_pb2 as pb
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.records import HOST
from tests.core.audit.hosts import HOST_KEY, OTHER_KEY, Hosted
from tests.core.audit.test_evidence import ADA_WINS, BATTLE, BO_WINS, rebuilt_under_another_key
from tests.server.raw_requests import failure

TORN = canon(ADA_WINS.receipt()) + b'\n{"match_id":"fi'


def verdicts(ran):
    return [(each["verdict"], each["kind"], each["seq"]) for each in map(json.loads, ran.out.splitlines())]


def test_the_library_the_command_and_the_server_report_the_same_conflict(run, client):
    ran = run("verify", ADA_WINS.log, BO_WINS.log, "--json")
    assert (ran.code, verdicts(ran)) == (1, [("invalid", "conflict", 5)] * 2)
    library = gnomes.verify(ADA_WINS.log, BO_WINS.log)
    server = client.call(pb.VerifyLogRequest(log=ADA_WINS.log, receipt_files=[BO_WINS.log]))
    command = run("verify", ADA_WINS.log, "--receipts", BO_WINS.log, "--json").json
    assert command == json.loads(ran.out.splitlines()[0])
    for field in ("seq", "kind", "message", "expected", "found"):
        assert getattr(library.fault, field) == getattr(server.fault, field) == command[field]
    assert library.blame == server.blame == command["blame"] == "host"


def test_other_logs_on_the_command_line_cannot_spoil_an_honest_one(run):
    branch = gnomes.load(ADA_WINS.log).at(4).resign(0).export()
    elsewhere = Hosted("wars", match_id="semi-final").finish().log
    ran = run("verify", ADA_WINS.log, ADA_WINS.log, BATTLE.log, branch, elsewhere, "--json")
    assert [each[0] for each in verdicts(ran)] == ["valid", "valid", "unfinished", "invalid", "valid"]
    forged = rebuilt_under_another_key(ADA_WINS)
    ran = run("verify", ADA_WINS.log, forged)
    assert (ran.code, ran.out.count("signed by another key")) == (0, 2)
    ran = run("verify", ADA_WINS.log, forged, "--host-key", HOST_KEY.public_key, "--json")
    assert verdicts(ran) == [("valid", None, None), ("invalid", "host_key", 0)]


def test_strict_fails_on_a_warning_or_if_the_host_decided(run):
    forfeited = BATTLE.at(4).do(HOST, lifecycle.Forfeit(0, "it left the event")).log
    paused = BATTLE.at(4).do(HOST, lifecycle.Pause("tea")).do(HOST, lifecycle.Resume("")).finish().log
    for arguments, code in (([paused], 0), ([forfeited], 1), ([ADA_WINS.log, "--receipts", TORN], 1)):
        assert (run("verify", *arguments).code, run("verify", *arguments, "--strict").code) == (0, code)
    assert (
        'Decided by the host, which intervened 1 time: Entry 5: forfeit of Ada (seat 0), "it left the event"'
        in run("verify", forfeited).words
    )
    assert "3.jsonl is cut short in line 2" in run("verify", ADA_WINS.log, "--receipts", TORN).out


def test_the_server_reads_receipt_files_within_limits(client):
    def verify(*files):
        return client.call(pb.VerifyLogRequest(log=ADA_WINS.log, receipt_files=files))

    assert verify(TORN).warnings == list(gnomes.verify(ADA_WINS.log, TORN).warnings)
    assert failure(verify, TORN, b"\n").message == "Receipt file 2: It holds no receipts."
    assert "the limit is 16" in failure(verify, *[TORN] * 17).message


def test_a_page_is_written_with_the_receipts_and_the_key(run):
    pages = set()
    for flags, code in (([], 0), (["--receipts", BO_WINS.log], 1), (["--host-key", OTHER_KEY.public_key], 1)):
        assert run("replay", ADA_WINS.log, "--html", "page.html", *flags).code == code
        pages.add(Path("page.html").read_bytes())
    assert len(pages) == 3
