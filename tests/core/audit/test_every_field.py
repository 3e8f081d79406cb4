"""Each field of real logs is changed, removed or joined by an unknown one, and no such log is valid."""

import copy
import random
from collections import defaultdict

import pytest

import gnome_core as gnomes
from gnome_api.v1.match_service_pb2 import AbortMatchRequest
from gnome_core.audit.report import FaultFound
from gnome_core.audit.rerun import rerun_entry
from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import first_position
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import read_log
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.sqlite.schema import read_secrets
from tests.core.audit.hosts import Forgery, eventful, holder, places
from tests.play import finished
from tests.servers import Table

pytestmark = pytest.mark.slow

GONE = object()
STRANGERS = (None, True, -1, 0, 2**53 - 1, "", "\x1b[2J", [], [[]], {}, {"type": "joined"})

pytestmark = pytest.mark.parametrize("game", gnomes.GAME_IDS)


def one_of_each_field(forgery, rng):
    """Fields are alike if they differ only in their entry and their places in lists."""
    alike = defaultdict(list)
    for path, value in places(forgery.records):
        types = (holder(forgery.records, path[:end]) for end in range(2, len(path) + 1))
        kind = [each.get("type") for each in types if isinstance(each, dict)]
        if len(path) > 1:
            alike[*kind, *(key for key in path if isinstance(key, str)), len(path)].append((path, value))
    return [(*rng.choice(group), [value for _, value in group]) for group in alike.values()]


def near(value, others, rng):
    """Returns a plausible false value: what the field holds elsewhere, or else the smallest change."""
    if unlike := [other for other in others if other != value]:
        return copy.deepcopy(rng.choice(unlike))
    match value:
        case bool():
            return not value
        case int():
            return value + 1
        case str():
            return value[:-1] + ("1" if value.endswith("0") else "0")
        case list():
            return [*value, *(value[:1] or [0])]
        case dict():
            return value | {"novelty": 1}
    return 0


def changed(log, unknown_fields=1):
    """Yields each path, and the log with a change there."""
    forgery, rng = Forgery(log), random.Random(len(log))
    for path, value, others in one_of_each_field(forgery, rng):
        for other in (near(value, others, rng), *rng.sample((GONE, *STRANGERS), unknown_fields)):
            if other is not GONE and canon(other) == canon(value):
                continue
            attempt = Forgery(log)
            if other is GONE:
                del holder(attempt.records, path)[path[-1]]
            else:
                holder(attempt.records, path)[path[-1]] = other
            yield path, attempt


def test_a_hosted_timed_and_signed_log_that_is_sealed_again(game):
    match = eventful(game)
    log, receipts, tried = match.log, [match.receipt()], 0
    assert gnomes.verify(log, receipts).valid
    for path, forgery in changed(log):
        in_closing = path[0] == match.position.seq + 1
        is_the_seal = in_closing or path[1:] == ("hash",)
        report = gnomes.verify(forgery.as_it_is() if is_the_seal else forgery.sealed(), receipts)
        names_the_log = path in [(0, "format"), (0, "version"), (0, "match_id"), (0, "host_key")]
        allowed = ("invalid", "cannot_check") if names_the_log or in_closing else ("invalid",)
        assert report.verdict in allowed, (path, report)
        assert (report.fault.message + report.fault.expected + report.fault.found).isprintable()
        tried += 1
    assert tried > 100


def test_a_log_from_a_real_server(game, client, served):
    table = Table(client, game, sign=True, seed="fields", clock={"bank_ms": 10**7})
    for _ in range(3):
        table.move()
    operator = Tokens(read_secrets(served.db).token_key).operator
    kept = client.call(AbortMatchRequest(match_id=table.id), operator).receipt
    log = client.export_log(table.id)
    key = Forgery(log).header["host_key"]
    receipt = gnomes.Receipt(kept.match_id, kept.seq, kept.hash, kept.signature, key)
    assert gnomes.verify(log, [receipt], key).valid
    for path, forgery in changed(log, unknown_fields=0):
        assert not gnomes.verify(forgery.as_it_is(), [receipt], key).valid, path


def test_no_event_of_a_whole_match_can_change_even_without_a_receipt(game):
    """Each entry is run from the true position before it, so that a long match stays quick."""
    log = finished(game).export()
    forgery, rng = Forgery(log), random.Random(0)
    steps = list(Verification(read_log(log)))
    positions = [first_position(steps[0].position.terms), *(step.position for step in steps)]
    fields = [each for each in one_of_each_field(forgery, rng) if each[0][1] == "events"]
    assert len(fields) > 30
    for (seq, *path), value, others in fields:
        for other in (near(value, others, rng), *rng.sample(STRANGERS, 2)):
            entry, before = copy.deepcopy(forgery[seq]), positions[seq - 1]
            holder(entry, path)[path[-1]] = other
            del entry["hash"]
            entry["hash"] = hashes.entry_hash(before.hash, before.terms.seed, seq, canon(entry)).hex()
            if canon(other) != canon(value):
                with pytest.raises(FaultFound) as raised:
                    rerun_entry(before, canon(entry))
                fault = raised.value.fault
                assert fault.seq == seq
                assert fault.kind in ("entry", "unknown") or "" != fault.expected != fault.found
