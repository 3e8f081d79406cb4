"""Runs a short version of `make soak`."""

import copy
import sys

import pytest

from tests.programs import missing
from tests.server import cluster as postgres
from tests.soak.audit import problems
from tests.soak.run import soak

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults need Linux")


def test_three_servers_on_postgresql_lose_nothing(tmp_path):
    if not postgres.programs():
        missing(postgres.NEEDED)
    with postgres.Cluster() as cluster:
        result = soak(tmp_path, cluster, seed=1, faults=10, commands=800)
    assert result.problems == []
    assert all(result.counts[each] for each in ("retries", "streams cut", "requests repeated"))


def test_sqlite_loses_nothing_and_the_audit_would_have_noticed(tmp_path):
    result = soak(tmp_path, None, seed=1, faults=8, commands=500)
    assert result.problems == []
    assert result.counts["retries"]

    def noticed(corrupt):
        table = copy.copy(result.tables[0])
        table.received, table.answers = copy.deepcopy((table.received, table.answers))
        corrupt(table, next(answers for answers in table.answers.values() if answers[0]))
        return " ".join(problems(table, table.log, result.host_key))

    assert "a watcher" in noticed(lambda table, _: table.received[0].pop(1))
    assert "a watcher" in noticed(lambda table, _: table.received[0].insert(1, table.received[0][1]))
    assert "not in the log" in noticed(lambda _, answers: setattr(answers[0], "hash", "0" * 64))
    assert "one for each receipt" in noticed(lambda _, answers: answers.insert(0, None))
    assert "another answer" in noticed(lambda _, answers: answers.append(None))
    assert "not verify" in noticed(
        lambda table, _: setattr(table, "log", table.log.replace(b'"at":1', b'"at":2'))
    )
