"""Tests retries and resumed streams against a scripted channel."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import grpc_testing
import pytest

from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_client import CallFailed, Client, Ticket
from gnome_core.log.signatures import Signer
from tests.servers import eventually

SERVICE = pb.DESCRIPTOR.services_by_name["MatchService"]
HOST = Signer(b"h" * 32)
OK, UNAVAILABLE = grpc.StatusCode.OK, grpc.StatusCode.UNAVAILABLE


class Script:
    """Lets the test act as the server, while the client runs on a thread."""

    def __init__(self, threads):
        self.channel = grpc_testing.channel([SERVICE], grpc_testing.strict_real_time())
        self.client = Client(self.channel, receipts=False, api_key="key")
        self.seat = self.client.rejoin(Ticket("m", 0, "00" * 32, HOST.public_key, "token", "11" * 32))
        self.start = threads.submit

    def answer(self, name, response=None, status=OK):
        self.metadata, request, rpc = self.channel.take_unary_unary(SERVICE.methods_by_name[name])
        rpc.terminate(response, (), status, "scripted")
        return request

    def stream(self, updates, status, end_when=lambda: True):
        _, request, rpc = self.channel.take_unary_stream(SERVICE.methods_by_name["WatchMatch"])
        after_seq = request.after_seq
        for each in updates:
            rpc.send_response(
                pb.WatchMatchResponse(update=each) if each else pb.WatchMatchResponse(heartbeat={})
            )
        eventually(end_when)  # A failure discards what the client has not read.
        rpc.terminate((), status, "scripted")
        return after_seq


@pytest.fixture
def script():
    with ThreadPoolExecutor(1) as threads:
        yield Script(threads)


def update(seq, prompt=None, over=False):
    status = match_pb2.STATUS_FINISHED if over else match_pb2.STATUS_PLAYING
    asked = prompt and {"id": prompt, "hash": "ab", "choices": [{"text": "draw"}]}
    return match_pb2.Update(seq=seq, snapshot={"status": status, "prompt": asked})


def accepted(seq, signer=HOST):
    receipt = signer.receipt("m", seq, "cd")
    return pb.SubmitCommandResponse(receipt={"seq": seq, "hash": "cd", "signature": receipt.signature})


def test_a_retry_sends_an_identical_request(script):
    done = script.start(script.seat.submit, match_pb2.Prompt(id=3), "draw")
    sent = [
        script.answer("SubmitCommand", status=each)
        for each in (UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.INTERNAL)
    ]
    sent.append(script.answer("SubmitCommand", accepted(4)))
    assert (done.result(10).seq, sent, len(sent[0].request_id)) == (4, [sent[0]] * 4, 36)
    assert {("authorization", "Bearer token"), ("x-api-key", "key")} <= set(script.metadata)


def test_each_new_call_has_a_new_id_and_the_callers_request_is_left_alone(script):
    request, ids = pb.CreateMatchRequest(game="sweet"), set()
    for _ in range(2):
        script.start(script.client.call, request)
        ids.add(script.answer("CreateMatch", pb.CreateMatchResponse()).request_id)
    assert (len(ids), request.request_id) == (2, "")


@pytest.mark.parametrize(
    "status", ["FAILED_PRECONDITION", "ABORTED", "INVALID_ARGUMENT", "PERMISSION_DENIED"]
)
def test_a_refusal_is_not_retried(script, status):
    done = script.start(script.seat.submit, match_pb2.Prompt(id=3), "draw")
    script.answer("SubmitCommand", status=grpc.StatusCode[status])
    assert done.exception(10).status.name == status


def test_a_call_fails_when_the_server_is_unavailable_for_too_long(script):
    done = script.start(Client(script.channel, patience=0).get_match, "m")
    script.answer("GetMatch", status=UNAVAILABLE)
    assert done.exception(10).status is UNAVAILABLE


def test_a_receipt_that_the_host_did_not_sign_is_not_saved(script):
    done = script.start(script.seat.submit, match_pb2.Prompt(id=3), "draw")
    script.answer("SubmitCommand", accepted(4, Signer(b"x" * 32)))
    assert (type(done.exception(10)), script.seat.receipts) == (CallFailed, [])


def test_a_stream_resumes_after_the_last_update_however_it_ended(script):
    received = []
    done = script.start(received.extend, (each.seq for each in script.client.watch("m")))
    resumed_after = [
        script.stream([update(1), None, update(2)], UNAVAILABLE, end_when=lambda: 2 in received),
        script.stream([update(2)], OK),  # Even OK is a break if the match is not over.
        script.stream([], UNAVAILABLE),
        script.stream([update(3), update(4, over=True)], OK),
    ]
    done.result(10)
    assert (resumed_after, received) == ([0, 2, 2, 2], [1, 2, 3, 4])


def test_a_prompt_is_answered_once_and_a_late_answer_does_not_stop_play(script):
    done = script.start(script.seat.play, lambda update: update.snapshot.prompt.choices[0])
    script.stream([update(3, prompt=3), update(4, prompt=3), update(5, prompt=5), update(6, over=True)], OK)
    answered = [
        script.answer("SubmitCommand", accepted(5)),
        script.answer("SubmitCommand", status=grpc.StatusCode.ABORTED),
    ]
    assert [each.prompt_id for each in answered] == [3, 5]
    assert done.result(10).status == match_pb2.STATUS_FINISHED
