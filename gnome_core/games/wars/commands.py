"""What a seat can ask for: exact orders, unit orders that expand into them, and the other answers."""

from typing import Annotated

from msgspec import Meta

from gnome_core.games.wars.state import Intent
from gnome_core.games.wars.table.geometry import Point
from gnome_core.values import Command, Value

# These bounds only keep a command small. The rules' own limits are lower, and are refused by rule.
Id = Annotated[int, Meta(ge=0, le=999_999)]
Legs = Annotated[tuple[Point, ...], Meta(max_length=64)]
Many = Meta(max_length=1000)


class UnitCommand(Command, kw_only=True):
    unit: Id | None = None
    """Absent means the unit whose card it is. Name another to preview its orders."""


class FigureOrder(Value):
    figure: Id
    path: Legs = ()
    """The end of each leg, up to 8. Empty to stand still."""
    target: Id | None = None
    """The figure to fire at."""
    late: bool = False
    """It fires after all the moves, not before them (W10)."""


class Orders(UnitCommand, tag="orders"):
    """Exact paths and targets. A figure that is left out holds."""

    figures: Annotated[tuple[FigureOrder, ...], Many] = ()
    """Shots are resolved in this order."""
    gun_path: Legs = ()


class Hold(UnitCommand, tag="hold"):
    """Nobody moves or fires."""


class Fire(UnitCommand, tag="fire"):
    """Everyone who can stands and fires, spreading their shots over a unit."""

    target: Id
    """A unit."""


class Advance(UnitCommand, tag="advance"):
    """Goes round buildings, and stops short of contact. Give one of `to`, `objective` and `toward`."""

    to: Point | None = None
    objective: Id | None = None
    toward: Id | None = None
    """A unit of either side."""
    fire_at: Id | None = None
    """A unit. The move is then only as long as firing allows."""


class TakeCover(UnitCommand, tag="take_cover"):
    """Lines the nearest cover, on the side away from the nearest enemy."""

    fire_at: Id | None = None
    """A unit. The move is then only as long as firing allows."""


class Withdraw(UnitCommand, tag="withdraw"):
    """Falls back toward the side's own edge."""

    fire_at: Id | None = None
    """A unit. The move is then only as long as firing allows."""


class FormUp(UnitCommand, tag="form_up"):
    """Forms two ranks on the spot, which is close order from the next turn (W22)."""


class Assault(UnitCommand, tag="assault"):
    """Gnomes on foot make for contact."""

    target: Id
    """A unit."""


class Charge(UnitCommand, tag="charge"):
    """Bears make for contact, once their charge has been declared and rolled (W32)."""

    target: Id
    """The unit that was declared."""


class Canister(UnitCommand, tag="canister"):
    target: Id
    """A unit."""
    crew: Id
    """How many of the serving crew to use, at four dice each (W27)."""


class Shell(UnitCommand, tag="shell"):
    at: Point


class Declare(UnitCommand, tag="declare"):
    """What a bear unit means to do, before its rolls (W34)."""

    intent: Intent
    target: Id | None = None
    """The unit to charge, for a charge only."""


class Bout(Value):
    """One figure, of either side, against one or two."""

    figure: Id
    foes: Annotated[tuple[Id, ...], Many]


class Pair(Command, tag="pair"):
    bouts: Annotated[tuple[Bout, ...], Many]


class Treat(Command, tag="treat"):
    patient: Id
    path: Legs = ()
    """If it is empty and the patient is out of reach, a way is found."""


class EndRounds(Command, tag="end_rounds"):
    """This medic treats nobody else."""


Manoeuvre = Advance | TakeCover | Withdraw | FormUp | Assault | Charge
UnitOrder = Hold | Fire | Manoeuvre
Order = Orders | UnitOrder | Canister | Shell
WarsCommand = Order | Declare | Pair | Treat | EndRounds
