"""The engine's state machine, on the smallest game that there is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnome_core import Refusal
from gnome_core.engine.position import first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import advance
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST, Clock, OnTimeout, SeedSource
from tests.plugins import nim_module

nim = nim_module()
SEED = bytes(32)
CLOCK = Clock(bank_ms=1000, increment_ms=10, grace_ms=100, on_timeout=OnTimeout.DEFAULT)
HEADER = write_header(nim.GAME, 2, nim.Options(), SEED, SeedSource.CREATOR, clock=CLOCK)
FIRST = first_position(read_terms(HEADER, SEED, lambda id, revision: nim.GAME))
JOIN = lifecycle.Join("", "")


def after(*commands, position=FIRST):
    for by, command, at in commands:
        position = advance(position, by, command, at).position
    return position


STARTED = after((0, JOIN, 0), (1, JOIN, 0))


def test_a_match_goes_through_its_statuses():
    assert (FIRST.status, after((0, JOIN, 0)).started, STARTED.status) == ("joining", False, "playing")
    paused = after((HOST, lifecycle.Pause(""), 1), position=STARTED)
    assert (paused.status, paused.deadline) == ("paused", None)
    assert after((HOST, lifecycle.Abort(""), 2), position=paused).status == "aborted"
    assert after((1, lifecycle.Resign(), 1), position=STARTED).status == "finished"


def test_grace_is_spent_before_the_bank_and_a_pause_costs_nothing():
    pause = (HOST, lifecycle.Pause(""), 200), (HOST, lifecycle.Resume(""), 5200)
    moved = after(*pause, (0, nim.Take(1), 5300), position=STARTED)
    assert moved.timers.banks == (1000 - 200 + 10, 1000)
    assert moved.deadline == 5300 + 100 + 1000


def test_the_deadline_itself_is_in_time_for_a_move_and_too_early_for_a_time_out():
    timeout = lifecycle.Timeout(1100)
    assert (
        after((0, nim.Take(1), 1100), position=STARTED).state
        == after((HOST, timeout, 1101), position=STARTED).state
    )
    for command, code in (((0, nim.Take(1), 1101), "TOO_LATE"), ((HOST, timeout, 1100), "BAD_TIME")):
        with pytest.raises(Refusal) as raised:
            after(command, position=STARTED)
        assert raised.value.code == code


COMMANDS = [
    *((seat, command) for seat in (0, 1) for command in (JOIN, nim.Take(1), nim.Take(2), nim.Take(9))),
    (1, lifecycle.Resign()),
    *((HOST, command("")) for command in (lifecycle.Pause, lifecycle.Resume)),
]


@given(st.sampled_from([FIRST, STARTED]), st.lists(st.tuples(st.sampled_from(COMMANDS), st.integers(0, 600))))
def test_reducing_a_sealed_entry_gives_the_position_that_the_referee_gave(position, attempts):
    for (by, command), delay in attempts:
        try:
            step = advance(position, by, command, position.at + delay)
        except Refusal:
            continue
        assert apply(position, step.entry) == step.position
        assert (step.position.question is not None) == (step.position.started and not step.position.over)
        position = step.position
