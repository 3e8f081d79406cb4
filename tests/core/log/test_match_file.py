"""A log reads the same however it was saved, and any other file is refused with the cause."""

import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import MAX_LOG_BYTES, MAX_RECORD_BYTES, read_records
from gnome_core.log.lifecycle import Abort
from gnome_core.log.reader import scanner
from gnome_core.log.records import HOST
from tests.core.audit.hosts import Forgery, Hosted, eventful, found

AWKWARD_NAMES = ('Zoë "Гном" 🍄', "a\u2028b\x85c\r\n", "}{][\\", "\ufeff")


def parsed(log):
    return Forgery(log).records


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(value[key]) for key in reversed(value)}
    return list(map(backwards, value)) if isinstance(value, list) else value


def each_dumped(log, **layout):
    return "\n".join(json.dumps(record, **layout) for record in parsed(log)).encode()


LAYOUTS = {
    "text": bytes.decode,
    "text with a BOM": lambda log: "\ufeff" + log.decode(),
    "bytearray": bytearray,
    "CRLF": lambda log: log.replace(b"\n", b"\r\n"),
    "CR": lambda log: log.replace(b"\n", b"\r"),
    "BOM": lambda log: log.decode().encode("utf-8-sig"),
    "a BOM on each line": lambda log: log.replace(b"\n", b"\n\xef\xbb\xbf"),
    "UTF-16": lambda log: log.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE without a BOM": lambda log: log.decode().encode("utf-16-le"),
    "UTF-16 BE": lambda log: ("\ufeff" + log.decode()).encode("utf-16-be"),
    "UTF-16 BE without a BOM": lambda log: log.decode().encode("utf-16-be"),
    "blank lines": lambda log: b"\n \n" + log.replace(b"\n", b" \t\n\n  "),
    "no last newline": bytes.rstrip,
    "no newlines": lambda log: log.replace(b"\n", b""),
    "indented": lambda log: each_dumped(log, indent="\t", ensure_ascii=False),
    "escaped": each_dumped,
    "reordered keys": lambda log: "\n".join(map(json.dumps, backwards(parsed(log)))),
    "an array": lambda log: json.dumps(parsed(log)),
    "an array, a record to a line": lambda log: b"[" + log.rstrip().replace(b"\n", b",\n") + b"]\n",
    "an indented array": lambda log: json.dumps(parsed(log), indent=2),
    "gzip": gzip.compress,
    "gzip in parts": lambda log: gzip.compress(log[:999]) + gzip.compress(log[999:]),
    "all at once": lambda log: gzip.compress(json.dumps(backwards(parsed(log)), indent=1).encode("utf-16")),
}


@pytest.mark.parametrize("layout_name", LAYOUTS)
@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_log_gets_the_same_report_however_it_was_saved(game, layout_name):
    match = Hosted(game, names=AWKWARD_NAMES).moves(4).do(HOST, Abort(AWKWARD_NAMES[1]))
    forgery = Forgery(match.log)
    forgery[5]["events"].pop()
    for log, verdict in [(match.log, "valid"), (forgery.sealed(), "invalid")]:
        report = gnomes.verify(log)
        assert report.verdict == verdict
        assert gnomes.verify(LAYOUTS[layout_name](log)) == report


@pytest.mark.parametrize("layout_name", LAYOUTS)
def test_receipts_read_the_same_however_they_were_saved(layout_name):
    receipts = tuple(eventful("sweet").receipt(seq) for seq in range(1, 9))
    file = LAYOUTS[layout_name](b"".join(canon(receipt) + b"\n" for receipt in receipts))
    assert gnomes.read_receipts(file) == receipts
    assert gnomes.verify(eventful("sweet").log, file).receipts_checked == 8


def cause(data):
    report = gnomes.verify(data)
    assert (report.verdict, report.fault.kind) == ("cannot_check", "unreadable")
    return report.fault.message


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("match.jsonl", data)
    return file.getvalue()


def with_line(number, line):
    lines = LOG.splitlines()
    lines[number - 1] = line
    return b"\n".join(lines)


LOG = eventful("sweet").log
LINES = LOG.splitlines(keepends=True)
RECEIPT = canon(eventful("sweet").receipt())
NOT_LOGS = {
    "empty": (b"", "The file is empty."),
    "blank": (b"\xef\xbb\xbf \r\n", "The file is empty."),
    "an empty array": (b"[]", "The file is empty."),
    "a page": (b"\n<!DOCTYPE html>\n<p>", 'Line 2 should begin a JSON object, but has "<!DOCTYPE html>".'),
    "other JSON": (b'{"name": "x"}', "Line 1 is not the header of a match log"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0", "Line 1 should begin a JSON object"),
    "a zip": (zipped(LOG), "The file is a zip archive"),
    "a database": (b"SQLite format 3\0", "The file is a SQLite database"),
    "receipts": (RECEIPT, "Line 1 is a receipt, not the header"),
    "no header": (b"".join(LINES[1:]), "Line 1 is an entry, not the header"),
    "two logs": (LOG + LOG, f"Line {len(LINES) + 1} begins a second log."),
    "receipts after it": (LOG + RECEIPT, f"Line {len(LINES) + 1} is a receipt."),
    "an entry after it": (LOG + LINES[1], f"Line {len(LINES) + 1} comes after the closing line."),
    "a stray object": (with_line(3, b"{}"), "Line 3 is neither an entry nor the closing line."),
    "Latin-1": (LOG.replace(b'"Bo"', b'"B\xf6"'), "Line 3 is not text in UTF-8 or UTF-16."),
    "half a character": (LOG.decode().encode("utf-16")[:101], "It may be cut short."),
    "half a pair in a str": (LOG.decode().replace('"Bo"', '"\ud800"'), "Line 3 is not text"),
    "wrapped by mail": (
        with_line(4, LINES[3][:72] + b"\n" + LINES[3][72:]),
        "Line 4 stops in the middle of a",
    ),
    "a missing comma": (with_line(4, b'{"a":1\n"b":2}'), "Line 5 is not valid JSON at column 1"),
    "a cut array": (b"[" + b",".join(LINES[:3]), "Line 3 is where the file stops"),
    "a cut gzip": (gzip.compress(LOG)[:-20], "The gzip file is cut short."),
    "a damaged gzip": (gzip.compress(LOG)[:-8] + bytes(8), "The gzip file is damaged."),
}


@pytest.mark.parametrize("name", NOT_LOGS)
def test_a_file_that_is_not_a_log_is_refused_with_the_cause(name):
    data, message = NOT_LOGS[name]
    assert message in cause(data)


@pytest.mark.parametrize(
    ("value", "problem"),
    [
        (b'{"a":1,"a":1}', 'the key "a" twice'),
        (b'{"a":1,"\\u0061":2}', 'the key "a" twice'),
        ('{"é":1}'.encode(), "a key that is not ASCII"),
        (b'"\\ud800"', "half of a surrogate pair"),
        *[(number, "the number") for number in (b"1.0", b"1e3", b"-0", b"NaN", b"-Infinity", b"9" * 5000)],
        *[(b"%d" % number, "the number") for number in (2**53, -(2**53), 2**64)],
    ],
)
def test_values_that_two_readers_could_take_differently_are_refused(value, problem):
    assert cause(with_line(2, b'{"command":%s}' % value)).startswith(f"Line 2 has {problem}")


def test_a_log_cut_anywhere_names_its_last_line_and_is_never_called_tampering():
    log = Hosted("sweet", names=AWKWARD_NAMES).moves(1).log.rstrip()
    for end in range(1, len(log), 7):
        report, line = gnomes.verify(log[:end]), log[:end].rstrip(b"\n").count(b"\n") + 1
        assert report.verdict == "cannot_check"
        assert f"line {line} " in report.fault.message.lower()
        assert "cut short" in report.fault.message


def test_a_log_without_its_seed_is_still_compared_with_receipts():
    match, cut = eventful("sweet"), b"".join(LINES[:10])
    assert found(cut, [match.receipt(9)]) == ("cannot_check", 9, "no_seed")
    assert found(cut, [match.receipt(10)]) == ("invalid", 10, "receipt")


def test_the_limits_themselves_are_allowed():
    assert list(read_records(b'{"a":%s%s}' % (b"[" * 31, b"]" * 31)))
    assert list(read_records(b'{"a":[%d,%d]}\n' % (2**53 - 1, 1 - 2**53)))
    assert list(read_records(b'{"a":"%s"}' % (b"x" * (MAX_RECORD_BYTES - 8))))
    assert gnomes.verify(LOG.ljust(MAX_LOG_BYTES)).valid


PAST_A_LIMIT = {
    "large": (lambda: LOG.ljust(MAX_LOG_BYTES + 1), "more than the limit of 64 MiB", 1),
    "a gzip bomb": (lambda: gzip.compress(bytes(2**24)) * 1000, "more than the limit of 64 MiB", 200),
    "one deeper": (lambda: b'{"a":%s%s}\n' % (b"[" * 32, b"]" * 32), "Line 1 is nested deeper", 1),
    "deep": (lambda: LINES[0] + b'{"a":' * 10**6, "Line 2 is nested deeper", 1),
    "deep arrays": (lambda: b"[" * 10**6, "Line 1 should begin a JSON object", 1),
    "a long string": (lambda: b'{"a":"%s"}' % (b"x" * MAX_RECORD_BYTES), "limit of 4 MiB", 1),
    "a long list": (lambda: b'{"a":[%s0]}' % (b"0," * MAX_RECORD_BYTES), "limit of 4 MiB", 1),
    "many quotes": (lambda: b'{"a":' + b'\\"' * MAX_RECORD_BYTES, "limit of 4 MiB", 1),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_in_bounded_memory(name):
    make, message, max_mib = PAST_A_LIMIT[name]
    data = make()
    tracemalloc.start()
    try:
        assert message in cause(data)
        assert tracemalloc.get_traced_memory()[1] < max_mib * 2**20
    finally:
        tracemalloc.stop()


def test_records_are_counted(monkeypatch):
    monkeypatch.setattr(scanner, "MAX_RECORDS", 5)
    assert cause(LOG) == "Line 6 is past the limit of 5 records."


KEYS = st.text(st.characters(max_codepoint=127), max_size=3)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(max_size=8) | st.text('"\\[}\n'),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(
    st.lists(st.dictionaries(KEYS, VALUES, max_size=3), max_size=3),
    st.sampled_from([None, 0, 2]),
    st.booleans(),
)
def test_any_layout_of_any_records_reads_as_the_same_canonical_bytes(records, indent, escaped):
    compact = [
        json.dumps(each, separators=(",", ":"), sort_keys=True, ensure_ascii=False) for each in records
    ]
    laid_out = [json.dumps(each, indent=indent, ensure_ascii=escaped) for each in records]
    for lines in (compact, laid_out):
        read = [(value, canonical.decode()) for _, value, canonical in read_records("\n".join([*lines, ""]))]
        assert read == list(zip(records, compact, strict=True))
