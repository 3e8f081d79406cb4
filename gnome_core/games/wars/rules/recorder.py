"""The recorder that the rules of a battle write their events to, and sums over a roll."""

from gnome_core.chance import Chance, Dice
from gnome_core.games.wars import events
from gnome_core.games.wars.events import WarsEvent
from gnome_core.games.wars.evolve import evolve
from gnome_core.games.wars.state import State
from gnome_core.kit import Recorder
from gnome_core.values import Roll

THICK_SKIN_PIERCED = 4


class BattleRecorder(Recorder[State, WarsEvent]):
    """A recorder that also rolls the dice, and wounds figures."""

    def __init__(self, state: State, chance: Chance) -> None:
        super().__init__(state, evolve)
        self._chance = chance

    def roll(
        self,
        label: str,
        purpose: str,
        sides: int = 6,
        *,
        dice: int = 1,
        modifier: int = 0,
        needed: int | None = None,
    ) -> Roll:
        """Rolls dice without recording anything. `label` is the part of the chance label after the turn."""
        stream = self.stream(label)
        faces = tuple(stream.die(sides) for _ in range(dice))
        return Roll(sides, faces, modifier, needed, purpose)

    def stream(self, label: str) -> Dice:
        return self._chance.stream(f"turn/{self.state.turn}/{label}")

    def saved(self, label: str, id: int, hits: int = 1) -> bool:
        """Returns whether a bear's thick skin (W37), and then any saving throw (W58), cancel all the hits."""
        profile = self.state.profile(self.state.figures[id])
        if profile.bear:
            roll = self.roll(label, "thick_skin", dice=hits, needed=THICK_SKIN_PIERCED)
            hits = successes(roll)
            self.record(events.HideTested(id, roll, not hits))
        if hits and profile.save:
            roll = self.roll(label, "save", dice=hits, needed=profile.save)
            hits -= successes(roll)
            self.record(events.SaveRolled(id, roll, not hits))
        return not hits

    def wound(self, label: str, figure: int, hits: int = 1) -> None:
        if hits and not self.saved(label, figure, hits):
            self.record(events.FigureFell(figure))


def successes(roll: Roll) -> int:
    return sum(face + roll.modifier >= (roll.needed or 0) for face in roll.faces)


def total(roll: Roll) -> int:
    return sum(roll.faces) + roll.modifier * len(roll.faces)
