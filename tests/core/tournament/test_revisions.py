"""A stored tournament keeps the pairing code and the log format that it began with."""

import json
from hashlib import sha256

import msgspec
import pytest
from msgspec.structs import replace

from gnome_core import Refusal
from gnome_core.log.canonical import canon
from gnome_core.tournament import formats, log
from gnome_core.tournament.audit import audit_results
from gnome_core.tournament.definition import reader
from tests.core.tournament.events import eventful, plan, play, table
from tests.release.stored import LOGS

RELEASED = (LOGS / "tournament/results/tournament.jsonl").read_bytes()
HEADER = RELEASED.splitlines()[0]
PAIRED = {"games_per_pairing": 4, "paired_seeds": True}

# These were recorded with the first release. Never change one: add a pairing revision instead.
REVISION_1 = [
    ("round-robin", 7, (2,), {}, "e89d156a8f760f77"),
    ("round-robin", 8, (2,), PAIRED, "e9289a38b0b3a42c"),
    ("round-robin", 9, (4, 3), {}, "87e4c26f2936eb74"),
    ("round-robin", 8, (3,), {}, "a6138ae563b5b852"),
    ("swiss", 15, (2,), {}, "9b4f149de3a7742b"),
    ("swiss", 261, (2,), {}, "e0e26a616d07cf88"),
    ("swiss", 11, (4, 3), PAIRED, "046291e191057e61"),
    ("swiss", 39, (4, 3), {}, "62521e35a355dc4b"),
    ("swiss", 130, (4,), {}, "7dd8edd2e1d21232"),
    ("knockout", 13, (2,), {}, "78d1c8a5f9ec83c2"),
    ("knockout", 39, (4, 3), {}, "3ac6ca9a7e32412c"),
    ("knockout", 20, (3,), {}, "6930061cfb288c01"),
    ("gauntlet", 7, (4, 3), PAIRED, "b5d8b305ea0d7dcb"),
    ("gauntlet", 2, (3,), {}, "ecc010d6db7941f7"),
    ("league", 6, (2,), {}, "1b0f67b5dbee48e4"),
]


@pytest.mark.parametrize(("format", "field", "sizes", "keys", "digest"), REVISION_1)
def test_pairing_revision_1_gives_the_recorded_events_and_seeds(format, field, sizes, keys, digest):
    events, states = zip(*eventful(plan(format, field, sizes, 5, pairing=1, **keys)), strict=True)
    labels = [each.seed_label for each in states[-1].fixtures]
    assert sha256(canon([events, labels])).hexdigest()[:16] == digest


def test_every_format_of_revision_1_is_recorded():
    assert {case[0] for case in REVISION_1} == set(formats.PAIRING_REVISIONS[1])


def test_a_released_header_is_written_again_byte_for_byte():
    assert canon(log.read_header(HEADER)) == HEADER


class InOrder(formats.Swiss):
    def pair(self, state, field, round):
        return [field], ()


def test_a_later_pairing_revision_is_for_new_plans_only_and_leaves_their_digest_alone(monkeypatch):
    old = reader.read_definition(table(rounds=1))
    before = play(old.plan).played_tables()
    for module in (formats, reader):
        monkeypatch.setattr(module, "PAIRING_REVISIONS", {2: formats.FORMATS, 3: {"swiss": InOrder()}})
    new = reader.read_definition(table(rounds=1))
    assert (new.plan, new.digest) == (replace(old.plan, pairing=3), old.digest)
    assert b'"pairing":3' in canon(new.plan)
    assert play(new.plan).played_tables() == [(0, 1, 2, 3)] != before == play(old.plan).played_tables()


@pytest.mark.parametrize(
    ("header", "plan", "words"),
    [
        ({"version": 2, "plan": {}}, {}, "only tournament logs of version 1"),
        ({}, {"pairing": 99}, "pairing revision 99"),
        ({}, {"format": "pyramid"}, 'the format "pyramid"'),
        ({}, {"rules": 99}, "no rules revision 99"),
        ({}, {"game": "chess"}, 'no game "chess"'),
        ({}, {"handicaps": []}, "handicaps"),
    ],
)
def test_a_header_from_a_later_release_is_refused_and_cannot_be_checked(header, plan, words):
    stored = json.loads(HEADER)
    later = canon(stored | {"plan": stored["plan"] | plan} | header)
    with pytest.raises(Refusal, match=words):
        log.read_header(later)
    found = audit_results(lambda path: RELEASED.replace(HEADER, later), [])
    assert (found.verdict, words in found.problems[0].message) == ("cannot_check", True)


def test_the_header_of_another_kind_of_log_is_refused():
    with pytest.raises(Refusal, match="only tournament logs"):
        log.read_header(HEADER.replace(b"gnome-tournament", b"gnome-ladder"))


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (b'"deals":', b'"new":1,"deals":', "cannot_check"),
        (b'"seq":1}', b'"seq":1,"new":1}', "cannot_check"),
        (b'"seq":1}', b'"seq":"1"}', "invalid"),
    ],
)
@pytest.mark.parametrize("wording", ["Quite another message", "Object contains unknown field `x`"])
def test_a_verdict_does_not_depend_on_how_msgspec_words_its_errors(monkeypatch, old, new, verdict, wording):
    monkeypatch.setattr(msgspec.ValidationError, "__str__", lambda _: wording, raising=False)
    assert old in RELEASED
    assert audit_results(lambda path: RELEASED.replace(old, new, 1), []).verdict == verdict
