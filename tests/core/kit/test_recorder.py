"""Tests of `kit.Recorder`, with the reducer of Gnome Wars."""

from gnome_core.games.wars import GAME, events
from gnome_core.kit import Recorder
from tests.core.games.wars.table import statuses, table


def test_the_state_follows_the_events_and_each_is_reduced_once_and_only_on_demand():
    reduced = []

    def evolve(state, event):
        reduced.append(event)
        return GAME.evolve(state, event)

    fell, died = events.FigureFell(0), events.FiguresDied((0,))
    recorder = Recorder(table("rifleman 4,4"), evolve)
    recorder.record(fell)
    assert statuses(recorder.state) == ["down", "standing"]
    recorder.record(died)
    assert recorder.events == (fell, died)
    assert reduced == [fell]
    assert statuses(recorder.state) == ["dead", "standing"]
    assert reduced == [fell, died]
