"""Who is caught by a blast, and what becomes of them (W30)."""

from collections.abc import Iterable

from gnome_core.games.wars import events
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.armies import BEAR_RADIUS
from gnome_core.games.wars.table.figures import Figure, Status, around
from gnome_core.games.wars.table.geometry import INCH, Length, Point, squared
from gnome_core.games.wars.table.terrain import BLAST_PROOF

SHELL_BLAST = 3 * INCH
SHELTERED = 4


def under_blast(state: State, at: Point, diameter: Length = SHELL_BLAST) -> list[Figure]:
    """Lists the figures with any part of their base under the circle. Revision 1 goes by their centres."""
    by_centre = state.board.revision == 1
    return [
        each
        for each in around(at, diameter + BEAR_RADIUS, state.figures)
        if each.status in (Status.STANDING, Status.DOWN)
        if 4 * squared(each.at, at) <= (diameter if by_centre else diameter + 2 * each.radius) ** 2
    ]


def kill(recorder: BattleRecorder, label: str, caught: Iterable[int], shelter_from: Point | None) -> None:
    """Rolls the saves of those who were caught. Walls give one only if `shelter_from` is given."""
    state, killed = recorder.state, []
    for id in caught:
        between = state.board.terrain.crossed(shelter_from, state.figures[id].at) if shelter_from else []
        if any(each.kind in BLAST_PROOF for each in between):
            roll = recorder.roll(label, "shelter", needed=SHELTERED)
            recorder.record(events.ShelterTested(id, roll, bool(successes(roll))))
            if successes(roll):
                continue
        if not recorder.saved(label, id):
            killed.append(id)
    if killed:
        recorder.record(events.FiguresDied(tuple(killed)))
