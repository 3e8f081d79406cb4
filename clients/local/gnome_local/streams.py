"""The calls that watch, replay, export and verify a match."""

from base64 import b64encode
from collections.abc import Iterator

from gnome_core.audit.verifier import Verification, verify
from gnome_core.engine import referee
from gnome_core.engine.referee import Step
from gnome_core.json_shape.reader import reader_for
from gnome_core.json_shape.updates import snapshot, update
from gnome_core.json_shape.writer import Json, write
from gnome_core.log.match_file import read_log
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import malformed
from gnome_local import requests
from gnome_local.calls import Call

_UPDATES_PER_PAGE = 100


def watch_match(call: Call, request: requests.WatchMatch) -> Iterator[Json]:
    match, viewer, cursor = call.match, call.match.viewer(call.token), call.input.cursor
    newest, after = match.position, request.after_seq if cursor is None else cursor
    if after > newest.seq:
        raise malformed(f"after_seq is {after}, but the match has only {newest.seq} entries.")
    steps = match.steps[after : after + _UPDATES_PER_PAGE]
    for step in steps:
        fields = update(step, viewer, step.position is newest, request.include_text)
        if step.position is newest:
            fields["snapshot"] |= match.ending()
        yield {"update": fields}
    if not steps and cursor is None:
        current = snapshot(newest, viewer, include_text=request.include_text) | match.ending()
        yield {"update": {"seq": newest.seq, "hash": newest.hash.hex(), "snapshot": current}}
    elif not steps:
        yield {"heartbeat": {"serverTime": call.now}}
    call.page.idle = (sent := after + len(steps)) == newest.seq
    if not (call.page.idle and newest.over):
        call.page.cursor = sent


def replay_match(call: Call, request: requests.ReplayMatch) -> Iterator[Json]:
    until = request.until_seq
    if until is not None and until < request.after_seq:
        raise malformed(f"until_seq is {until}, which is before after_seq, {request.after_seq}.")
    for step in _disclosed_steps(call) if request.log is None else _verified_steps(request.log):
        step.position.check_viewer(request.viewer)
        if until is not None and step.entry.seq > until:
            return
        if step.entry.seq > request.after_seq:
            yield {"update": update(step, request.viewer, True, request.include_text)}


def export_log(call: Call, request: requests.AboutMatch) -> Iterator[Json]:
    _disclosed_steps(call)
    yield {"chunk": b64encode(call.match.log()).decode()}


def verify_log(call: Call, request: requests.VerifyLog) -> Iterator[Json]:
    receipts = [reader_for(Receipt)(receipt, "receipt") for receipt in request.receipts]
    yield write(verify(request.log, [*receipts, *request.receipt_files], request.host_key or None))


def _disclosed_steps(call: Call) -> list[Step]:
    """Raises Refusal unless the match is over, and so has no more secrets."""
    call.match.viewer(call.token)
    referee.check_over(call.match.position)
    return call.match.steps


def _verified_steps(log: bytes) -> Iterator[Step]:
    verification = Verification(read_log(log), hosted=False)
    yield from verification
    verification.check()
