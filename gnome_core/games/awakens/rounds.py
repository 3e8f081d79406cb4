"""What happens between the seats' turns: the monster phase, and the start of the next round."""

from gnome_core.chance import Chance
from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import Monster, Spot
from gnome_core.games.awakens.cards import Cards
from gnome_core.games.awakens.dice import throw, throw_move
from gnome_core.games.awakens.events import AwakensEvent, Events
from gnome_core.games.awakens.movement import Stop, Terrain
from gnome_core.games.awakens.state import State
from gnome_core.values import Seat


def begin_round(round: int, hands: tuple[Cards, ...], last_starter: Seat | None) -> events.RoundBegan:
    """A10. Of equals, `max` takes the first."""
    held = tuple([len({card.colour for card in hand}) for hand in hands])
    first = 0 if last_starter is None else last_starter + 1
    starter = max((*range(first, len(hands)), *range(first)), key=held.__getitem__)
    return events.RoundBegan(round, starter, held)


def spawn(state: State, lots: tuple[Spot, ...], round: int, chance: Chance) -> events.MonstersSpawned:
    """A8. The spawn die has a face for each lot."""
    roll = throw(chance.stream(f"round/{round}/spawn"), state.seats + 1, len(lots), "spawn")
    monsters = [Monster(number, lots[lot - 1]) for number, lot in enumerate(roll.faces, state.spawned + 1)]
    return events.MonstersSpawned(roll, tuple(monsters))


def monster_phase(state: State, hands: tuple[Cards, ...], chance: Chance) -> Events:
    """A17 to A21. `hands` are as they stand after the last seat has drawn."""
    options, board, breaches = state.options, state.board, state.breaches
    terrain = Terrain(board, options.exact_picnics)
    happened: list[AwakensEvent] = []
    for monster in sorted(board.monsters, key=_moving_order):
        if monster.trapped:
            continue
        dice = chance.stream(f"round/{state.round}/monster/{monster.number}")
        move = terrain.walk(monster.spot, *throw_move(dice, options.arrow_die))
        happened.append(events.MonsterMoved(monster.number, move))
        if move.stop is Stop.TRAP:
            terrain.armed.remove(move.end)
        elif move.stop is Stop.GNOMOHA:
            breaches += 1
            if breaches == options.breaches:
                return (*happened, events.TownLost())
    if state.round == options.rounds:
        return (*happened, events.TownSaved())
    return (
        *happened,
        spawn(state, board.lots, state.round, chance),
        _count_down(state, terrain.armed),
        begin_round(state.round + 1, hands, state.starter),
    )


def _moving_order(monster: Monster) -> tuple[int, int, int]:
    """A17."""
    return monster.spot.spoke, -monster.spot.ring, monster.number


def _count_down(state: State, armed: set[Spot]) -> events.RoundEnded:
    """A20."""
    board = state.board
    return events.RoundEnded(
        state.round,
        traps=tuple([trap.spot for trap in board.traps if trap.counter == 1 and trap.spot not in armed]),
        walls=tuple([wall.road for wall in board.walls if wall.counter == 1]),
        picnics=tuple([picnic.spot for picnic in board.picnics if picnic.counter == 1]),
    )
