"""Stored logs, scenario files and notation mean what they meant."""

import json
from hashlib import sha256

import msgspec
import pytest

import gnome_core as gnomes
from gnome_core.log.signatures import command_message, end_message, verifies
from tests.play import play_on
from tests.release.stored import LOGS, notes, stored

SEEDED = notes("seeded/matches.json")
HOSTED = notes("hosted/matches.json")


def test_no_stored_file_was_changed_removed_or_left_out_of_the_sums():
    sums = dict(line.split()[::-1] for line in stored("SHA256SUMS").decode().splitlines())
    files = [path.relative_to(LOGS).as_posix() for path in LOGS.glob("*/**/*") if path.is_file()]
    assert {name: sha256(stored(name)).hexdigest() for name in files} == sums


def typed(name):
    """The match's moves, each a seat and its text."""
    lines = stored(f"seeded/{name}.txt").decode().splitlines()
    return [(int(seat), text) for seat, text in (line.split(" ", 1) for line in lines)]


def submitted(match, moves):
    for seat, text in moves:
        match = match.submit(seat, text)
    return match


@pytest.mark.parametrize("name", SEEDED)
def test_a_finished_log_verifies_and_is_told_in_the_same_notation(name):
    log = stored(f"seeded/{name}.jsonl")
    assert gnomes.verify(log).valid
    match = gnomes.load(log)
    assert match.export() == log
    moves = match.entries(after=len(match.names))
    assert [(entry.by, match.game.notation(entry.command)) for entry in moves] == typed(name)


@pytest.mark.parametrize("name", SEEDED)
def test_the_same_seed_and_commands_give_the_same_bytes(name):
    arguments = {"rules": 1} | SEEDED[name]
    if file := arguments.pop("scenario_file", None):
        arguments["scenario"] = gnomes.read_toml(stored(f"seeded/{file}"))
    assert submitted(gnomes.new_match(**arguments), typed(name)).export() == stored(f"seeded/{name}.jsonl")


@pytest.mark.parametrize("game", ["sweet", "awakens", "wars"])
def test_an_unfinished_log_plays_on_to_the_same_end(game):
    log = stored(f"seeded/{game}-unfinished.jsonl")
    assert gnomes.verify(log).verdict == "unfinished"
    match = gnomes.load(log)
    rest = typed(game)[match.seq - len(match.names) :]
    assert submitted(match, rest).export() == stored(f"seeded/{game}.jsonl")


def test_each_way_to_type_a_command_reads_as_it_did():
    for row in map(json.loads, stored("seeded/notation.jsonl").splitlines()):
        command = gnomes.find_game(row["game"], 1).parse(row["text"])
        assert json.loads(msgspec.json.encode(command)) == row["command"], row["text"]


@pytest.mark.parametrize("name", HOSTED["over"])
def test_a_hosted_log_verifies_with_its_receipts_and_can_be_branched(name):
    log, receipts = stored(f"hosted/{name}.jsonl"), stored(f"hosted/{name}.receipts.jsonl")
    report = gnomes.verify(log, receipts, HOSTED["host_key"])
    assert (report.verdict, report.signed_by) == ("valid", HOSTED["host_key"])
    assert report.receipts_checked == len(receipts.splitlines())
    match = gnomes.load(log)
    assert play_on(match.at(match.seq - 1), "passive").outcome


@pytest.mark.parametrize(
    ("log", "evidence", "expected"),
    [
        ("match", "seat-0.receipts", ("valid", None, 5, 0)),
        ("match", "seat-1.receipts", ("valid", None, 5, 0)),
        ("match", "seat-2.receipts", ("valid", None, 4, 0)),
        ("match", "cut-short.receipts", ("valid", None, 4, 1)),
        ("swapped", "swapped.receipts", ("invalid", "receipt", 1, 0)),
        ("ending-a", "ending-b", ("invalid", "conflict", 1, 0)),
    ],
)
def test_each_kind_of_evidence_proves_what_it_did(log, evidence, expected):
    report = gnomes.verify(stored(f"receipts/{log}.jsonl"), stored(f"receipts/{evidence}.jsonl"))
    kind = report.fault and report.fault.kind
    assert (report.verdict, kind, report.receipts_checked, len(report.warnings)) == expected


@pytest.mark.parametrize("seat", range(3))
def test_stored_second_signatures_and_endings_are_still_the_hosts(seat):
    receipts = gnomes.read_receipts(stored(f"receipts/seat-{seat}.receipts.jsonl"))
    for each in receipts:
        entry = each.match_id, each.seq, each.hash
        message = command_message(*entry, each.command) if each.command else end_message(*entry)
        assert verifies(each.host_key, message, each.command_signature or each.end_signature)
