import json
import tempfile
import threading
import time
import tracemalloc
from functools import cache
from statistics import median

import gnome_core as gnomes
from tests.benchmarks.measure import Figure, rate
from tests.core.audit.hosts import Forgery, Hosted
from tests.servers import ServerProcess, Table

MIB = 2**20


@cache
def long_log(deals):
    """Its moves are signed. One emoji would make it four times as large if it were read as a str."""
    match = Hosted("sweet", options={"deals": deals}, clock=None, names=["Ada 🍄", "Bo", "Cy"])
    while match.position.question:
        match.move()
    return match.log


def bench_verify_as_logs_are_passed_round():
    log = long_log(10)
    crlf, indented = log.replace(b"\n", b"\r\n"), json.dumps(Forgery(log).records, indent=2)
    for name, data in [("as exported", log), ("with CRLF", crlf), ("as an indented array", indented)]:
        speed = rate(lambda data=data: gnomes.verify(data).entries)
        yield Figure(f"sweet: verify with every move signed, {name}", speed, "entries/s", 10_000)


def bench_memory_of_verifying():
    def peak(log):
        tracemalloc.start()
        assert gnomes.verify(log).valid
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most / len(log)

    small, large = long_log(10), long_log(100)
    gnomes.verify(small)  # Imports and caches are no part of it.
    of_small, of_large = peak(small), peak(large)
    yield Figure(f"verify: peak memory besides a file of {len(small) / MIB:.1f} MiB", of_small, "× the file")
    yield Figure(f"verify: peak memory besides a file of {len(large) / MIB:.1f} MiB", of_large, "× the file")
    yield Figure("verify: the second against the first", of_large / of_small, "times", at_most=1.1)


def bench_a_move_during_a_long_verification():
    log = long_log(100)
    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder) as server, server.client() as client:
        table = Table(client, scenario_text="deals = 100")

        def latency():
            time.sleep(0.005)  # So that the match outlasts the verification.
            start = time.perf_counter()
            table.move()  # It reads the prompt too, since a stall could fall on any call.
            return 1000 * (time.perf_counter() - start)

        idle, busy, reports = [latency() for _ in range(200)], [], []
        with server.client() as arbiter:
            verifying = threading.Thread(target=lambda: reports.append(arbiter.verify_log(log)))
            start = time.perf_counter()
            verifying.start()
            while verifying.is_alive():
                busy.append(latency())
            took = time.perf_counter() - start
    assert reports[0].valid
    yield Figure(f"VerifyLog: {reports[0].entries:,} signed entries", took, "s")
    yield Figure("a move on an idle server, median", median(idle), "ms")
    yield Figure("a move during that verification, median", median(busy), "ms")
    yield Figure("a move during that verification, slowest", max(busy), "ms", at_most=250)
