"""The tournament's state is a value."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnome_core.testing.immutability import check_immutable
from gnome_core.tournament import events
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.evolve import evolve
from gnome_core.tournament.vector import Vector
from tests.core.tournament.events import checked_evolve, eventful, outcome, plan, play, played, table


@pytest.mark.parametrize(
    "keys",
    [
        {"format": "swiss", "paired_seeds": True, "rounds": 2},
        {"format": "round-robin"},
        {"format": "knockout"},
        {"format": "gauntlet", "sprt": True, "rounds": 2},
        {"format": "league", "game": "awakens", "rounds": 3},
        {"format": "ladder", "rounds": 4},
    ],
)
def test_every_state_is_immutable_and_later_events_leave_it_unchanged(keys):
    copies = [(state, pickle.dumps(state)) for _, state in eventful(read_definition(table(7) | keys).plan)]
    last = copies[-1][0]
    fixture = [each for each in last.fixtures if each.played][-1]
    seats = len(fixture.entrants)
    check_immutable(checked_evolve(last, events.Amended(fixture.number, (1,) * seats, (0,) * seats, "why")))
    for state, copy in copies:
        check_immutable(state)
        assert state == pickle.loads(copy)


@pytest.mark.parametrize(
    "event",
    [
        events.MatchStarted(2, (0, 1)),
        events.MatchStarted(3, (0, 1)),
        events.Walkover(0),
        events.MatchEnded(1, "", outcome([1, 0]), ()),
        events.Amended(0, (1, 2), (0, 0), "why"),
    ],
)
def test_an_event_for_the_wrong_match_does_not_fold(event):
    with pytest.raises(LookupError):
        evolve(play(plan("swiss", 4), until=played), event)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 63, 64, 4031, 4096]), st.integers(0, 10**6)), max_size=6))
def test_a_vector_behaves_like_a_list(changes):
    vector, model = Vector(), []
    for count, spot in changes:
        before, items = vector, list(model)
        added = range(len(model), len(model) + count)
        vector, model = vector.extend(added), [*model, *added]
        if model:
            index = spot % len(model)
            vector, model[index] = vector.put(index, -spot), -spot
            assert (vector[index], vector.after(index)) == (-spot, model[index:])
        assert (list(vector), len(vector), list(before)) == (model, len(model), items)
        assert vector == Vector().extend(model)
        with pytest.raises(IndexError):
            vector[len(model)]
