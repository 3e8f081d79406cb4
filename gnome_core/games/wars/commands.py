"""The commands that a seat can give: exact orders, unit orders that expand into them, and other answers."""

from typing import Annotated

from msgspec import Meta

from gnome_core.games.wars.state import Intent
from gnome_core.games.wars.table.geometry import Point
from gnome_core.values import Command, Value

# These bounds only keep a command small. The rules have lower limits, whose refusals cite the rule.
Id = Annotated[int, Meta(ge=0, le=999_999)]
Legs = Annotated[tuple[Point, ...], Meta(max_length=64)]
Many = Meta(max_length=1000)


class UnitCommand(Command, kw_only=True):
    unit: Id | None = None
    """None means the unit whose card it is. Name another unit to preview its orders."""


class FigureOrder(Value):
    figure: Id
    path: Legs = ()
    """The path lists the end of each leg, up to 8. It is empty if the figure stands still."""
    target: Id | None = None
    """This is the id of the figure to fire at."""
    late: bool = False
    """If this is true, the figure fires after all the moves instead of before them (W10)."""


class Orders(UnitCommand, tag="orders"):
    """Gives each figure an exact path and target. A figure that is left out holds."""

    figures: Annotated[tuple[FigureOrder, ...], Many] = ()
    """Shots are resolved in this order."""
    gun_path: Legs = ()


class Hold(UnitCommand, tag="hold"):
    """Nobody moves or fires."""


class Fire(UnitCommand, tag="fire"):
    """Every figure that can fire stands and does so. The shots are spread over the target unit."""

    target: Id
    """This is the id of an enemy unit."""


class Advance(UnitCommand, tag="advance"):
    """Moves round buildings, and stops short of contact. Give one of `to`, `objective` and `toward`."""

    to: Point | None = None
    objective: Id | None = None
    toward: Id | None = None
    """This is the id of a unit of either side."""
    fire_at: Id | None = None
    """This is the id of an enemy unit. With it, the move is only as long as firing allows."""


class TakeCover(UnitCommand, tag="take_cover"):
    """Lines the unit up along the nearest cover, on the side away from the nearest enemy."""

    fire_at: Id | None = None
    """This is the id of an enemy unit. With it, the move is only as long as firing allows."""


class Withdraw(UnitCommand, tag="withdraw"):
    """Falls back toward the side's own edge."""

    fire_at: Id | None = None
    """This is the id of an enemy unit. With it, the move is only as long as firing allows."""


class FormUp(UnitCommand, tag="form_up"):
    """Forms two ranks on the spot, which is close order from the next turn (W22)."""


class Assault(UnitCommand, tag="assault"):
    """Moves into contact without a charge."""

    target: Id
    """This is the id of an enemy unit."""


class Charge(UnitCommand, tag="charge"):
    """Riders move into contact, once their charge has been declared and rolled (W32)."""

    target: Id
    """This must be the unit that the declaration named."""


class Canister(UnitCommand, tag="canister"):
    target: Id
    """This is the id of an enemy unit."""
    crew: Id
    """The shot uses this many of the serving crew, and rolls four dice for each (W27)."""


class Shell(UnitCommand, tag="shell"):
    at: Point


class Declare(UnitCommand, tag="declare"):
    """Declares what a mounted unit means to do, before its rolls (W34)."""

    intent: Intent
    target: Id | None = None
    """A charge names the enemy unit here. Other intents leave it out."""


class Bout(Value):
    """One figure, of either side, fights one or two foes."""

    figure: Id
    foes: Annotated[tuple[Id, ...], Many]


class Pair(Command, tag="pair"):
    bouts: Annotated[tuple[Bout, ...], Many]


class Treat(Command, tag="treat"):
    patient: Id
    path: Legs = ()
    """If the path is empty and the patient is out of reach, the game finds a path."""


class EndRounds(Command, tag="end_rounds"):
    """This medic treats nobody else."""


class Deploy(UnitCommand, tag="deploy"):
    """Places a unit that is in reserve, in ranks with its back to its own edge (W53)."""

    at: Point | None = None
    """This is the centre of the ranks, or the place of a gun. Without it, the game finds a place."""
    ranks: Annotated[int, Meta(ge=1, le=100)] = 2


class Place(UnitCommand, tag="place"):
    """Places a unit that is in reserve, figure by figure (W53)."""

    positions: Annotated[tuple[Point, ...], Many]
    """There is a point for each of the unit's figures, in order."""
    gun: Point | None = None


Manoeuvre = Advance | TakeCover | Withdraw | FormUp | Assault | Charge
UnitOrder = Hold | Fire | Manoeuvre
Order = Orders | UnitOrder | Canister | Shell
Revision1Command = Order | Declare | Pair | Treat | EndRounds
Placing = Deploy | Place
WarsCommand = Revision1Command | Placing
