"""What the shared harness needs to know of this game."""

from itertools import combinations
from pathlib import Path

from gnome_core import read_toml
from gnome_core.games.wars.rules.melee import in_contact
from gnome_core.games.wars.table.figures import Status

ODDITIES = read_toml(Path(__file__).with_name("oddities.toml").read_bytes())
TABLES = {
    "skirmish": {"options": {"turns": 3}},
    "honey-farm": {"scenario": "honey-farm", "options": {"turns": 2}},
    "pitched": {
        "rules": 2,
        "scenario": "pitched",
        "seats": 4,
        "options": {"turns": 2, "armies": ["swiss", "german"]},
    },
    "oddities": {"rules": 2, "scenario": ODDITIES, "seats": 3, "options": {"turns": 2}},
}


def check_pieces(state):
    assert [id for unit in state.units for id in unit.figures] == [each.id for each in state.figures]
    assert len(state.figures) == sum(len(unit.figures) for unit in state.board.options.units)
    bases, contacts = state.bases().values(), set()
    for base in bases:
        assert state.board.holds(base.at, base.radius)
        assert not state.board.terrain.crossed(base.at, base.at)
        assert not state.board.terrain.flooded(base.at, base.at)
    for a, b in combinations(bases, 2):
        if abs(a.at.x - b.at.x) <= 400 and abs(a.at.y - b.at.y) <= 400:
            assert not a.overlaps(b)
            if a.side != b.side and min(a.id, b.id) >= 0 and in_contact(state, a, b):
                contacts.add(frozenset((a.id, b.id)))
    assert contacts == {frozenset((c.mover, c.met)) for melee in state.melees for c in melee.contacts}
    locked = sorted(id for melee in state.melees for id in melee.figures)
    assert locked == [each.id for each in state.figures if each.locked]
    assert all(state.figures[id].status is Status.STANDING for id in locked)
