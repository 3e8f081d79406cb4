"""The match options and their bounds."""

from typing import Annotated

from msgspec import Meta, structs

from gnome_core.games.sweet.combinations import Declaration
from gnome_core.refusal import bad_option
from gnome_core.values import Value

Score = Annotated[int, Meta(ge=0, le=1000)]


class Points(Value):
    """The points for each kind of combination, and for closing a deal (S20)."""

    joker: Score = 3
    double: Score = 5
    element: Score = 2
    gnome: Score = 2
    wild_element: Score = 1
    wild_gnome: Score = 1
    closing: Score = 3

    def of(self, declaration: Declaration) -> int:
        points: int = getattr(self, declaration.name.lower())
        return points


class Options(Value):
    deals: Annotated[int, Meta(ge=1, le=100)] = 3
    first_seat: Annotated[int, Meta(ge=0, le=3)] = 0
    teams: bool = False
    stall_turns: Annotated[int, Meta(ge=0, le=100)] | None = None
    """A draw is forced after this many turns without one. None means twice the number of seats (S11)."""
    last_draw_ends_at_once: bool = False
    points: Points = Points()


def stall_turns(options: Options, seats: int) -> int:
    return 2 * seats if options.stall_turns is None else options.stall_turns


def complete(options: Options, seats: int) -> Options:
    return structs.replace(options, stall_turns=stall_turns(options, seats))


def check_options(options: Options, seats: int) -> None:
    if options.first_seat >= seats:
        raise bad_option("first_seat", f"there is no seat {options.first_seat} at a table of {seats}.", "S5")
    if options.teams and seats != 4:
        raise bad_option("teams", f"teams need 4 seats, not {seats}.", "S30")
