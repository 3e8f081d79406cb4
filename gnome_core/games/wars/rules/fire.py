"""Aiming and firing small arms (W4, W12 to W15, W31)."""

from gnome_core.games.wars import events
from gnome_core.games.wars.refusals import Code, refused
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.armies import Weapon
from gnome_core.games.wars.table.figures import STANDING, Figure
from gnome_core.games.wars.table.geometry import INCH, Length, clearance, inches
from gnome_core.games.wars.table.terrain import COVER, PENALTY, Barrier, BarrierKind, Cover, Gaps, in_gap
from gnome_core.refusal import Refusal
from gnome_core.values import Value

EGG_OVER, EGG_THROUGH = 3, 4
RIDING_PENALTY = 1
_OPENINGS = (BarrierKind.DOOR, BarrierKind.WINDOW)


class Aim(Value):
    """What one figure's shot at one target needs in order to hit."""

    range: Length
    cover: Cover
    dice: int
    needed: int
    """This is the score needed before the modifier. It is 1 for an egg that cannot miss."""
    modifier: int

    @property
    def face(self) -> int:
        """This is the lowest face that hits."""
        return self.needed - self.modifier

    @property
    def can_hit(self) -> bool:
        """A shot that no face of a d6 could make may not be fired (W13)."""
        return self.face <= 6


def to_hit(
    weapon: Weapon, gap: Length, cover: Cover, riding: bool = False, opening: bool = False
) -> Aim | None:
    """Returns what a shot needs, or None if it is out of range.

    `riding` means that the shooter is a bear that moves this turn, and `opening` that the shot goes through a
    door or window.
    """
    if gap > weapon.reach:
        return None
    if weapon.thrown:
        outdoors = 1 if cover is Cover.OPEN else EGG_OVER
        return Aim(gap, cover, weapon.dice, EGG_THROUGH if opening else outdoors, 0)
    needed = next(band.needs for band in weapon.bands if gap <= band.to)
    penalty = PENALTY[cover] + RIDING_PENALTY if riding else PENALTY[cover]
    return Aim(gap, cover, weapon.dice, needed, -penalty)


def aim(
    state: State, shooter: Figure, weapon: Weapon, target: Figure, gaps: Gaps | None = None
) -> Aim | Refusal:
    """Returns what the shot needs, or the reason that it may not be fired.

    `shooter` must stand where it fires from, with `moved` set if it moves at all this turn. `gaps` replaces
    the state's gaps, for a shot that follows moves that are not recorded yet.
    """
    if target.side == shooter.side:
        return refused(Code.BAD_TARGET, "W43", shooter, f"may not aim at {target.name}, who is a friend")
    if target.status is not STANDING:
        return refused(
            Code.BAD_TARGET, "W43", shooter, f"may not aim at {target.name}, who is {target.status}"
        )
    if target.locked:
        return refused(Code.LOCKED, "W14", shooter, f"may not aim at {target.name}, who is locked in melee")
    if (gap := shooter.gap(target)) > weapon.reach:
        problem = f"is {inches(gap)} from {target.name}, and its {weapon.name} reaches {inches(weapon.reach)}"
        rule = "W27" if shooter.id < 0 else "W15" if weapon.thrown else "W12"
        return refused(Code.OUT_OF_RANGE, rule, shooter, problem, measured=gap, allowed=weapon.reach)
    obstacle = _obstacle(state, shooter, target, state.gaps if gaps is None else gaps)
    if obstacle is BarrierKind.WALL:
        return refused(Code.OUT_OF_SIGHT, "W3", shooter, f"cannot see {target.name} past a building wall")
    cover = COVER[obstacle] if obstacle else Cover.OPEN
    riding = shooter.moved and state.units[shooter.unit].bears
    found = to_hit(weapon, gap, cover, riding, obstacle in _OPENINGS)
    assert found
    if not found.can_hit:
        problem = f"would need {found.face} on a d6 to hit {target.name}, at {inches(gap)} with {cover} cover"
        return refused(Code.CANNOT_HIT, "W13", shooter, problem)
    return found


def _obstacle(state: State, shooter: Figure, target: Figure, gaps: Gaps) -> BarrierKind | None:
    """Returns the kind of the strongest barrier that counts on the line of fire (W4, W33)."""
    for each in state.board.terrain.touched(shooter.at, target.at):
        counts = each.kind is BarrierKind.WALL or not _behind(shooter, each) or _behind(target, each)
        if counts and not in_gap(each, shooter.at, target.at, gaps):
            return each.kind
    return None


def _behind(figure: Figure, barrier: Barrier) -> bool:
    return clearance(figure.at, barrier.start, barrier.end, figure.radius + INCH) <= 0


def shoot(recorder: BattleRecorder, shooter: Figure, target_id: int) -> None:
    state = recorder.state
    weapon, label = state.weapon(shooter), f"unit/{shooter.unit}/fire"
    assert weapon
    shot = aim(state, shooter, weapon, state.figures[target_id])
    if shooter.locked or isinstance(shot, Refusal):
        recorder.record(events.ShotLost(shooter.id, target_id))
        return
    if weapon.thrown:
        throw = recorder.roll(label, "egg", dice=shot.dice, needed=shot.needed) if shot.needed > 1 else None
        hits = successes(throw) if throw else shot.dice
        recorder.record(events.EggThrown(shooter.id, target_id, shot.range, throw, hits))
    else:
        roll = recorder.roll(label, "shot", dice=shot.dice, modifier=shot.modifier, needed=shot.needed)
        hits = successes(roll)
        recorder.record(events.ShotFired(shooter.id, target_id, shot.range, shot.cover, roll, hits))
    recorder.wound(label, target_id, hits)
