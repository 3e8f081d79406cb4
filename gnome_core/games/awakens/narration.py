"""Describes each event in a sentence."""

from collections.abc import Sequence
from typing import assert_never

from gnome_core.games.awakens import events
from gnome_core.games.awakens.events import ShownEvent
from gnome_core.games.awakens.movement import Move, Stop
from gnome_core.games.awakens.state import State
from gnome_core.text.phrases import counted, listed

_ENDINGS = {
    Stop.SPENT: "",
    Stop.WALL: ", stopped by a wall",
    Stop.EDGE: ", stopped by the edge",
    Stop.PICNIC: ", finds a picnic and leaves",
    Stop.TRAP: ", and springs a trap",
    Stop.GNOMOHA: ": a breach",
}


def narrate(event: ShownEvent, initial: State, names: Sequence[str]) -> str:
    match event:
        case events.MonsterMoved(monster, move):
            return f"Monster m{monster} rolls {move.direction} {move.steps} and {_describe_move(move)}."
        case events.MonsterChased(seat, card, monster, move):
            return f"{names[seat]} plays {card}: m{monster} {_describe_move(move)}."
        case events.CardsDrawn(seat, cards):
            return f"{names[seat]} draws {listed(cards)}."
        case events.CardDiscarded(seat, card):
            return f"{names[seat]} discards {card}."
        case events.ColoursRolled(seat, _, colours):
            return f"{names[seat]} rolls {listed(colours) if colours else 'a blank'}."
        case events.TrapSet(seat, card, spot):
            return f"{names[seat]} plays {card}: a trap is armed at {spot}."
        case events.WallRaised(seat, card, road):
            return f"{names[seat]} plays {card}: a wall bars {road}."
        case events.PicnicLaid(seat, _, spot):
            return f"{names[seat]} lays a picnic at {spot} for this round."
        case events.TurnEnded():
            return f"{names[event.seat]} ends the turn."
        case events.MonstersSpawned():
            return f"Monsters arrive: {listed(f'm{each.number} at {each.spot}' for each in event.monsters)}."
        case events.RoundBegan(round, starter, held):
            why = f"holding {counted(held[starter], 'colour')}"
            return f"Round {round} of {initial.options.rounds}: {names[starter]} starts, {why}."
        case events.RoundEnded():
            return _round_ended(event)
        case events.LotsPlaced():
            return f"Parking lots 1 to {len(event.lots)} are at {listed(event.lots)}."
        case events.PicnicScattered(lot, moves, spot):
            how = f"from {moves[0].start} to {spot} in {len(moves)} moves"
            return f"The picnic opposite lot {lot} is scattered {how}."
        case events.ShuffleSeen():
            return f"A deck of {counted(event.deck_size, 'card')} is shuffled."
        case events.TownSaved():
            return "The last round is over, and Gnomoha is safe!"
        case events.TownLost():
            return "The monsters have found Gnomoha!"
        case events.SeatWithdrew():
            return f"{names[event.seat]} plays the defaults from now on."
        case _:
            assert_never(event)


def _describe_move(move: Move) -> str:
    way = f"goes from {move.start} to {move.end}" if move.path else f"stays at {move.start}"
    return way + _ENDINGS[move.stop]


def _round_ended(event: events.RoundEnded) -> str:
    gone = [f"the trap at {spot}" for spot in event.traps]
    gone += [f"the wall on {road}" for road in event.walls]
    gone += [f"the picnic at {spot}" for spot in event.picnics]
    return f"Round {event.round} ends{f', and with it {listed(gone)}' if gone else ''}."
