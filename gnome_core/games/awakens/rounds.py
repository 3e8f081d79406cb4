"""What happens between the seats' turns: the monster phase, and the start of the next round."""

from gnome_core.chance import Chance
from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import Monster, Spot
from gnome_core.games.awakens.cards import Cards
from gnome_core.games.awakens.dice import roll_dice, roll_move
from gnome_core.games.awakens.events import AwakensEvent, Events
from gnome_core.games.awakens.movement import Obstacles, Stop
from gnome_core.games.awakens.state import State
from gnome_core.values import Seat


def begin_round(round: int, hands: tuple[Cards, ...], last_starter: Seat | None) -> events.RoundBegan:
    """The seat with the most colours starts (A10). A tie goes to the first after the last starter."""
    held = tuple([len({card.colour for card in hand}) for hand in hands])
    first = 0 if last_starter is None else last_starter + 1
    starter = max((*range(first, len(hands)), *range(first)), key=held.__getitem__)
    return events.RoundBegan(round, starter, held)


def spawn(state: State, lots: tuple[Spot, ...], round: int, chance: Chance) -> events.MonstersSpawned:
    """Rolls a lot for each new monster (A8). The spawn die has one face for each lot."""
    roll = roll_dice(chance.stream(f"round/{round}/spawn"), state.seats + 1, len(lots), "spawn")
    monsters = [Monster(number, lots[lot - 1]) for number, lot in enumerate(roll.faces, state.spawned + 1)]
    return events.MonstersSpawned(roll, tuple(monsters))


def monster_phase(state: State, hands: tuple[Cards, ...], chance: Chance) -> Events:
    """The monsters move, and then the game ends or the next round begins (A17 to A21).

    `hands` are the hands after the last seat has drawn. Breaches and sprung traps are tracked here, without a
    `Recorder`, because reducing these events twice makes a playout measurably slower.
    """
    options, board, breaches = state.options, state.board, state.breaches
    obstacles = Obstacles(board, options.exact_picnics)
    happened: list[AwakensEvent] = []
    for monster in sorted(board.monsters, key=_moving_order):
        if monster.trapped:
            continue
        dice = chance.stream(f"round/{state.round}/monster/{monster.number}")
        move = obstacles.walk(monster.spot, *roll_move(dice, options.arrow_die))
        happened.append(events.MonsterMoved(monster.number, move))
        if move.stop is Stop.TRAP:
            obstacles.armed.remove(move.end)
        elif move.stop is Stop.GNOMOHA:
            breaches += 1
            if breaches == options.breaches:
                return (*happened, events.TownLost())
    if state.round == options.rounds:
        return (*happened, events.TownSaved())
    return (
        *happened,
        spawn(state, board.lots, state.round, chance),
        _count_down(state, obstacles.armed),
        begin_round(state.round + 1, hands, state.starter),
    )


def _moving_order(monster: Monster) -> tuple[int, int, int]:
    """Monsters move by spoke, then from the outside in, and then by number (A17)."""
    return monster.spot.spoke, -monster.spot.ring, monster.number


def _count_down(state: State, armed: set[Spot]) -> events.RoundEnded:
    """Finds the pieces that expire with this round. An armed trap does not count down (A20)."""
    board = state.board
    return events.RoundEnded(
        state.round,
        traps=tuple([trap.spot for trap in board.traps if trap.counter == 1 and trap.spot not in armed]),
        walls=tuple([wall.road for wall in board.walls if wall.counter == 1]),
        picnics=tuple([picnic.spot for picnic in board.picnics if picnic.counter == 1]),
    )
