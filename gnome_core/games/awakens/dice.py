"""Rolls the game's dice, and records each result as a `Roll`."""

from functools import cache

from gnome_core.chance import Dice
from gnome_core.games.awakens.board import Direction
from gnome_core.values import Roll

STEP_DIE = 4


def roll_dice(dice: Dice, count: int, sides: int, purpose: str, modifier: int = 0) -> Roll:
    return Roll(sides, tuple([dice.die(sides) for _ in range(count)]), modifier, None, purpose)


def roll_move(dice: Dice, arrow_die: tuple[Direction, ...]) -> tuple[Direction, int, tuple[Roll, Roll]]:
    """Rolls the arrow die and the step die (A2). Returns the direction, the steps and the two rolls."""
    arrow, steps = dice.die(len(arrow_die)), dice.die(STEP_DIE)
    return arrow_die[arrow - 1], steps, _move_rolls(len(arrow_die), arrow, steps)


@cache
def _move_rolls(sides: int, arrow: int, steps: int) -> tuple[Roll, Roll]:
    return Roll(sides, (arrow,), 0, None, "arrow"), Roll(STEP_DIE, (steps,), 0, None, "steps")
