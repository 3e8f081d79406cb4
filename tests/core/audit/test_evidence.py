"""A host that picks the winner, signs two endings or swaps a command, and players who try to frame one."""

import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple, replace

import gnome_core as gnomes
from gnome_core.log import lifecycle, statements
from gnome_core.log.canonical import canon
from gnome_core.log.records import HOST, OnTimeout
from tests.core.audit.hosts import (
    CLOCK,
    HOST_KEY,
    OTHER_KEY,
    Forgery,
    Hosted,
    eventful,
    found,
    holder,
    places,
)

BATTLE = Hosted("wars").moves(2)
ADA_WINS, BO_WINS = BATTLE.at(4).resign(1), BATTLE.at(4).resign(0)
UNSIGNED = Hosted("sweet", keyed=()).move(gnomes.find_game("sweet").parse("pick sea")).finish()
JOIN = UNSIGNED.steps[0].entry.command


def receipt(match, seq, statement="", ends=False, key=HOST_KEY):
    return key.receipt("final", seq, match.steps[seq - 1].entry.hash, statement, ends)


def rebuilt_under_another_key(match):
    forgery = Forgery(Hosted("wars", keyed=(), host_key=OTHER_KEY.public_key).finish().log)
    assert forgery.header["seed_commitment"] == match.position.terms.header.seed_commitment
    return forgery.sealed(OTHER_KEY)


def test_every_intervention_is_listed_and_an_honest_one_has_no_warning():
    report = gnomes.verify(eventful("sweet").log)
    assert list(map(astuple, report.interventions)) == [(12, "pause", None, "lunch"), (17, "timeout", 2, "")]
    assert (report.decided_by, report.warnings) == ("host", ())


def test_who_decided_the_match():
    paused = BATTLE.at(4).do(HOST, lifecycle.Pause("tea"))
    assert (gnomes.verify(paused.log).decided_by, gnomes.verify(paused.log).missing) == (
        None,
        "The log stops while the match is paused.",
    )
    assert gnomes.verify(paused.at(5).do(HOST, lifecycle.Resume("")).finish().log).decided_by == "play"
    assert gnomes.verify(paused.at(5).do(HOST, lifecycle.Abort("")).log).decided_by == "host"
    flagged = Hosted("wars", clock=replace(CLOCK, on_timeout=OnTimeout.FORFEIT)).time_out()
    report = gnomes.verify(flagged.log)
    assert (report.decided_by, report.interventions[0].reason, report.warnings) == ("host", "out of time", ())


@pytest.mark.parametrize(
    ("clock", "on_turn", "reason", "contradiction"),
    [
        (None, True, "out of time", "but the match has no clock."),
        (CLOCK, True, "Timed out", "but that seat still had 61.5 s."),
        (CLOCK, False, "out of time", "but that seat's clock was not running."),
        (None, True, "it did not join in time", "but that seat had joined by itself."),
        (None, True, "it left the event", None),
    ],
)
def test_a_forfeit_that_the_log_contradicts(clock, on_turn, reason, contradiction):
    match = Hosted("wars", clock=clock)
    seat = match.position.question.seat if on_turn else 1 - match.position.question.seat
    report = gnomes.verify(match.do(HOST, lifecycle.Forfeit(seat, reason)).log)
    assert (report.verdict, report.decided_by) == ("valid", "host")
    assert list(map(astuple, report.interventions)) == [(3, "forfeit", seat, reason)]
    assert [each[each.index("but ") :] for each in report.warnings] == (
        [contradiction] if contradiction else []
    )


def test_an_untimed_match_that_is_played_out_with_time_outs():
    match = Hosted("wars", clock=None)
    while not match.position.over:
        match.do(HOST, lifecycle.Timeout())
    report, count = gnomes.verify(match.log), len(match.steps) - 2
    assert (report.decided_by, len(report.interventions)) == ("host", count)
    assert report.warnings == (
        f"Warning: the match has no clock, yet the host logged {count} time-outs, starting with entry 3.",
    )


def test_two_signed_histories_convict_the_host_where_they_part():
    for other in (BO_WINS.log, [gzip.compress(BO_WINS.log)], [receipt(BO_WINS, 5, ends=True)]):
        report = gnomes.verify(ADA_WINS.log, other)
        assert (found(ADA_WINS.log, other), report.blame) == (("invalid", 5, "conflict"), "host")
    fault = gnomes.verify(ADA_WINS.log, BO_WINS.log).fault
    assert (fault.expected, fault.found) == (
        '"resign" by Ada (seat 0), as in the other log',
        '"resign" by Bo (seat 1)',
    )
    assert found(ADA_WINS.log, Hosted("wars", "another seed").finish().log) == ("invalid", 0, "conflict")
    longer = BATTLE.at(4).moves(2).finish()
    assert found(ADA_WINS.log, [receipt(longer, len(longer.steps), ends=True)]) == ("invalid", 5, "conflict")


def test_neither_a_prefix_nor_a_branch_nor_a_forgery_convicts_a_host():
    log, loaded = ADA_WINS.log, gnomes.load(ADA_WINS.log)
    branch = loaded.at(4).resign(0).export()
    borrowed = Forgery(branch)
    borrowed.closing["signature"] = Forgery(log).closing["signature"]
    edited = Forgery(log)
    edited[3]["hash"] = "0" * 64
    prefixes = [BATTLE.log, loaded.at(3).save()]
    for other in [log, *prefixes, branch, borrowed.as_it_is(), edited.as_it_is()]:
        assert found(log, other) == "valid"
        assert gnomes.verify(other, log).blame != "host"
    assert [found(each, log) for each in prefixes] == ["unfinished", "unfinished"]
    forged = rebuilt_under_another_key(ADA_WINS)
    assert found(log, forged) == ("cannot_check", 0, "other_receipts")
    assert found(log, forged, HOST_KEY.public_key) == "valid"
    assert gnomes.verify(forged, log, HOST_KEY.public_key).blame == "unknown"


def test_a_second_copy_does_not_let_a_renamed_match_escape_its_receipts():
    renamed = Hosted("wars", match_id="other").finish().log
    assert found(renamed, [renamed, ADA_WINS.receipt()]) == ("cannot_check", 0, "other_receipts")
    assert found(renamed, ADA_WINS.log) == ("cannot_check", 0, "other_receipts")


@pytest.mark.parametrize(
    ("seq", "statement", "said"),
    [
        (1, statements.join(0, replace(JOIN, name="Ada/")), "another name"),
        (1, statements.join(0, replace(JOIN, entropy="00")), "another entropy"),
        (1, statements.join(0, replace(JOIN, public_key="11" * 32)), "another key"),
        (1, statements.join(0, replace(JOIN, header_hash="11" * 32)), "another header hash"),
        (1, statements.join(1, JOIN), "another command"),
        (4, statements.move(0, 3, "pick fire"), "another command"),
        (4, statements.move(0, 3, "nonsense"), "another command"),
        (4, statements.move(1, 3, "pick sea"), "another command"),
        (4, statements.move(0, 2, "pick sea"), "another prompt"),
        (4, statements.resignation(0), "another command"),
        (5, statements.move(0, 4, "resign"), "another command"),
    ],
)
def test_a_log_that_contradicts_the_second_signature_and_only_the_hosts_counts(seq, statement, said):
    signed = receipt(UNSIGNED, seq, statement)
    report = gnomes.verify(UNSIGNED.log, [signed])
    assert (found(UNSIGNED.log, [signed]), report.blame) == (("invalid", seq, "receipt"), "host")
    assert said in report.fault.message
    genuine = receipt(UNSIGNED, seq, statements.resignation(2))
    elsewhere = receipt(UNSIGNED, 2, statement).command_signature
    by_a_player = receipt(UNSIGNED, seq, statement, key=OTHER_KEY).command_signature
    for signature in ("", genuine.command_signature, genuine.signature, elsewhere, by_a_player):
        assert found(UNSIGNED.log, [replace(signed, command_signature=signature)]) == "valid"


@given(st.text(max_size=64))
def test_no_name_frames_an_honest_host(name):
    match = Hosted("wars", names=(name, "Bo"), keyed=())
    assert (
        found(match.log, [receipt(match, 1, statements.join(0, match.steps[0].entry.command))])
        == "unfinished"
    )


@pytest.mark.parametrize(("late_by", "seat", "warned"), [(1, 0, False), (0, 0, True), (-900, 1, False)])
def test_a_note_that_shows_a_timed_out_move_was_in_time(late_by, seat, warned):
    match = Hosted("sweet")
    note = statements.late_move(seat, 3, match.position.deadline + late_by, "pick sea")
    report = gnomes.verify(match.time_out().finish().log, [receipt(match, 4, note)])
    assert (report.verdict, report.receipts_checked, bool(report.warnings)) == ("valid", 1, warned)


@pytest.mark.parametrize("after_the_cut", [b"", b"\n", b"\0\0\0\r\n"])
def test_a_line_cut_anywhere_keeps_the_intact_receipts(after_the_cut):
    first, second, third = (receipt(UNSIGNED, seq, "0/x}{") for seq in (1, 2, 3))
    lines = [
        json.dumps({"match_id": "final"} | json.loads(canon(each))).encode()
        for each in (first, second, third)
    ]
    for length in range(1, len(lines[1])):
        file = b"\xef\xbb\xbf" + lines[0] + b"\r\n" + lines[1][:length] + after_the_cut + lines[2] + b"\n"
        with pytest.warns(UserWarning, match="cut short in line 2"):
            assert gnomes.read_receipts(file) == (first, third)
    report = gnomes.verify(UNSIGNED.log, lines[0] + b"\n" + lines[1][:50])
    assert (report.verdict, report.receipts_checked, len(report.warnings)) == ("valid", 1, 1)
    with pytest.raises(gnomes.Refusal, match="cut short"):
        gnomes.read_receipts(lines[1][:50])


def test_a_whole_line_that_is_not_json_is_refused_and_not_dropped():
    line = canon(UNSIGNED.receipt())
    with pytest.raises(gnomes.Refusal, match="Line 1 is not valid JSON"):
        gnomes.read_receipts(line[:-1] + b",}\n" + line)


def test_an_illegal_move_cites_its_rule():
    forgery = Forgery(Hosted("sweet", keyed=()).moves(2).finish().log)
    forgery[5]["command"] = forgery[4]["command"]
    fault = gnomes.verify(forgery.sealed()).fault
    assert (fault.rule, "claims an element" in fault.rule_text) == ("S4", True)


def test_no_message_has_a_json_path():
    paths = set()
    for path, _ in places(Forgery(BATTLE.log).records[:3]):
        if path[0] == 2 and len(path) > 2 and path[1] == "events":
            forgery = Forgery(BATTLE.log)
            holder(forgery.records, path)[path[-1]] = 99_999
            fault = gnomes.verify(forgery.sealed()).fault
            assert not re.search(r"\w\[\d|\$\.", fault.message)
            paths.add(fault.path)
    assert any(re.match(r"events\[\d+\]\.", path) for path in paths)
