"""The turn: from a legal command, through fights, cards and rounds, to the next prompt (W7, W8, W18, W39)."""

from msgspec.structs import replace

from gnome_core.chance import Chance
from gnome_core.games.wars import commands, events
from gnome_core.games.wars.commands import Order, WarsCommand
from gnome_core.games.wars.events import WarsEvent
from gnome_core.games.wars.rules import bears, medic
from gnome_core.games.wars.rules.forced import rout
from gnome_core.games.wars.rules.howitzer import fire_canister, fire_shell
from gnome_core.games.wars.rules.melee import exchange, formed_up, next_exchange, paired, settle
from gnome_core.games.wars.rules.orders import carry_out
from gnome_core.games.wars.rules.recorder import Story, successes
from gnome_core.games.wars.rules.tactics import expand
from gnome_core.games.wars.state import (
    Declaring,
    Finished,
    Intent,
    Ordering,
    Pairing,
    Phase,
    State,
    Status,
    Treating,
)
from gnome_core.values import Seat

Events = tuple[WarsEvent, ...]

MORALE, MORALE_WITH_OFFICER = 4, 3


def start(state: State, chance: Chance) -> Events:
    story = Story(state, chance)
    story.tell(events.TurnBegan(1))
    return _play_on(story, None)


def concede(state: State, seat: Seat) -> Events:
    return (events.BattleEnded("conceded", (seat,)),)


def decide(state: State, seat: Seat, command: WarsCommand, chance: Chance) -> Events:
    story, phase = Story(state, chance), state.phase
    if isinstance(phase, Ordering) and isinstance(command, Order):
        _obey(story, phase, command)
        return _play_on(story, _fight(story, phase.unit))
    if isinstance(phase, Declaring) and isinstance(command, commands.Declare):
        return _play_on(story, bears.declare(story, phase, command) or _fight(story, phase.unit))
    if isinstance(phase, Pairing) and isinstance(command, commands.Pair):
        exchange(story, phase.starter, command.bouts)
        return _play_on(story, _fight(story, phase.unit))
    assert isinstance(phase, Treating), "the command has been checked"
    if isinstance(command, commands.Treat):
        phase = replace(phase, left=medic.treat(story, phase, command))
        if medic.patients(story.state, phase):
            return _play_on(story, phase)
    return _play_on(story, _rounds(story, phase.waiting))


def _play_on(story: Story, phase: Phase | None) -> Events:
    """Goes through all that needs no answer (W45). The turn limit bounds it."""
    while phase is None:
        deck = story.state.deck()
        phase = _draw(story, deck) if deck else _rounds(story, medic.medics(story.state))
    story.tell(
        events.BattleEnded(phase.reason, phase.losers)
        if isinstance(phase, Finished)
        else events.Awaited(phase)
    )
    return tuple(story.events)


def _obey(story: Story, phase: Ordering, order: Order) -> None:
    match order:
        case commands.Canister():
            fire_canister(story, phase.unit, order)
        case commands.Shell():
            fire_shell(story, phase.unit, order.at)
        case commands.Orders():
            carry_out(story, phase.unit, order)
        case _:
            carry_out(story, phase.unit, expand(story.state, phase, order))


def _draw(story: Story, deck: tuple[int, ...]) -> Phase | None:
    before = story.state
    unit = before.units[deck[story.stream(f"card/{len(before.drawn) + 1}").below(len(deck))]]
    story.tell(events.CardDrawn(unit.id))
    if not _keeps_its_nerve(story, before, unit.id):
        rout(story, unit.id)
        return None
    free = story.state.free(unit.id)
    engaged = len(free) < len(story.state.standing(unit.id))
    if unit.bound and not engaged:
        bears.follow_urge(story, unit.id)
    elif unit.bears and not engaged:
        return Declaring(unit.id, unit.provoked_by)
    elif free and not unit.bound:
        return Ordering(unit.id, Intent.HOLD if unit.bears else Intent.MOVE)
    return _fight(story, unit.id)


def _keeps_its_nerve(story: Story, before: State, id: int) -> bool:
    """W8 and W23. `before` still knows whether the unit moved on its previous card."""
    unit, standing = before.units[id], before.standing(id)
    if unit.gun or 2 * len(standing) > len(unit.figures) or any(each.locked for each in standing):
        return True
    if not unit.moved and formed_up(before, id):
        story.tell(events.StoodFirm(id))
        return True
    needed = MORALE_WITH_OFFICER if before.has_officer(id) else MORALE
    roll = story.roll(f"unit/{id}/morale", "morale", needed=needed)
    story.tell(events.MoraleChecked(id, roll, bool(successes(roll))))
    return bool(successes(roll))


def _fight(story: Story, unit: int) -> Pairing | None:
    while pairing := next_exchange(story.state, unit):
        if len(pairing.own) + len(pairing.foes) > 3:
            return pairing
        exchange(story, pairing.starter, paired(pairing.own, pairing.foes))
    return None


def _rounds(story: Story, medics: tuple[int, ...]) -> Phase | None:
    """The next medic with anyone to treat, or else the end of the turn."""
    for index, id in enumerate(medics):
        if medic.patients(story.state, phase := Treating(id, medic.ROUNDS, medics[index + 1 :])):
            return phase
    if down := tuple(each.id for each in story.state.figures if each.status is Status.DOWN):
        story.tell(events.FiguresDied(down))
    settle(story)
    state = story.state
    if losers := tuple(side for side in (0, 1) if not state.enemies(1 - side)):
        return Finished("wiped out", losers)
    if state.turn == state.board.turns:
        return Finished("turn limit", ())
    story.tell(events.TurnBegan(state.turn + 1))
    return None
