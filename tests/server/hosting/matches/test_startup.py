"""The wait for a program's first answer is off its clock, up to the tournament's `startup`."""

import pytest

from gnome_api.v1.match_pb2 import STATUS_FINISHED, STATUS_PLAYING
from tests.server.hosting.test_runner_lease import FakeRunner
from tests.server.raw_requests import failure

DEFINITION = """
game = "wars"
format = "knockout"
clock = 1
startup = 3
entrants = [{ name = "a", program = true }, { name = "b", program = true }]
"""


class SlowPrograms(FakeRunner):
    def wait(self, ms):
        now = self.server.time.now() - self.began
        self.renew(*range(now, now + ms, 500), now + ms)

    def prompted(self):
        seat = self.seats[self.wait_until(STATUS_PLAYING).prompt.seat]
        return seat, seat.snapshot().prompt

    def answer_after(self, ms):
        """Returns the seat that answered, and what is left in its bank."""
        seat, prompt = self.prompted()
        self.wait(ms)
        seat.submit(prompt, prompt.default)
        return prompt.seat, seat.snapshot().clocks.banks_ms[prompt.seat]


@pytest.fixture
def programs(server):
    return SlowPrograms(server, DEFINITION)


@pytest.mark.parametrize(("waited", "bank"), [(10, 1000), (3000, 1000), (3400, 600), (4000, 0)])
def test_only_the_wait_beyond_the_startup_time_is_charged(programs, waited, bank):
    assert programs.answer_after(waited)[1] == bank


def test_each_seat_has_it_for_its_first_answer_alone(programs):
    charged = {0: [], 1: []}
    while min(map(len, charged.values())) < 2:
        seat, bank = programs.answer_after(10)
        charged[seat].append(1000 - bank)
    assert [each[:2] for each in charged.values()] == [[0, 10], [0, 10]]


def test_a_program_that_never_starts_runs_out_of_time(server, programs):
    for ms, status in ((1500, STATUS_PLAYING), (2500, STATUS_PLAYING), (1, STATUS_FINISHED)):
        programs.wait(ms)
        server.time.set(server.time.now())
        programs.wait_until(status)


def test_a_program_has_it_again_when_its_runner_comes_back(programs):
    started = set()
    while len(started) < 2:
        started.add(programs.answer_after(0)[0])
    seat, prompt = programs.prompted()
    programs.renew(9000)
    assert failure(seat.submit, prompt, prompt.default).code == "PAUSED"
    programs.renew(10_000)
    assert programs.answer_after(2500)[1] == 1000
