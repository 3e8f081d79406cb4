"""A log's times cannot be checked, but the deadlines that follow from them can."""

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST, OnTimeout
from tests.core.audit.hosts import CLOCK, START, Forgery, Hosted, found

# The three joins are half a second apart. The first prompt then allows 2 s of grace and a bank of 60 s.
OPENED = START + 1500
DEADLINE = OPENED + 62_000


def hosted_match(**terms):
    return Hosted("sweet", keyed=(), **terms)


def ending_with(match, **changes):
    """Returns the match's log with its last entry changed, and an abort after it."""
    seq = match.position.seq
    forgery = Forgery(match.do(HOST, lifecycle.Abort("enough"), after=10**7).log)
    forgery[seq].update(changes)
    return forgery.sealed()


def time_fault_text(log):
    fault = gnomes.verify(log).fault
    assert fault.kind == "time"
    return fault.message, fault.expected, fault.found


def test_a_move_is_in_time_up_to_the_deadline_itself():
    assert found(ending_with(hosted_match().move(), at=DEADLINE - 1)) == "valid"
    assert found(ending_with(hosted_match().move(), at=DEADLINE)) == "valid"
    assert time_fault_text(ending_with(hosted_match().move(), at=DEADLINE + 1)) == (
        "A move by Ada (seat 0) was accepted 0.001 s after the deadline.",
        "an answer within 62 s, or a time-out",
        "an answer after 62.001 s",
    )


def test_a_seat_cannot_be_timed_out_until_the_deadline_has_passed():
    assert found(ending_with(hosted_match().time_out(), at=DEADLINE + 1)) == "valid"
    assert time_fault_text(ending_with(hosted_match().time_out(), at=DEADLINE)) == (
        "The host timed out Ada (seat 0) too soon.",
        "no time-out until more than 62 s had passed",
        "one after 62 s",
    )


@pytest.mark.parametrize(
    ("claim", "described"),
    [
        ({"deadline": DEADLINE - 2000}, "a deadline after 60 s"),
        ({"deadline": DEADLINE + 1}, "a deadline after 62.001 s"),
        ({"deadline": OPENED - 250}, "a deadline after -0.25 s"),
        ({}, "nothing"),
    ],
)
def test_a_time_out_records_the_true_deadline(claim, described):
    log = ending_with(hosted_match().time_out(), command={"type": "timeout", **claim})
    assert time_fault_text(log)[1:] == ("a deadline after 62 s", described)


def test_the_bank_loses_what_was_used_past_the_grace_and_gains_the_increment():
    match = hosted_match().move(after=12_000).move(after=0).move(after=0)
    assert match.position.question.seat == 0
    by_hand = OPENED + 12_000 + 2000 + (60_000 - 10_000 + 1000)
    match.time_out()
    without_increment = {"type": "timeout", "deadline": by_hand - 1000}
    assert found(ending_with(match.at(7), command={"type": "timeout", "deadline": by_hand})) == "valid"
    assert found(ending_with(match.at(7), command=without_increment)) == ("invalid", 7, "time")


def test_the_time_of_a_pause_must_be_refunded():
    match = (
        hosted_match()
        .do(HOST, lifecycle.Pause(""), after=1000)
        .do(HOST, lifecycle.Resume(""), after=30_000)
        .time_out()
    )
    given_back, kept = ({"type": "timeout", "deadline": DEADLINE + extra} for extra in (30_000, 0))
    assert found(ending_with(match.at(6), command=given_back)) == "valid"
    assert found(ending_with(match.at(6), command=kept, at=DEADLINE + 1)) == ("invalid", 6, "time")


def test_nobody_moves_or_runs_out_of_time_during_a_pause():
    for match in (hosted_match().move(), hosted_match().time_out()):
        forgery = Forgery(match.log)
        forgery.records.insert(4, Forgery(hosted_match().do(HOST, lifecycle.Pause("")).log)[4])
        assert found(forgery.renumber().sealed()) == ("invalid", 5, "illegal")


def test_time_never_runs_backwards():
    assert found(ending_with(hosted_match().move(), at=OPENED)) == "valid"
    message, *_ = time_fault_text(ending_with(hosted_match().move(), at=OPENED - 1))
    assert message == "The entry is dated 0.001 s before the one that it follows."


def test_a_hosted_entry_cannot_leave_its_time_out():
    forgery = Forgery(hosted_match().time_out().finish().log)
    del forgery[4]["at"]
    assert found(forgery.sealed()) == ("invalid", 4, "time")


def test_a_time_out_has_the_consequence_that_the_header_promised():
    forfeited = Forgery(hosted_match(clock=replace(CLOCK, on_timeout=OnTimeout.FORFEIT)).time_out().log)[4][
        "events"
    ]
    fault = gnomes.verify(ending_with(hosted_match().time_out(), events=forfeited)).fault
    assert (fault.seq, fault.kind, fault.found) == (4, "events", "Ada forfeits: out of time.")


def test_a_deadline_needs_a_clock():
    match = hosted_match(clock=None).do(HOST, lifecycle.Timeout())
    assert (
        "no clock" in time_fault_text(ending_with(match, command={"type": "timeout", "deadline": OPENED}))[0]
    )


def test_a_shorter_clock_cannot_be_written_in_afterwards():
    forgery = Forgery(hosted_match().time_out().finish().log)
    forgery.header["clock"]["bank_ms"] = 1000
    assert found(forgery.sealed()) == ("invalid", 1, "header")
    assert found(forgery.reread_header().sealed()) == ("invalid", 4, "time")
