"""Checks that a command is legal."""

from gnome_core.games.awakens.board import Board, Road, Spot, road_between, roads, spots
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.choices import prompt
from gnome_core.games.awakens.commands import (
    AwakensCommand,
    Chase,
    Discard,
    EndTurn,
    Keep,
    LayPicnic,
    Play,
    RaiseWall,
    SetTrap,
)
from gnome_core.games.awakens.decide import chase_move
from gnome_core.games.awakens.movement import Stop
from gnome_core.games.awakens.refusals import Code
from gnome_core.games.awakens.state import Playing, State
from gnome_core.refusal import Refusal, check_turn
from gnome_core.text.phrases import counted, listed, quoted
from gnome_core.values import Seat

# Each way to play a card has a colour, a rule, and a phrase for refusals.
_PLAYS = {
    Chase: (Colour.YELLOW, "A13", "chase a monster"),
    SetTrap: (Colour.BLUE, "A14", "set a trap"),
    RaiseWall: (Colour.GREEN, "A15", "raise a wall"),
    LayPicnic: (Colour.PINK, "A16", "lay a picnic"),
}


def check(state: State, seat: Seat, command: AwakensCommand) -> None:
    check_turn(prompt(state), seat)
    if not isinstance(state.phase, Playing):
        if not isinstance(command, Keep | Discard):
            raise Refusal(Code.WRONG_PHASE, "A11", "First discard a card or keep your hand.")
        if isinstance(command, Discard):
            _check_held(state, command.card, "A11")
    elif isinstance(command, Keep | Discard):
        raise Refusal(Code.WRONG_PHASE, "A11", "The colour die is rolled: play a card or end your turn.")
    elif not isinstance(command, EndTurn):
        _check_play(state, state.phase.colours, command)


def _check_held(state: State, card: Card, rule: str) -> None:
    if card not in (hand := state.hands[state.active]):
        raise Refusal(Code.NOT_IN_HAND, rule, f"You hold {listed(hand)}, and not {quoted(card)}.")


def _check_play(state: State, rolled: tuple[Colour, ...], play: Play) -> None:
    colour, rule, action = _PLAYS[type(play)]
    _check_held(state, play.card, "A12")
    if play.card.colour is not colour:
        raise Refusal(Code.WRONG_CARD, rule, f"It takes a {colour} card to {action}, not {play.card}.")
    if isinstance(play, Chase):
        _check_chase(state, play)
    elif colour not in rolled:
        message = f"{play.card} needs {colour}, and the die shows {listed(rolled)}."
        raise Refusal(Code.COLOUR_NOT_ROLLED, "A12", message)
    elif isinstance(play, RaiseWall):
        _check_road(state.board, road_between(play.road.first, play.road.second))
    else:
        _check_empty(state.board, play.spot, rule)


def _check_chase(state: State, chase: Chase) -> None:
    name, monster = f"m{chase.monster}", state.board.monster(chase.monster)
    if monster is None:
        raise Refusal(Code.NO_SUCH_MONSTER, "A13", f"There is no monster {quoted(name)} on the board.")
    if monster.trapped:
        raise Refusal(Code.MONSTER_TRAPPED, "A13", f"Monster {name} is trapped at {monster.spot}.")
    if not 1 <= chase.steps <= chase.card.number:
        steps = counted(chase.card.number, "step")
        message = f"{chase.card} moves a monster at least 1 and at most {steps}, not {quoted(chase.steps)}."
        raise Refusal(Code.WRONG_STEPS, "A13", message)
    move = chase_move(state, chase)
    if not move.path:
        bar = "a wall" if move.stop is Stop.WALL else "the outer edge"
        message = f"Monster {name} cannot go {move.direction} from {monster.spot}: {bar} is in the way."
        raise Refusal(Code.CANNOT_MOVE, "A13", message)
    if move.stop is Stop.GNOMOHA:
        raise Refusal(Code.INTO_GNOMOHA, "A13", f"That would chase monster {name} into Gnomoha.")


def _check_empty(board: Board, spot: Spot, rule: str) -> None:
    if spot not in (every := spots(board.rings)):
        message = f"Pieces go on {every[0]} to {every[-1]}, not on {quoted(spot)}."
        raise Refusal(Code.NO_SUCH_SPOT, rule, message)
    pieces = [f"lot {number}" for number, lot in enumerate(board.lots, 1) if lot == spot]
    pieces += ["a picnic" for picnic in board.picnics if picnic.spot == spot]
    pieces += ["a trap" for trap in board.traps if trap.spot == spot]
    if monsters := sum(monster.spot == spot for monster in board.monsters):
        pieces.append(counted(monsters, "monster"))
    if pieces:
        raise Refusal(Code.SPOT_TAKEN, rule, f"{spot} is not empty: it has {listed(pieces)}.")


def _check_road(board: Board, road: Road) -> None:
    if road not in roads(board.rings):
        raise Refusal(
            Code.NO_SUCH_ROAD, "A15", f"No road joins {quoted(road.first)} and {quoted(road.second)}."
        )
    if any(wall.road == road for wall in board.walls):
        raise Refusal(Code.ROAD_WALLED, "A15", f"The road {road} already has a wall.")
