"""Turns a legal command into events."""

from typing import assert_never

from gnome_core.chance import Chance
from gnome_core.games.awakens import commands, events
from gnome_core.games.awakens.board import road_between
from gnome_core.games.awakens.cards import HAND_SIZE, Cards
from gnome_core.games.awakens.commands import AwakensCommand
from gnome_core.games.awakens.dice import roll_dice
from gnome_core.games.awakens.events import Events
from gnome_core.games.awakens.movement import Move, Obstacles
from gnome_core.games.awakens.rounds import monster_phase
from gnome_core.games.awakens.state import State
from gnome_core.values import Seat, put


def decide(state: State, seat: Seat, command: AwakensCommand, chance: Chance) -> Events:
    match command:
        case commands.EndTurn():
            return _end_turn(state, seat, chance)
        case commands.Discard():
            _, drawing = _draw(state, seat, 1, (*state.discards, command.card), chance)
            return (events.CardDiscarded(seat, command.card), *drawing, _roll_colours(state, seat, chance))
        case commands.Chase():
            return (events.MonsterChased(seat, command.card, command.monster, chase_move(state, command)),)
        case commands.Keep():
            return (_roll_colours(state, seat, chance),)
        case commands.RaiseWall():
            road = road_between(command.road.first, command.road.second)
            return (events.WallRaised(seat, command.card, road),)
        case commands.SetTrap():
            return (events.TrapSet(seat, command.card, command.spot),)
        case commands.LayPicnic():
            return (events.PicnicLaid(seat, command.card, command.spot),)
        case _:
            assert_never(command)


def concede(state: State, seat: Seat) -> Events:
    return (events.SeatWithdrew(seat),)


def chase_move(state: State, chase: commands.Chase) -> Move:
    """Returns the move that the chase would cause (A13)."""
    monster = state.board.monster(chase.monster)
    assert monster
    assert chase.card.direction
    obstacles = Obstacles(state.board, state.options.exact_picnics)
    return obstacles.walk(monster.spot, chase.card.direction, chase.steps)


def _roll_colours(state: State, seat: Seat, chance: Chance) -> events.ColoursRolled:
    """The colour die decides which cards the seat may play this turn (A11)."""
    die = state.options.colour_die
    roll = roll_dice(chance.stream(f"round/{state.round}/seat/{seat}/colours"), 1, len(die), "colours")
    return events.ColoursRolled(seat, roll, die[roll.faces[0] - 1].colours)


def _end_turn(state: State, seat: Seat, chance: Chance) -> Events:
    """The seat refills its hand (A11). After the round's last turn, the monsters move."""
    hand = state.hands[seat]
    drawn, drawing = _draw(state, seat, HAND_SIZE - len(hand), state.discards, chance)
    ending = (*drawing, events.TurnEnded(seat))
    if state.after(seat) != state.starter:
        return ending
    return ending + monster_phase(state, put(state.hands, seat, hand + drawn), chance)


def _draw(state: State, seat: Seat, count: int, discards: Cards, chance: Chance) -> tuple[Cards, Events]:
    """Returns the cards drawn and the events. If the deck runs out, the discards are shuffled (A5)."""
    cards = state.deck[:count]
    drawing: Events = (events.CardsDrawn(seat, cards),) if cards else ()
    if len(cards) == count or not discards:
        return cards, drawing
    deck = chance.stream(f"deck/{state.shuffles + 1}").shuffle(discards)
    rest = deck[: count - len(cards)]
    return cards + rest, (*drawing, events.DeckShuffled(deck), events.CardsDrawn(seat, rest))
