"""The search bot's evaluation: what a state, or a shot, is worth to one side.

Values are in thousandths of a victory point. A figure is worth its points plus the harm that it has yet to
do.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from gnome_core.games.wars import commands
from gnome_core.games.wars.bots.greedy import POINT, after_saves, points
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.rules.blast import under_blast
from gnome_core.games.wars.rules.fire import aim
from gnome_core.games.wars.rules.howitzer import GUN_MOVE, aim_canister, crew
from gnome_core.games.wars.rules.melee import melee_dice
from gnome_core.games.wars.rules.orders import FIRING_COST, firing_from
from gnome_core.games.wars.rules.scoring import GUN, HELD_WITHIN, OBJECTIVE, guards, worth
from gnome_core.games.wars.rules.tactics import centre_of
from gnome_core.games.wars.state import SIDES, Declaring, Finished, Ordering, State, opponent
from gnome_core.games.wars.table.armies import CANISTER, Role, Weapon
from gnome_core.games.wars.table.figures import Figure, Status, nearest, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Point, distance, toward, within
from gnome_core.values import Seat

# Each kind of figure is expected to do this much harm in a turn.
_UNARMED, _ARMED, _SPECIALIST, _BEAR, _GUNNER = 80, 300, 450, 500, 600
_PIVOTAL = 900
"""This is for a figure that others need in play, or whose hits spread."""

# The following weights are percentages.
_UNHEALED = 70
"""This share of fallen gnomes stays down on a side that has a medic."""
_THEIR_THREATS, _OUR_THREATS = 70, 40
"""A threat is discounted because it may never be carried out.

Ours count for less than the enemy's, because we can make them again from elsewhere.
"""
_CLAIM_FIRING, _CLAIM_RUNNING = 75, 45
"""A unit earns this share of an objective that it can reach in time while firing, or only by running."""
_SPLITTING = 40
"""A unit earns this share of a second objective that it can reach."""

_NEAREST_FOES = 3
_SAFE_CREW = 2
"""A gun is not expected to use more crew than this, for fear of an explosion (W28)."""


class Appraisal:
    def __init__(self, state: State, side: Seat) -> None:
        """`state` is where the search starts. It fixes what each figure is worth in every playout."""
        self._state, self._side = state, side
        healed = {
            each.side
            for each in state.figures
            if each.status is Status.STANDING and state.profile(each).role is Role.MEDIC
        }
        self._lives = [self._life(each) for each in state.figures]
        self.hits = [
            life * _UNHEALED // 100 if each.side in healed and not state.units[each.unit].mounted else life
            for each, life in zip(state.figures, self._lives, strict=True)
        ]
        """This is the value of putting each figure down, by id."""
        for objective in state.board.options.objectives if state.turn == state.board.turns else ():
            holders = [each for each in guards(state, objective.at) if each.side != side]
            for each in holders:  # The fewer they are, the likelier that all of them fall.
                self.hits[each.id] += OBJECTIVE * POINT // len(holders) ** 2

    def evaluate(self, state: State) -> int:
        """Scores a state by its losses, objectives, threats and melees."""
        value = sum(self._signed(each, self._loss(each)) for each in state.figures)
        value += self._claims(state, self._side) - self._claims(state, opponent(self._side))
        for unit in state.units:
            if _cards_left(state, unit.id) and (free := state.free(unit.id)):
                share = _OUR_THREATS if unit.side == self._side else -_THEIR_THREATS
                value += share * self._threat(state, free) // 100
        for melee in state.melees:
            value += self._melee(state, [state.figures[id] for id in melee.figures], melee.starter)
        return value

    def volley(self, orders: commands.Orders) -> int:
        """Returns the expected value of the shots in the orders."""
        state, down = self._state, Counter[int]()
        for order in orders.figures:
            shooter = firing_from(state.figures[order.figure], order)
            if order.target is not None and (weapon := state.weapon(shooter)):
                for each, chance in casualties(state, shooter, weapon, state.figures[order.target]):
                    down[each.id] += (POINT - down[each.id]) * chance // POINT
        return (
            sum(self._signed(state.figures[id], chance * self.hits[id]) for id, chance in down.items())
            // POINT
        )

    def gunfire(self, unit: int, order: commands.Canister | commands.Shell) -> int:
        """Returns the expected value of a howitzer's shot, less the risk to its own side."""
        state = self._state
        if isinstance(order, commands.Shell):  # It may drift onto whoever is near, or be a dud.
            return sum(self._signed(each, self._lives[each.id]) for each in under_blast(state, order.at)) // 6
        shot, targets = aim_canister(state, unit, order)
        hides = 2 if state.units[order.target].bears else 1
        worths = [after_saves(state, each, self.hits[each.id]) for each in targets * hides]
        harm = sum(
            points(p) * sum(worths[:hits]) for hits, p in enumerate(odds.canister(order.crew, shot.face))
        )
        loss = GUN * POINT + sum(self._lives[each.id] for each in crew(state, unit))
        return (harm - points(odds.explosion(order.crew)) * loss) // POINT

    def _life(self, figure: Figure) -> int:
        state, profile = self._state, self._state.profile(figure)
        harm = _SPECIALIST if profile.role is not Role.TROOPER else _ARMED if profile.weapon else _UNARMED
        if (figure.side, profile.name) in state.board.needed or (
            (weapon := state.weapon(figure)) and weapon.spread
        ):
            harm = _PIVOTAL
        harm = _GUNNER if state.gun(figure.unit) else _BEAR if profile.rides else harm
        return POINT * worth(state, figure) + harm * _cards_left(state, figure.unit)

    def _loss(self, figure: Figure) -> int:
        if figure.status is Status.STANDING:
            return 0
        return (self.hits if figure.status is Status.DOWN else self._lives)[figure.id]

    def _signed(self, figure: Figure, loss: int) -> int:
        return -loss if figure.side == self._side else loss

    def _claims(self, state: State, side: Seat) -> int:
        """Scores the objectives that the side can hope to hold at the end."""
        dangers = sum(_cards_left(state, each.id) for each in state.units if each.side != side)
        claims = [
            (*_claim(state, standing, objective.at, dangers), unit.id, place)
            for unit in state.units
            if unit.side == side and (standing := state.standing(unit.id))
            for place, objective in enumerate(state.board.options.objectives)
        ]
        total = 0
        while claims:
            claim, _, busy, taken = max(claims)
            total += claim
            claims = [
                (claim * _SPLITTING // 100 if unit == busy and not there else claim, there, unit, place)
                for claim, there, unit, place in claims
                if place != taken
            ]
        return total

    def _threat(self, state: State, free: list[Figure]) -> int:
        """Estimates the most harm that the unit could do by firing on its next card."""
        centre = centre_of(free)
        foes = [each for unit in state.units if unit.side != free[0].side and (each := state.free(unit.id))]
        foes.sort(key=lambda figures: distance(centre, figures[0].at))
        return max((self._harm(state, free, targets) for targets in foes[:_NEAREST_FOES]), default=0)

    def _harm(self, state: State, free: list[Figure], targets: list[Figure]) -> int:
        centre, first = centre_of(free), free[0]
        targets = nearest_first(centre, targets)
        if gun := state.gun(first.unit):
            dice = CANISTER.dice * min(len(crew(state, first.unit)), _SAFE_CREW)
            hits = dice * chance_of(state, gun, replace(CANISTER, dice=1), targets[0])
        else:
            # Riders are assumed to stand still, since riding spoils their aim.
            stride = 0 if state.units[first.unit].mounted else state.profile(first).move - FIRING_COST
            stride = max(min(stride, distance(centre, targets[0].at) - 5 * INCH), 0)
            shooter = replace(first, at=toward(centre, targets[0].at, stride), moved=False)
            sample = targets[:: max(len(targets) * 2 // 3, 1)]
            weapons = Counter(weapon for each in free if (weapon := state.weapon(each)))
            hits = sum(
                count * chance_of(state, shooter, weapon, target) // len(sample)
                for weapon, count in weapons.items()
                for target in sample
            )
        max_hits = len(targets) * POINT
        mean = sum(self.hits[each.id] for each in targets) // len(targets)
        return min(hits, (hits + 2 * max_hits) // 4, max_hits) * mean // POINT

    def _melee(self, state: State, figures: Sequence[Figure], starter: Seat) -> int:
        """Scores one exchange, in which each figure of the smaller party faces one foe, or two if it can."""
        fresh = [each for each in figures if not each.fought]
        few, many = sorted(([each for each in fresh if each.side == side] for side in SIDES), key=len)
        value = 0
        for place, one in enumerate(few):
            foes = many[place :: len(few)][:2]
            dice = tuple(melee_dice(state, each, starter) for each in foes)
            win, _, lose = odds.melee((melee_dice(state, one, starter),), dice)
            for loser, chance in ((foes[0], win), (one, lose)):
                value += self._signed(
                    loser, after_saves(state, loser, points(chance) * self.hits[loser.id]) // POINT
                )
        return value


def _cards_left(state: State, unit: int) -> int:
    """Counts the unit's remaining cards, including one that is waiting for orders."""
    if isinstance(phase := state.phase, Finished):
        return 0
    waiting = isinstance(phase, Ordering | Declaring) and phase.unit == unit
    later_turns = state.board.turns - state.turn
    return later_turns + 1 if waiting or unit not in state.drawn else later_turns


def casualties(state: State, shooter: Figure, weapon: Weapon, target: Figure) -> list[tuple[Figure, int]]:
    """Lists each figure that the shot could put down, with the chance of that in thousandths."""
    if not (shot := aim(state, shooter, weapon, target)):
        return []
    return [
        (each, points(p)) for each, p in odds.hit_chances(state, shooter, weapon, shot, target, saves=True)
    ]


def chance_of(state: State, shooter: Figure, weapon: Weapon, target: Figure) -> int:
    """Returns the thousandths of an enemy that the shot puts down, less those of a friend."""
    return sum(
        -p if each.side == shooter.side else p for each, p in casualties(state, shooter, weapon, target)
    )


def _claim(state: State, standing: list[Figure], at: Point, dangers: int) -> tuple[int, bool]:
    """Returns the value of a unit's claim to an objective, and whether the unit is already there.

    `dangers` is the number of cards that the enemy has left.
    """
    first, unit = nearest(at, standing), state.units[standing[0].unit]
    gap = distance(first.at, at) - first.radius - HELD_WITHIN
    cards, move = 0 if first.locked else _cards_left(state, unit.id), state.profile(first).move
    if state.gun(unit.id):
        firing, running = 0, GUN_MOVE
    else:
        firing, running = move if unit.mounted else move - FIRING_COST, move
    if gap <= 0:
        share, standing = 100, [each for each in standing if within(each.at, at, HELD_WITHIN + each.radius)]
    elif gap <= cards * firing:
        share = _CLAIM_FIRING
    else:
        share = _CLAIM_RUNNING if gap <= cards * running else 0
    strength = len(standing) * (6 if unit.bears else 3)
    return OBJECTIVE * POINT * share * strength // (100 * (strength + dangers)), gap <= 0
