"""The commands that a seat can give."""

from gnome_core.games.awakens.board import Road, Spot
from gnome_core.games.awakens.cards import Card
from gnome_core.values import Command


class Keep(Command, tag="keep"):
    """Opens the turn without a discard (A11)."""


class Discard(Command, tag="discard"):
    """Opens the turn by swapping one card for a new one (A11)."""

    card: Card


class Chase(Command, tag="chase"):
    """Plays an animal to move the monster with that number (A13)."""

    card: Card
    monster: int
    steps: int


class SetTrap(Command, tag="set_trap"):
    card: Card
    spot: Spot


class RaiseWall(Command, tag="raise_wall"):
    card: Card
    road: Road


class LayPicnic(Command, tag="lay_picnic"):
    card: Card
    spot: Spot


class EndTurn(Command, tag="end_turn"):
    pass


Play = Chase | SetTrap | RaiseWall | LayPicnic
AwakensCommand = Keep | Discard | Play | EndTurn
