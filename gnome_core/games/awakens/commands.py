"""What a seat can ask for."""

from gnome_core.games.awakens.board import Road, Spot
from gnome_core.games.awakens.cards import Card
from gnome_core.values import Command


class Keep(Command, tag="keep"):
    """Opens the turn without a discard."""


class Discard(Command, tag="discard"):
    card: Card


class Chase(Command, tag="chase"):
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
