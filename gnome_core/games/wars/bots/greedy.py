"""The greedy bot.

It first estimates each order by treating the unit as one figure that moves in a straight line. It then finds
real paths for only the few orders that look best.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from heapq import nlargest
from typing import NamedTuple

from msgspec.structs import replace

from gnome_core.chance import Dice
from gnome_core.games.wars import commands
from gnome_core.games.wars.bots.placing import best_place
from gnome_core.games.wars.commands import Advance, Bout, WarsCommand
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.rules.bears import charge_die
from gnome_core.games.wars.rules.blast import under_blast
from gnome_core.games.wars.rules.fire import aim
from gnome_core.games.wars.rules.howitzer import GUN_MOVE, aim_canister
from gnome_core.games.wars.rules.leadership import leaderless
from gnome_core.games.wars.rules.melee import melee_dice
from gnome_core.games.wars.rules.orders import firing_from, limits_for
from gnome_core.games.wars.rules.scoring import GUN, HELD_WITHIN, OBJECTIVE, guards, worth
from gnome_core.games.wars.rules.tactics import (
    centre_of,
    cover_spots,
    destination,
    expand,
    fired_at,
    movement_of,
    paths_for,
)
from gnome_core.games.wars.state import Declaring, Deploying, Intent, Ordering, Pairing, State
from gnome_core.games.wars.table.armies import CANISTER, Weapon
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import Figure, nearest, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Point, distance, middle, toward, within
from gnome_core.games.wars.view import View, state_of
from gnome_core.values import T

# Values are in thousandths of a victory point.
POINT = 1000
_THREATS = 3
_SHORT_LIST = {1: 5, 2: 3}
"""This many orders are scored exactly, by revision. A released revision keeps its bots' moves."""
_Plain = commands.Hold | commands.Fire | Advance | commands.TakeCover | commands.Withdraw


def greedy(view: View, choices: Sequence[WarsCommand], rng: Dice) -> WarsCommand:
    state = state_of(view)
    match phase := state.phase:
        case Ordering():
            if phase.target is not None:
                return next((each for each in choices if isinstance(each, commands.Charge)), choices[0])
            scorer = _OrderScorer(state, phase)
            best = nlargest(_SHORT_LIST[view.revision], choices, key=scorer.estimate)
            return max(best, key=scorer.score_exactly)
        case Declaring():
            return max(choices, key=_OrderScorer(state, Ordering(phase.unit, Intent.MOVE)).declaration)
        case Pairing():
            pairs = [each for each in choices if isinstance(each, commands.Pair)]
            return max(pairs, key=lambda pair: sum(_bout_value(state, phase, each) for each in pair.bouts))
        case Deploying(int(unit)):
            return best_place(state, unit, choices)
    return choices[min(1, len(choices) - 1)]  # This is the nearest patient, if there is one.


def ranked(state: State, phase: Ordering, orders: Sequence[WarsCommand]) -> list[WarsCommand]:
    """Sorts the orders by their quick estimate, best first."""
    return sorted(orders, key=_OrderScorer(state, phase).estimate, reverse=True)


def points(chance: Fraction) -> int:
    """Converts a chance to thousandths, rounding down."""
    return POINT * chance.numerator // chance.denominator


def after_saves(state: State, figure: Figure, value: int) -> int:
    """Scales a value by the chance that a hit gets past the figure's thick skin and saving throw."""
    profile = state.profile(figure)
    chance = odds.unsaved(profile.bear, profile.save or 0)
    return value * chance.numerator // chance.denominator


@cache
def _yield(dice: int, face: int, spreads: bool) -> int:
    """Returns the thousandths of a figure that a shot hits. Only hits that spread can fell more than one."""
    return points(dice * odds.at_least(face) if spreads else odds.shot(dice, face))


@cache
def _canister_yield(crew: int, face: int, max_hits: int) -> int:
    return sum(min(count, max_hits) * points(p) for count, p in enumerate(odds.canister(crew, face)))


def _stake(state: State, figure: Figure) -> int:
    """Returns what a hit or a lost bout on the figure costs its side."""
    return after_saves(state, figure, POINT * worth(state, figure))


class _Party(NamedTuple):
    """A unit's free figures, which are treated as if they all stood at their centre."""

    figures: list[Figure]
    centre: Point
    weapons: list[tuple[Weapon, int]]
    """Each weapon comes with the number of figures that carry it."""


def _party(state: State, figures: list[Figure]) -> _Party:
    weapons = Counter(weapon for each in figures if (weapon := state.weapon(each)))
    return _Party(figures, centre_of(figures), list(weapons.items()))


def _duel(state: State, one: Figure, foes: Sequence[Figure], starter: int) -> int:
    """Returns the expected value of a bout for the side of `one`."""
    theirs = tuple(melee_dice(state, each, starter) for each in foes)
    win, _, lose = odds.melee((melee_dice(state, one, starter),), theirs)
    return (points(win) * _stake(state, foes[0]) - points(lose) * _stake(state, one)) // POINT


def _bout_value(state: State, phase: Pairing, bout: Bout) -> int:
    one = state.figures[bout.figure]
    value = _duel(state, one, [state.figures[id] for id in bout.foes], phase.starter)
    return value if one.side == phase.starter else -value


def _sample(targets: Sequence[T]) -> Sequence[T]:
    return targets[:: max(len(targets) // 2, 1)]


class _OrderScorer:
    """Scores the commands that one unit could be given."""

    def __init__(self, state: State, phase: Ordering) -> None:
        self._state, self._phase = state, phase
        self._free = state.free(phase.unit)
        self._own = _party(state, self._free)
        self._centre, self._side = self._own.centre, self._free[0].side
        self._enemies = state.enemies(self._side)
        self._leaderless = leaderless(state, phase.unit)
        self._paths = cache(partial(paths_for, state, phase))
        self._position_value = cache(self._value_position)
        self._danger = cache(self._fire_drawn)
        self._ends = cache(self._end)
        foes = [
            _party(state, figures)
            for unit in state.units
            if unit.side != self._side and (figures := state.free(unit.id))
        ]
        self._foes = sorted(foes, key=lambda party: distance(self._centre, party.centre))[:_THREATS]
        self._objectives = [
            each.at for each in state.board.options.objectives if not self._held_by_friends(each.at)
        ]

    def declaration(self, command: WarsCommand) -> int:
        assert isinstance(command, commands.Declare)
        if command.target is None:
            # Declaring a move is better than holding, since the unit can then still choose to stay.
            return self._position_value(self._centre) + (300 if command.intent is Intent.MOVE else 0)
        likely = (charge_die(self._state, self._phase.unit) // 2 - 1) * INCH
        return self._attack(command.target, self._state.profile(self._free[0]).move + likely)

    def estimate(self, command: WarsCommand) -> int:
        state = self._state
        match command:
            case commands.Canister():
                return self._position_value(self._centre) + self._canister(command)
            case commands.Shell(at):
                caught = sum(
                    _stake(state, e) * (-1 if e.side == self._side else 1) for e in under_blast(state, at)
                )
                return self._position_value(self._centre) + 200 + caught // 8
            case commands.Assault(foe):
                return self._attack(foe, state.profile(self._free[0]).move - INCH)
            case commands.Hold() | commands.Fire() | Advance() | commands.TakeCover() | commands.Withdraw():
                end, target = self._ends(movement_of(command)), fired_at(command)
                volley = 0 if target is None else self._volley_at(target, end)
                return self._position_value(end) + volley - (0 if end == self._centre else 20)
        return self._position_value(self._centre) + 10  # Forming up is a little better than holding.

    def score_exactly(self, command: WarsCommand) -> int:
        """Scores an order like `estimate`, but from each figure's real path and shot."""
        state = self._state
        if not isinstance(command, _Plain) or state.gun(self._phase.unit):
            return self.estimate(command)
        ends, unharmed = {each.id: each.at for each in self._free}, dict[int, int]()
        for order in expand(state, self._phase, command, self._paths(movement_of(command))).figures:
            figure = state.figures[order.figure]
            ends[figure.id] = order.path[-1] if order.path else figure.at
            if order.target is not None and (weapon := state.weapon(figure)):
                shooter, target = firing_from(figure, order), state.figures[order.target]
                if shot := aim(state, shooter, weapon, target):
                    for each, chance in odds.hit_chances(state, shooter, weapon, shot, target):
                        unharmed[each.id] = unharmed.get(each.id, POINT) * (POINT - points(chance)) // POINT
        volley = (
            sum((POINT - left) * _stake(state, state.figures[id]) for id, left in unharmed.items()) // POINT
        )
        reach = HELD_WITHIN + self._free[0].radius
        held = sum(
            any(within(at, objective, reach) for at in ends.values()) for objective in self._objectives
        )
        return self._position_value(middle(list(ends.values())), held) + volley

    def _end(self, order: commands.UnitOrder) -> Point:
        """Estimates where the unit's centre would be after the order."""
        state, centre, first = self._state, self._centre, self._free[0]
        if isinstance(order, Advance):
            goal = destination(state, self._free, order)
        elif isinstance(order, commands.TakeCover):
            goal = self._cover
        elif isinstance(order, commands.Withdraw):
            goal = state.board.home(replace(first, at=centre))
        else:
            return centre
        limits = limits_for(state, self._phase, first, fired_at(order) is not None)
        length = min(distance(centre, goal), GUN_MOVE if state.gun(first.unit) else limits.allowance)
        if not self._enemies:
            return toward(centre, goal, length)
        foe = nearest(goal, self._enemies).at
        if distance(foe, goal) < 4 * INCH:
            length = max(min(length, distance(centre, foe) - 4 * INCH), 0)
        end = toward(centre, goal, length)
        barred = self._leaderless and distance(end, foe) < distance(centre, foe)
        return centre if barred else end

    @cached_property
    def _cover(self) -> Point:
        return min(cover_spots(self._state, self._free), key=lambda spot: distance(spot, self._centre))

    def _held_by_friends(self, at: Point) -> bool:
        return any(
            each.side == self._side and each.unit != self._phase.unit for each in guards(self._state, at)
        )

    def _value_position(self, at: Point, held: int | None = None) -> int:
        """Scores a position by the nearest objective, less the fire that the unit would draw there."""
        state = self._state
        turns_left = state.board.turns - state.turn
        gap = min((distance(at, objective) for objective in self._objectives), default=0)
        if not self._objectives or state.gun(self._phase.unit):
            gap = min((distance(at, foes.centre) for foes in self._foes), default=0)
            value = -max(gap - CANISTER.bands[0].to, 0) // 4
        elif held or (held is None and gap <= HELD_WITHIN + INCH):
            value = (held or 1) * OBJECTIVE * POINT // min(turns_left + 1, 3)
        else:
            value = (OBJECTIVE * POINT // 4 - gap) // 2 if turns_left else 0
        return value - self._danger(at) // 4

    def _fire_drawn(self, at: Point) -> int:
        """Returns the value of what the nearest enemy units would shoot down, if the unit stood here."""
        stand_in, count = replace(self._free[0], at=at), len(self._free)
        copies = len(_sample(range(count)))
        return sum(
            self._volley(foes, foes.centre, [stand_in], copies, count, stand_in) for foes in self._foes
        )

    def _volley_at(self, unit: int, at: Point) -> int:
        if not (targets := self._state.free(unit)):
            return 0
        return self._volley(self._own, at, _sample(nearest_first(at, targets)), 1, len(targets), targets[0])

    def _volley(
        self, party: _Party, at: Point, sample: Sequence[Figure], copies: int, max_hits: int, typical: Figure
    ) -> int:
        """Returns the value of the party's fire from a point, at `max_hits` figures like `typical`.

        The fire is judged by a sample of the targets, each of which stands for `copies`.
        """
        state, hits = self._state, 0
        shooter = replace(party.figures[0], at=at, moved=at != party.centre)
        for weapon, count in party.weapons:
            for target in sample:
                if shot := aim(state, shooter, weapon, target):
                    each = _yield(shot.dice, shot.face, bool(weapon.spread))
                    hits += copies * (count * each // (copies * len(sample)))
        return min(hits, max_hits * POINT) * _stake(state, typical) // POINT if hits else 0

    def _attack(self, unit: int, reach: int) -> int:
        state, targets = self._state, self._state.standing(unit)
        pairs = [(each, nearest(each.at, targets)) for each in self._free]
        arriving = [(ours, theirs) for ours, theirs in pairs if ours.gap(theirs) <= reach + CONTACT]
        if not arriving:
            return -100 * POINT
        fighters, doubled = arriving[: len(targets)], max(min(len(arriving) - len(targets), len(targets)), 0)
        value = (
            sum(_duel(state, ours, [theirs], self._side) for ours, theirs in fighters) + doubled * POINT // 3
        )
        outnumbered = max(min(len(targets), 2 * len(arriving)) - len(arriving), 0)
        return (
            self._position_value(centre_of([theirs for _, theirs in arriving]))
            + value
            - outnumbered * POINT // 5
        )

    def _canister(self, order: commands.Canister) -> int:
        shot, targets = aim_canister(self._state, self._phase.unit, order)
        max_hits = len(targets) * (2 if self._state.units[order.target].bears else 1)
        hits = _canister_yield(order.crew, shot.face, max_hits)
        # A gun that is lost also loses the shots that it would have had.
        loss = GUN + len(self._free) + 2 * (self._state.board.turns - self._state.turn)
        return hits * _stake(self._state, targets[0]) // POINT - loss * points(odds.explosion(order.crew))
