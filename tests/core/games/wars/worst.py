"""Builds tables that are within every limit, but make one command as much work as possible."""

from msgspec.structs import replace

from gnome_core.games.wars.state import Intent, Ordering, Urge
from tests.core.games.wars.table import table

_NATION = {
    "weapons": [{"name": "long gun", "bands": [{"to": 200, "needs": 4}]}],
    "profiles": [
        {"name": "runner", "weapon": "long gun", "move": 36},
        {"name": "follower", "weapon": "long gun", "move": 36, "needs_officer": True},
        {"name": "racer", "weapon": "long gun", "move": 36, "bear": True},
    ],
}
_GO = "advance to unit 1 and fire at unit 1"


def _block(profile, x, y, pitch=1.1):
    return " ".join([profile, *(f"{x + n % 10 * pitch:.2f},{y + n // 10 * pitch:.2f}" for n in range(100))])


def _table(ours, theirs, *barriers, **keys):
    state = table(ours, theirs, *barriers, width=144, depth=72, **_NATION, **keys)
    return replace(state, phase=Ordering(0, Intent.MOVE))


def _posts(kind, west):
    places = ((west + n % 50 * 1.5, 1 + n // 50 * 1.7 + n % 2 * 0.8) for n in range(2000))
    return [f"{kind} {x:.2f},{y:.2f} {x:.2f},{y + 1.2:.2f}" for x, y in places]


def _bound(state, urge):
    """Unit 1 holds, and then comes the card of the bears."""
    bears = replace(state.units[0], bound=urge, quarry=1)
    return replace(state, units=(bears, *state.units[1:]), drawn=(1,), phase=Ordering(1, Intent.MOVE))


def worst_cases():
    """Each case is a name, a state and a command."""
    runners, racers, far = _block("runner", 2, 2), _block("racer", 2, 2, 2.1), _block("regular", 130, 58)
    fences = [f"fence {24 + n / 100:.2f},0 {24 + n / 100:.2f},72" for n in range(2000)]
    yield "gnomes among fences", _table(runners, far, *fences), _GO
    yield "bears among fences", _table(racers, far, *fences), _GO
    yield "rage among fences", _bound(_table(racers, far, *fences), Urge.RAGE), "hold"
    yield "a maze of walls", _table(runners, far, *_posts("wall", 15)), _GO
    yield "a maze of stone walls", _table(racers, far, *_posts("stone_wall", 23)), _GO
    slants = [f"wall {n / 100:.2f},72 144,{50 + n / 100:.2f}" for n in range(2000)]
    yield (
        "walls that are near misses",
        _table(_block("runner", 2, 50), _block("regular", 100, 41), *slants),
        _GO,
    )
    horde = [_block("regular", 24 + n % 3 * 11, 1 + n // 3 * 11) for n in range(9)]
    yield "an assault on 900", _table(runners, horde[-1], foes=horde[:-1]), "assault unit 1"
    yield "no officer, against 900", _table(_block("follower", 2, 12), horde[-1], foes=horde[:-1]), _GO
    hungry = _table(racers, far, friends=horde[:-1], honey=[[70, 12]])
    yield "honey behind 800 friends", _bound(hungry, Urge.HONEY), "hold"
    pairs = [(3 + n % 20 * 7, 2 + n // 20 * 10) for n in range(100)]
    ours, theirs = (" ".join(f"{x},{y + dy}" for x, y in pairs) for dy in (0, 3.5))
    crowd = [_block("regular", 1 + n * 17, 60) for n in range(8)]
    yield "a hundred duels", _table(f"runner {ours}", f"regular {theirs}", foes=crowd), "assault unit 1"
