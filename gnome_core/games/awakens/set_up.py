"""The set-up (A6 to A9)."""

from gnome_core.chance import Chance, Dice
from gnome_core.games.awakens import events
from gnome_core.games.awakens.board import SPOKES, Spot, spots
from gnome_core.games.awakens.cards import HAND_SIZE
from gnome_core.games.awakens.dice import roll_dice, roll_move
from gnome_core.games.awakens.events import Events
from gnome_core.games.awakens.movement import Move, Stop, track
from gnome_core.games.awakens.options import Options
from gnome_core.games.awakens.rounds import begin_round, spawn
from gnome_core.games.awakens.state import State

PICNICS = 4
SCATTERING_MOVES = 3
MAX_EXTRA_MOVES = 100


def start(state: State, chance: Chance) -> Events:
    roll = roll_dice(chance.stream("lots"), 2 * state.seats, SPOKES, "lots", modifier=-1)
    lots = tuple([Spot(state.options.rings, face + roll.modifier) for face in roll.faces])
    taken, picnics = set(lots), []
    for number, lot in enumerate(lots[:PICNICS], 1):
        picnics.append(_scatter(state.options, number, lot, taken, chance.stream(f"picnic/{number}")))
        taken.add(picnics[-1].spot)
    spawned = spawn(state, lots, 0, chance)
    deck = chance.stream("deck/1").shuffle(state.deck)
    hands = tuple([deck[seat * HAND_SIZE : (seat + 1) * HAND_SIZE] for seat in range(state.seats)])
    return (
        events.LotsPlaced(roll, lots),
        *picnics,
        spawned,
        events.DeckShuffled(deck),
        *[events.CardsDrawn(seat, hand) for seat, hand in enumerate(hands) if hand],
        begin_round(1, hands, None),
    )


def _scatter(
    options: Options, number: int, lot: Spot, taken: set[Spot], dice: Dice
) -> events.PicnicScattered:
    """A picnic starts opposite its lot, and makes random moves until it rests on a free spot (A7)."""
    spot = Spot(1, (lot.spoke + SPOKES // 2) % SPOKES)
    moves: list[Move] = []
    while len(moves) < SCATTERING_MOVES or spot in taken:
        if len(moves) == SCATTERING_MOVES + MAX_EXTRA_MOVES:
            spot = next(free for free in spots(options.rings) if free not in taken)
            break
        direction, steps, rolls = roll_move(dice, options.arrow_die)
        _, path, stop = track(options.rings, spot, direction, steps)
        if stop is Stop.GNOMOHA:
            path, stop = path[:-1], Stop.EDGE
        moves.append(Move(spot, direction, steps, path, stop, rolls))
        spot = moves[-1].end
    return events.PicnicScattered(number, tuple(moves), spot)
