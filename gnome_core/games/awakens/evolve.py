"""The reducer, which applies one event to a state."""

from typing import assert_never

from msgspec.structs import replace

from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import Board, Monster, Picnic, Trap, Wall
from gnome_core.games.awakens.cards import Card, without
from gnome_core.games.awakens.events import AwakensEvent
from gnome_core.games.awakens.movement import Move, Stop
from gnome_core.games.awakens.state import Finished, MonstersMoving, Opening, Playing, State
from gnome_core.values import Seat, put

_OPENING = Opening()


def evolve(state: State, event: AwakensEvent) -> State:
    # The commonest events come first, because cases are tried in order.
    match event:
        case events.MonsterMoved():
            return _moved(state, event.monster, event.move)
        case events.CardsDrawn():
            hands = put(state.hands, event.seat, state.hands[event.seat] + event.cards)
            return replace(state, hands=hands, deck=state.deck[len(event.cards) :])
        case events.ColoursRolled():
            return replace(state, phase=Playing(event.colours))
        case events.TurnEnded():
            active = state.after(event.seat)
            return replace(
                state, active=active, phase=MonstersMoving() if active == state.starter else _OPENING
            )
        case events.MonsterChased():
            return _moved(_spent(state, event.seat, event.card), event.monster, event.move)
        case events.CardDiscarded():
            return _spent(state, event.seat, event.card)
        case events.MonstersSpawned():
            board = replace(state.board, monsters=state.board.monsters + event.monsters)
            return replace(state, board=board, spawned=state.spawned + len(event.monsters))
        case events.RoundBegan():
            return replace(state, phase=_OPENING, starter=event.starter, active=event.starter)
        case events.RoundEnded():
            return replace(state, board=_counted_down(state.board, event), round=event.round + 1)
        case events.PicnicScattered():
            picnics = (*state.board.picnics, Picnic(event.spot))
            return replace(state, board=replace(state.board, picnics=picnics))
        case events.WallRaised() | events.TrapSet() | events.PicnicLaid():
            return replace(_spent(state, event.seat, event.card), board=_placed(state.board, event))
        case events.LotsPlaced():
            return replace(state, board=replace(state.board, lots=event.lots))
        case events.DeckShuffled():
            return replace(state, deck=event.deck, discards=(), shuffles=state.shuffles + 1)
        case events.TownLost() | events.TownSaved():
            return replace(state, phase=Finished(won=isinstance(event, events.TownSaved)))
        case events.SeatWithdrew():
            return replace(state, withdrawn=tuple(sorted((*state.withdrawn, event.seat))))
        case _:
            assert_never(event)


def _spent(state: State, seat: Seat, card: Card) -> State:
    """Moves a card from the seat's hand to the discards."""
    hands = put(state.hands, seat, without(state.hands[seat], card))
    return replace(state, hands=hands, discards=(*state.discards, card))


def _placed(board: Board, event: events.WallRaised | events.TrapSet | events.PicnicLaid) -> Board:
    if isinstance(event, events.WallRaised):
        return replace(board, walls=(*board.walls, Wall(event.road, event.card.number)))
    if isinstance(event, events.TrapSet):
        return replace(board, traps=(*board.traps, Trap(event.spot, event.card.number)))
    return replace(board, picnics=(*board.picnics, Picnic(event.spot, event.card.number)))


def _moved(state: State, number: int, move: Move) -> State:
    if not move.path:
        return state
    board, end, stop = state.board, move.path[-1], move.stop
    monsters = list(board.monsters)
    place = [monster.number for monster in monsters].index(number)
    if stop is Stop.PICNIC:
        del monsters[place]
        state = replace(state, content=state.content + 1)
    elif stop is Stop.GNOMOHA:
        del monsters[place]
        state = replace(state, breaches=state.breaches + 1)
    elif stop is Stop.TRAP:
        monsters[place] = Monster(number, end, trapped=True)
        traps = [replace(trap, holds=number) if trap.spot == end else trap for trap in board.traps]
        board = replace(board, traps=tuple(traps))
    else:
        monsters[place] = Monster(number, end)
    return replace(state, board=replace(board, monsters=tuple(monsters)))


def _counted_down(board: Board, ended: events.RoundEnded) -> Board:
    """Removes the expired pieces, frees their monsters, and lowers the other counters (A20)."""
    traps = [
        trap if trap.holds is None else replace(trap, counter=trap.counter - 1)
        for trap in board.traps
        if trap.spot not in ended.traps
    ]
    walls = [Wall(wall.road, wall.counter - 1) for wall in board.walls if wall.road not in ended.walls]
    picnics = [picnic for picnic in board.picnics if picnic.spot not in ended.picnics]
    monsters = [
        Monster(each.number, each.spot) if each.spot in ended.traps else each for each in board.monsters
    ]
    return Board(board.rings, board.lots, tuple(picnics), tuple(traps), tuple(walls), tuple(monsters))
