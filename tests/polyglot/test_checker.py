"""Runs the TypeScript checker on the format's vectors, and compares it with the Python verifier."""

import gzip
import json
import random
from base64 import b64encode
from copy import deepcopy
from pathlib import Path

import msgspec
import pytest

import gnome_core as gnomes
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.lifecycle import Abort, Forfeit, Pause, Resume
from gnome_core.log.records import HOST
from gnome_core.log.signatures import Signer, end_message, is_public_key, move_message
from tests.core.audit.hosts import HOST_KEY, Hosted
from tests.core.log.test_ed25519 import CASES, EXPECTED
from tests.play import finished
from tests.polyglot.conftest import run
from tests.servers import Table

VECTORS = json.loads((Path(__file__).parent.parent / "core/log/vectors.json").read_text())
FORGER = Signer(bytes(32))


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def changed(records, place, **fields):
    records = deepcopy(records)
    records[place] |= fields
    return records


def rechained(records, signer=None):
    """Recomputes the hash chain, as anyone can once the seed is public."""
    header, *entries, closing = deepcopy(records)
    hash = hashes.header_hash(canon(header))
    for seq, entry in enumerate(entries, 1):
        entry.pop("hash", None)
        hash = hashes.entry_hash(hash, bytes.fromhex(closing["seed"]), seq, canon(entry))
        entry["hash"] = hash.hex()
    if signer:
        closing["signature"] = signer.sign(end_message(header["match_id"], len(entries), hash.hex()))
    return [header, *entries, closing]


def receipt_file(receipts):
    fields = ("match_id", "seq", "hash", "signature", "host_key")
    return lines({field: getattr(each, field) for field in fields} for each in receipts).decode()


@pytest.fixture
def check(project, tmp_path):
    """Takes cases of (log, receipt file, host key, other logs…), by name, and returns their reports."""

    def check(cases):
        given = [
            {"log": b64encode(log).decode(), "receipts": receipts, "others": others}
            | ({"hostKey": key} if key else {})
            for log, receipts, key, *others in cases.values()
        ]
        (tmp_path / "cases.json").write_text(json.dumps(given))
        reports = json.loads(run("node", "check.mjs", tmp_path / "cases.json", cwd=project))
        return dict(zip(cases, reports, strict=True))

    return check


def summary(report):
    fault = report.get("fault")
    return (report["verdict"], fault["kind"], fault["seq"]) if fault else report["verdict"]


def pythons_summary(log, receipts, key):
    report = gnomes.verify(log, receipts or (), key)
    verdict = "intact" if report.valid else report.verdict
    return (verdict, report.fault.kind, report.fault.seq) if report.fault else verdict


@pytest.fixture(scope="module")
def hosted(client):
    """Returns a signed log that has a resignation during another seat's prompt, and its receipts."""
    table = Table(client, sign=True)
    table.move()
    table.seats[2].resign()
    table.move()
    log = table.finish()
    receipts = receipt_file(receipt for seat in table.seats for receipt in seat.receipts)
    return [json.loads(line) for line in log.splitlines()], receipts


def test_the_vectors_hashes_commitment_and_signatures_verify(check):
    header, hashes = VECTORS["header"], VECTORS["hashes"]
    entries = [entry | {"hash": hash} for entry, hash in zip(VECTORS["entries"], hashes[1:], strict=True)]
    records = [header, *entries, {"seed": VECTORS["seed"], "signature": VECTORS["end_signature"]}]
    receipt = gnomes.Receipt("example", 1, hashes[1], VECTORS["receipt_1"], header["host_key"])

    # The vectors' match has no ending and no seat with a key, so these are added under the vectors' keys.
    host, seat = (Signer(bytes.fromhex(VECTORS[f"{who}_private_key"])) for who in ("host", "seat"))
    keyed = rechained(changed(records, 1, command=entries[0]["command"] | {"public_key": seat.public_key}))
    signed = {"text": "draw", "signature": seat.sign(move_message(keyed[2]["hash"], 1, "draw"))}
    move = {"seq": 3, "by": 1, "command": {"type": "draw"}, "events": [{"type": "ended"}], "signed": signed}
    ended = rechained([*keyed[:3], move, keyed[3]], host)

    # A plug-in game's command may have fields with the same names as a join's.
    own = {"type": "draw", "header_hash": 7, "public_key": "brass"}
    lookalike = rechained(changed(ended, 3, command=own), host)

    reports = check(
        {
            "as given": (lines(records), receipt_file([receipt]), None),
            "ended": (lines(ended), "", None),
            "lookalike": (lines(lookalike), "", None),
        }
    )
    assert summary(reports["lookalike"]) == "intact"
    assert (summary(reports["as given"]), reports["as given"]["receiptsChecked"]) == ("unfinished", 1)
    assert (reports["ended"]["signedBy"], reports["ended"]["signedMoves"]) == (header["host_key"], 1)


def test_the_same_signatures_and_keys_are_accepted_as_by_libsodium(project):
    script = """
        import { isPublicKey, verifies } from "./node_modules/gnome-rules-client/dist/crypto.js";
        const judge = ({ key, message, signature }) => [verifies(key, message, signature), isPublicKey(key)];
        console.log(JSON.stringify(JSON.parse(process.argv[1]).map(judge)));
    """
    found = json.loads(run("node", "--input-type=module", "-e", script, json.dumps(CASES), cwd=project))
    assert dict(zip(EXPECTED, found, strict=True)) == {
        each["case"]: [each["verifies"], len(each["key"]) == 64 and is_public_key(each["key"])]
        for each in CASES
    }


def test_receipts_are_read_with_the_keys_of_protobufs_json_too(check, hosted):
    records, receipts = hosted
    case = (lines(records), receipts.replace("match_id", "matchId").replace("host_key", "hostKey"), None)
    checked = check({"camel case": case})["camel case"]["receiptsChecked"]
    assert checked == gnomes.verify(*case).receipts_checked == len(receipts.splitlines())


def test_every_games_log_is_intact_however_it_was_saved(check, hosted):
    records, receipts = hosted
    text = lines(records).decode()
    layouts = {
        "crlf, blank lines and a bom": text.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        "indented": "".join(json.dumps(record, indent=2) for record in records).encode(),
        "an array": json.dumps([dict(reversed(record.items())) for record in records], indent=1).encode(),
        "gzipped": gzip.compress(text.encode()),
        **{encoding: text.encode(encoding) for encoding in ("utf-16", "utf-16-le", "utf-16-be")},
    }
    cases = {
        name: (log, "\ufeff" + receipts, f" {records[0]['host_key'].upper()}")
        for name, log in layouts.items()
    }
    cases |= {game: (finished(game).export(), "", None) for game in gnomes.GAME_IDS}
    assert {name: summary(report) for name, report in check(cases).items()} == dict.fromkeys(cases, "intact")


def test_each_kind_of_fault_is_found_where_the_format_and_the_python_verifier_put_it(check, hosted):
    records, receipts = hosted
    last, good, key = len(records) - 2, lines(records), records[0]["host_key"]
    local = [json.loads(line) for line in finished("sweet").export().splitlines()]
    other_move = records[4]["signed"] | {"signature": records[6]["signed"]["signature"]}
    unsigned = [*records[:4], {k: v for k, v in records[4].items() if k != "signed"}, *records[5:]]
    forged = FORGER.receipt(records[0]["match_id"], 2, "00" * 32)
    unreadable = ("cannot_check", "unreadable", 0)
    logs = {
        "an edit": (changed(records, 5, at=records[5]["at"] + 1), ("invalid", "chain", 5)),
        "an edited header": (changed(records, 0, meta={}), ("invalid", "chain", 1)),
        "a gap": (records[:4] + records[5:], ("invalid", "sequence", 4)),
        "another seed": (changed(records, -1, seed="00" * 32), ("invalid", "seed", 0)),
        "another key": (
            rechained(changed(records, 0, host_key=FORGER.public_key), FORGER),
            ("invalid", "header", 1),
        ),
        "another signer": (rechained(records, FORGER), ("invalid", "signature", last)),
        "no signature": ([*records[:-1], {"seed": records[-1]["seed"]}], ("invalid", "signature", last)),
        "a moved signature": (
            rechained(changed(records, 4, signed=other_move)),
            ("invalid", "signed_move", 4),
        ),
        "an unsigned move": (rechained(unsigned), ("invalid", "signed_move", 4)),
        "a second join": (
            rechained([*records[:2], records[1] | {"seq": 2}, records[-1]]),
            ("invalid", "illegal", 2),
        ),
        "no events": (rechained(changed(records, 2, events=0)), ("invalid", "entry", 2)),
        "cut short": ([*records[:5], records[-1]], "unfinished"),
        "no seed": (records[:-1], ("cannot_check", "no_seed", last)),
        "a later version": (changed(records, 0, version=2), ("cannot_check", "unknown", 0)),
        "a new field": (rechained(changed(local, 2, mood=1)), ("cannot_check", "unknown", 2)),
        "one, and an edit": (changed(rechained(changed(local, 2, mood=1)), 9, by=7), ("invalid", "chain", 9)),
    }
    cases = {name: ((lines(log), "", None), expected) for name, (log, expected) in logs.items()} | {
        "a known key": ((good, "", FORGER.public_key), ("invalid", "host_key", 0)),
        "a later receipt": ((lines([*records[:5], records[-1]]), receipts, key), ("invalid", "receipt", 5)),
        "a denied receipt": (
            (lines(changed(records[:-1], 2, hash="00" * 32)), receipts, key),
            ("invalid", "receipt", 2),
        ),
        "a framed host": ((good, receipt_file([forged]), key), "intact"),
        "another host": ((good, receipt_file([forged]), None), ("cannot_check", "other_receipts", 0)),
        "another match": ((lines(local), receipts, None), ("cannot_check", "other_receipts", 0)),
    }
    values = (
        b'1, "seq": 1',
        b'1, "\xc3\xa9": 1',
        b"1.0",
        b"1e0",
        b"-0",
        b"%d" % 2**53,
        rb'"\ud800"',
        b'"\xff"',
    )
    for flaw in (b'"seq": ' + value for value in (*values, b"[" * 32 + b"]" * 32)):
        cases[flaw] = ((good.replace(b'"seq": 1', flaw, 1), "", None), unreadable)
    for whole in (
        b"",
        b"[]",
        b"hello",
        good[:-9],
        gzip.compress(good)[:-9],
        gzip.compress(b" " * (2**26 + 1), 1),
    ):
        cases[whole[-20:]] = ((whole, "", None), unreadable)
    expected = {name: expected for name, (_, expected) in cases.items()}
    given = {name: case for name, (case, _) in cases.items()}
    assert {name: summary(report) for name, report in check(given).items()} == expected
    assert {name: pythons_summary(*case) for name, case in given.items()} == expected


def test_interventions_statements_and_second_endings_are_judged_as_python_judges_them(check):
    folder = Path(__file__).parent.parent / "logs/receipts"
    text = {path.name.removesuffix(".jsonl"): path.read_text() for path in folder.iterdir()}
    a, b, honest = (text[name].encode() for name in ("ending-a", "ending-b", "match"))
    first, *rest, closing = map(json.loads, b.splitlines())
    ending = FORGER.receipt(first["match_id"], len(rest), rest[-1]["hash"], ends=True)

    def opening():
        return Hosted("sweet", keyed=())

    def stated(match, seq, statement="", ends=False):
        receipt = HOST_KEY.receipt("final", seq, match.steps[seq - 1].entry.hash, statement, ends)
        return msgspec.json.encode(receipt).decode()

    short, long = opening().do(HOST, Abort("Rain")), opening().resign(0).resign(1)
    forfeited = opening().do(HOST, Forfeit(0, "gave up")).resign(1)
    paused = opening().do(HOST, Pause("Tea")).do(HOST, Resume("")).resign(0).resign(1)
    each = opening().time_out().do(HOST, Forfeit(1, "Rude")).do(HOST, Abort("Rain"))
    unsigned = text["ending-b"].replace(closing["signature"], "00" * 64)
    cases = {
        "honest": ((honest, "".join(text[f"seat-{seat}.receipts"] for seat in range(3)), None), "intact"),
        "half a line": ((honest, text["cut-short.receipts"], None), "intact"),
        "a swapped join": ((long.log, stated(long, 1, "0/join////Eve"), None), "receipt"),
        "two logs": ((a, "", None, text["ending-b"]), "conflict"),
        "the same log": ((a, "", None, text["ending-a"]), "intact"),
        "an unsigned rival": (
            (a, "", None, unsigned),
            "intact",
        ),
        "a framed ending": ((a, msgspec.json.encode(ending).decode(), first["host_key"]), "intact"),
        "an earlier ending": ((long.log, stated(short, 4, ends=True), None), "conflict"),
        "a later ending": ((short.log, stated(long, 5, ends=True), None), "conflict"),
        "a seat's own forfeit": ((long.log, stated(long, 4, "0/resign"), None), "intact"),
        "one logged as the host's": ((forfeited.log, stated(forfeited, 4, "0/resign"), None), "receipt"),
        "a move logged as resigning": ((long.log, stated(long, 4, "0/move/3/pick fire"), None), "receipt"),
        "a pause": ((paused.log, "", None), "intact"),
        "each": ((each.log, "", None), "intact"),
    }
    reports = check({name: case for name, (case, _) in cases.items()})
    for name, ((log, receipts, key, *others), expected) in cases.items():
        ours, theirs = gnomes.verify(log, [each for each in (receipts, *others) if each], key), reports[name]
        fault = theirs.get("fault", {"kind": "intact", "seq": None})
        kind = "conflict" if fault.get("conflict") else fault["kind"]
        assert (kind, fault["seq"]) == (expected, ours.fault and ours.fault.seq), name
        assert (ours.fault.kind if ours.fault else "intact") == expected, name
        found = [theirs.get(field) for field in ("decidedBy", "blame", "receiptsChecked")]
        assert found == [ours.decided_by, ours.blame, ours.receipts_checked], name
        listed = [{"seat": None} | each for each in theirs["interventions"]]
        assert listed == list(msgspec.to_builtins(ours.interventions)), name


def test_no_change_of_one_byte_leaves_a_log_intact(check, hosted):
    log, rng = b"\n".join(map(canon, hosted[0])), random.Random(1)
    cases = {}
    for place in rng.sample(range(len(log)), 60):
        byte = rng.choice([each for each in b'{}[]",:09af' if each != log[place]])
        cases[place] = (log[:place] + bytes([byte]) + log[place + 1 :], "", None)
    assert {report["verdict"] for report in check(cases).values()} == {"invalid", "cannot_check"}
