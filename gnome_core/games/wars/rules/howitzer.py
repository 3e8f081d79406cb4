"""The borscht howitzer (W26 to W30)."""

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import Canister
from gnome_core.games.wars.events import Flight
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.refusals import Code, enemy_unit, refused
from gnome_core.games.wars.rules.blast import kill, under_blast
from gnome_core.games.wars.rules.fire import Aim, aim, why_not
from gnome_core.games.wars.rules.leadership import restrained, unsupported
from gnome_core.games.wars.rules.melee import update_melees
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes, total
from gnome_core.games.wars.state import State
from gnome_core.games.wars.table.armies import CANISTER, GUN_RADIUS
from gnome_core.games.wars.table.figures import STANDING, Figure, nearest_first
from gnome_core.games.wars.table.geometry import (
    INCH,
    Length,
    Point,
    distance,
    inches,
    on_bearing,
    squared,
)
from gnome_core.refusal import Refusal

GUN_MOVE = 6 * INCH
SOUP_LIMIT = 12
DEAD_ZONE = 36 * INCH
LONG_RANGE = 48 * INCH


def crew(state: State, unit: int) -> list[Figure]:
    """Lists the figures that serve the gun, which are standing, unlocked and within 1in of it (W26)."""
    gun = state.gun(unit)
    return [each for each in state.free(unit) if each.near(gun, INCH)] if gun else []


def served_gun(state: State, unit: int) -> Figure:
    if not (gun := state.gun(unit)):
        raise Refusal(Code.NO_CREW, "W26", f"Unit {unit} has no gun.")
    if not crew(state, unit):
        raise refused(Code.NO_CREW, "W26", gun, "has no crewman standing, unlocked and within 1in")
    return gun


def _loaded_gun(state: State, unit: int) -> tuple[Figure, int]:
    """Returns the gun and the size of its crew, if they may fire it (W26, W60)."""
    gun, serving = served_gun(state, unit), crew(state, unit)
    for each in serving:
        if unsupported(state, each):
            raise restrained(state, each, "fire the gun")
    return gun, len(serving)


def aim_canister(state: State, unit: int, order: Canister) -> tuple[Aim, list[Figure]]:
    """Returns the aim, and the figures that can be hit, nearest first. Raises Refusal if it is illegal."""
    gun, serving = _loaded_gun(state, unit)
    if not 1 <= order.crew <= serving:
        raise refused(Code.NO_CREW, "W27", gun, f"can use from 1 to {serving} crew, not {order.crew}")
    figures = nearest_first(gun.at, enemy_unit(state, gun.side, order.target, "W27"))
    shots = [(shot, each) for each in figures if (shot := aim(state, gun, CANISTER, each))]
    if not shots:
        raise why_not(state, gun, CANISTER, figures[0])
    return shots[0][0], [each for _, each in shots]


def aim_shell(state: State, unit: int, at: Point) -> Length:
    """Returns the range of the shell. Raises Refusal if it may not be fired."""
    gun, _ = _loaded_gun(state, unit)
    if not state.board.holds(at, 0):
        raise refused(Code.OFF_TABLE, "W47", gun, f"may not aim at {at}, which is off the table")
    gap = distance(gun.at, at) - gun.radius
    if not is_shell_range(gap):
        problem = f"is {inches(max(gap, 0))} from {at}, and a shell needs over {inches(CANISTER.reach)}"
        raise refused(Code.OUT_OF_RANGE, "W29", gun, problem, measured=gap)
    if in_dead_zone(state.board.options, gun.at, at):
        problem = (
            f"is {inches(min(gap, DEAD_ZONE - 1))} from {at}, in its dead zone of under {inches(DEAD_ZONE)}"
        )
        raise refused(Code.OUT_OF_RANGE, "W29", gun, problem, measured=gap)
    if state.board.terrain.walled(gun.at, at):
        raise refused(Code.OUT_OF_SIGHT, "W26", gun, f"cannot see {at} past a building wall")
    return gap


def is_shell_range(gap: Length) -> bool:
    """A gun fires shells only beyond the reach of its canister (W29)."""
    return gap > CANISTER.reach


def in_dead_zone(options: Options, gun: Point, at: Point) -> bool:
    """Returns whether the scenario forbids a shell at a point that is beyond canister range (W29)."""
    return options.howitzer_dead_zone and squared(gun, at) < (DEAD_ZONE + GUN_RADIUS) ** 2


def direct_on(gap: Length) -> int:
    """Returns the lowest face that scores a direct hit at this range (W29)."""
    return 5 if gap <= LONG_RANGE else 6


def flight_of(face: int, gap: Length) -> Flight:
    if face <= 2:
        return Flight.DUD
    return Flight.DIRECT if face >= direct_on(gap) else Flight.MISS


def fire_canister(recorder: BattleRecorder, unit: int, order: Canister) -> None:
    label, gun, serving = f"unit/{unit}/fire", served_gun(recorder.state, unit), crew(recorder.state, unit)
    shot, targets = aim_canister(recorder.state, unit, order)
    roll = recorder.roll(
        label, "canister", dice=shot.dice * order.crew, modifier=shot.modifier, needed=shot.needed
    )
    rerolls = recorder.roll(label, "soup", dice=roll.faces.count(1)) if 1 in roll.faces else None
    exploded = rerolls is not None and total(rerolls) >= SOUP_LIMIT
    hits = 0 if exploded else successes(roll)
    recorder.record(events.CanisterFired(unit, order.target, shot.range, shot.cover, roll, rerolls, hits))
    for _ in range(hits):
        if left := [each.id for each in targets if recorder.state.figures[each.id].status is STANDING]:
            recorder.wound(label, left[0])
    if exploded:
        recorder.record(events.GunExploded(unit))
        _blast(recorder, unit, gun.at, serving)
    update_melees(recorder)


def fire_shell(recorder: BattleRecorder, unit: int, at: Point) -> None:
    label, gap = f"unit/{unit}/fire", aim_shell(recorder.state, unit, at)
    roll = recorder.roll(label, "shell", needed=direct_on(gap))
    flight = flight_of(roll.faces[0], gap)
    if flight is Flight.DUD:
        recorder.record(events.ShellFired(unit, at, gap, roll, flight))
        return
    dice, modifier = (1, -1) if flight is Flight.DIRECT else (2, 0)
    drift = recorder.roll(label, "drift", dice=dice, modifier=modifier)
    spinner = recorder.roll(label, "spinner", 360, modifier=-1)
    landed = on_bearing(at, total(spinner), total(drift) * INCH)
    recorder.record(events.ShellFired(unit, at, gap, roll, flight, drift, spinner, landed))
    _blast(recorder, unit, landed, None)
    update_melees(recorder)


def _blast(recorder: BattleRecorder, unit: int, at: Point, serving: list[Figure] | None) -> None:
    """Resolves a blast (W30). `serving` is the crew in a soup explosion, and None for a shell."""
    doomed = serving if serving and recorder.state.board.revision == 1 else []
    caught = tuple(sorted({each.id for each in (*under_blast(recorder.state, at), *doomed)}))
    recorder.record(events.BlastStruck(unit, at, caught, shell=serving is None))
    kill(recorder, f"unit/{unit}/fire", caught, at if serving is None else None)
