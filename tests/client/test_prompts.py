"""The decisions of `PromptTracker`, which need no server."""

import grpc
import pytest

from gnome_api.v1.match_pb2 import Update
from gnome_client import CallFailed
from gnome_client.prompts import PromptTracker


def update(seq, prompt_id, choices=("draw",)):
    prompt = {"id": prompt_id, "choices": [{"text": text} for text in choices]}
    return Update(seq=seq, snapshot={"prompt": prompt})


def failure(status, code):
    return CallFailed(grpc.StatusCode[status], "scripted", code)


def with_an_answer_in_flight(**options):
    prompts = PromptTracker(**options)
    prompts.receive(update(3, 3))
    assert prompts.take() == update(3, 3)
    return prompts


def test_another_seats_prompt_is_not_taken():
    prompts = PromptTracker()
    prompts.receive(update(3, 3, choices=()))
    assert prompts.take() is None


def test_a_prompt_that_was_answered_is_not_taken_again():
    prompts = with_an_answer_in_flight()
    with prompts.settle():
        pass
    prompts.receive(update(4, 3))
    assert prompts.take() is None


def test_the_newest_prompt_waits_until_the_answer_in_flight_is_settled():
    prompts = with_an_answer_in_flight()
    with prompts.settle():
        prompts.receive(update(4, 4))
        prompts.receive(update(5, 5))
        assert prompts.take() is None
    assert prompts.take() == update(5, 5)


@pytest.mark.parametrize(
    ("status", "code"),
    [
        ("ABORTED", "PROMPT_CLOSED"),
        ("ABORTED", "TOO_LATE"),
        ("FAILED_PRECONDITION", "PAUSED"),
        ("FAILED_PRECONDITION", "MATCH_OVER"),
        ("FAILED_PRECONDITION", "CONCEDED"),
    ],
)
def test_a_superseded_answer_is_given_again_only_if_the_prompt_is_resent(status, code):
    prompts = with_an_answer_in_flight()
    with prompts.settle():
        raise failure(status, code)
    assert prompts.take() is None
    prompts.receive(update(5, 3))
    assert prompts.take() == update(5, 3)


@pytest.mark.parametrize(
    ("status", "code"),
    [("FAILED_PRECONDITION", "WRONG_PHASE"), ("UNAVAILABLE", ""), ("INTERNAL", "HOST_FAULT")],
)
def test_any_other_failure_is_raised(status, code):
    with pytest.raises(CallFailed, match=status), with_an_answer_in_flight().settle():
        raise failure(status, code)


def test_a_host_fault_can_be_treated_like_a_pause():
    prompts = with_an_answer_in_flight(survive_host_faults=True)
    prompts.fail(failure("INTERNAL", "HOST_FAULT"))
    prompts.receive(update(5, 3))
    assert prompts.take() == update(5, 3)
