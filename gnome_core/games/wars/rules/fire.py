"""Aiming and firing small arms (W4, W12 to W15, W31, W55, W57, W62, W63)."""

from collections import Counter
from itertools import cycle, islice

from gnome_core.games.wars import events
from gnome_core.games.wars.refusals import Code, refused
from gnome_core.games.wars.rules.blast import kill, under_blast
from gnome_core.games.wars.rules.leadership import restrained, unsupported
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.armies import Weapon
from gnome_core.games.wars.table.figures import STANDING, Figure, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Length, Point, clearance, inches
from gnome_core.games.wars.table.terrain import COVER, PENALTY, Barrier, BarrierKind, Cover, Gaps, Terrain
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

    `riding` means that the shooter is a rider that moves this turn, and `opening` that the shot goes through
    a door or window.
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
) -> Aim | None:
    """Returns what the shot needs, or None if it may not be fired, in which case `why_not` gives the reason.

    `shooter` must stand where it fires from, with `moved` set if it moves at all this turn. `gaps` replaces
    the state's gaps, for a shot that follows moves that are not recorded yet.
    """
    if target.side == shooter.side or target.status is not STANDING or target.locked:
        return None
    if (gap := shooter.gap(target)) > weapon.reach or (shooter.id >= 0 and unsupported(state, shooter)):
        return None
    shot = _line_of_fire(state, shooter, weapon, target, gap, state.gaps if gaps is None else gaps)
    return shot if shot and shot.can_hit else None


def why_not(
    state: State, shooter: Figure, weapon: Weapon, target: Figure, gaps: Gaps | None = None
) -> Refusal:
    """Explains why `aim` gave None. It is apart because bots try many shots, and words are slow to make."""
    if shooter.id >= 0 and unsupported(state, shooter):
        return restrained(state, shooter, "fire")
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
    if not (shot := _line_of_fire(state, shooter, weapon, target, gap, state.gaps if gaps is None else gaps)):
        return refused(Code.OUT_OF_SIGHT, "W3", shooter, f"cannot see {target.name} past a building wall")
    problem = f"would need {shot.face} on a d6 to hit {target.name}, at {inches(gap)} with {shot.cover} cover"
    return refused(Code.CANNOT_HIT, "W13", shooter, problem)


def _line_of_fire(
    state: State, shooter: Figure, weapon: Weapon, target: Figure, gap: Length, gaps: Gaps
) -> Aim | None:
    """Returns what a shot that is in range needs, or None if a building wall is in the way."""
    board = state.board
    every = weapon.thrown and board.revision > 1
    obstacle = _obstacle(board.terrain, shooter, target, gaps, every)
    if obstacle is BarrierKind.WALL:
        return None
    cover = COVER[obstacle] if obstacle else Cover.OPEN
    if board.terrain.woods and not obstacle and _wooded(board.terrain, shooter.at, target.at, every):
        cover = Cover.LIGHT
    if worn := board.profiles[target.profile].cover:
        cover = with_own_cover(weapon, cover, worn)
    return to_hit(
        weapon, gap, cover, shooter.moved and state.units[shooter.unit].mounted, obstacle in _OPENINGS
    )


def with_own_cover(weapon: Weapon, cover: Cover, worn: Cover) -> Cover:
    """Returns the better of the terrain's cover and the figure's own, which hinders no throw (W57)."""
    return cover if weapon.thrown else max(cover, worn, key=PENALTY.__getitem__)


def _obstacle(
    terrain: Terrain, shooter: Figure, target: Figure, gaps: Gaps, every: bool
) -> BarrierKind | None:
    """Returns the kind of the strongest barrier that counts (W4, W33). With `every`, all do (W15)."""
    for each in terrain.touched(shooter.at, target.at):
        counts = every or each.kind is BarrierKind.WALL or not _behind(shooter, each) or _behind(target, each)
        if counts and not terrain.breached(each, shooter.at, target.at, gaps):
            return each.kind
    return None


def _behind(figure: Figure, barrier: Barrier) -> bool:
    return clearance(figure.at, barrier.start, barrier.end, figure.radius + INCH) <= 0


def _wooded(terrain: Terrain, start: Point, end: Point, every: bool) -> bool:
    """Woods on the line give cover, unless the shooter is firing out of them (W55)."""
    return any(
        each.touches(start, end) and (every or not each.touches(start, start) or each.touches(end, end))
        for each in terrain.woods
    )


def endangered(state: State, shooter: Figure, weapon: Weapon, target: Figure) -> list[Figure]:
    """Lists the others whom a shot could harm: those that share its hits (W62), or are in its blast (W63)."""
    if weapon.blast:
        return [each for each in under_blast(state, target.at, weapon.blast) if each.id != target.id]
    if not weapon.spread:
        return []
    close = [
        each for each in state.free(target.unit) if each.id != target.id and each.near(target, weapon.spread)
    ]
    seen = (
        each
        for each in nearest_first(target.at, close)
        if not state.board.terrain.walled(shooter.at, each.at)
    )
    return list(islice(seen, weapon.dice - 1))


def shoot(recorder: BattleRecorder, shooter: Figure, target_id: int) -> None:
    state = recorder.state
    weapon, target, label = state.weapon(shooter), state.figures[target_id], f"unit/{shooter.unit}/fire"
    assert weapon
    if shooter.locked or shooter.status is not STANDING or not (shot := aim(state, shooter, weapon, target)):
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
    if hits and weapon.blast:
        caught = tuple(each.id for each in under_blast(state, target.at, weapon.blast))
        recorder.record(events.EggBurst(shooter.id, target.at, weapon.blast, caught))
        kill(recorder, label, caught, target.at)
    elif hits > 1 and (others := endangered(state, shooter, weapon, target)):
        struck = tuple(each.id for each in islice(cycle([target, *others]), hits))
        recorder.record(events.HitsSpread(shooter.id, struck))
        for id, count in Counter(struck).items():
            recorder.wound(label, id, count)
    else:
        recorder.wound(label, target_id, hits)
