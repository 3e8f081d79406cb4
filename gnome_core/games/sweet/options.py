"""The match options and their bounds."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType, structs

from gnome_core.games.sweet.combinations import Declaration
from gnome_core.options import from_table
from gnome_core.options.revisions import since
from gnome_core.refusal import bad_option
from gnome_core.values import Value

Score = Annotated[int, Meta(ge=0, le=1000)]
Blocks = Annotated[int, Meta(ge=0, le=80)]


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


class BlockLimit(Value):
    """How often each seat may block in a deal, for each size of table. None is no limit (S33)."""

    three_seats: Blocks | None = None
    four_seats: Blocks | None = None


def _read_block_limit(value: object, key: str) -> BlockLimit:
    """A single number is the limit at both sizes."""
    if isinstance(value, Mapping):
        return from_table.read(value, BlockLimit, key)
    limit = from_table.read(value, Blocks, key)
    return BlockLimit(limit, limit)


class Options(Value):
    deals: Annotated[int, Meta(ge=1, le=100)] = 3
    first_seat: Annotated[int, Meta(ge=0, le=3)] = 0
    teams: bool = False
    stall_turns: Annotated[int, Meta(ge=0, le=100)] | None = None
    """A draw is forced after this many turns without one. None means twice the number of seats (S11)."""
    last_draw_ends_at_once: bool = False
    """From revision 2, a table or a request that leaves this out gets True (S28)."""
    points: Points = Points()
    wild_kind_counts: Annotated[bool, since(2)] | UnsetType = UNSET
    """Whether the opposite of a wild card's own kind blocks too (S22). Revision 2 makes it True if unset."""
    max_blocks: Annotated[BlockLimit, since(2), Meta(extra={"read": _read_block_limit})] | UnsetType = UNSET


def stall_turns(options: Options, seats: int) -> int:
    return 2 * seats if options.stall_turns is None else options.stall_turns


def max_blocks(options: Options, seats: int) -> int | None:
    if options.max_blocks is UNSET:
        return None
    return options.max_blocks.three_seats if seats == 3 else options.max_blocks.four_seats


def complete(options: Options, seats: int) -> Options:
    return structs.replace(options, stall_turns=stall_turns(options, seats))


def complete_revision_2(options: Options, seats: int) -> Options:
    return structs.replace(complete(options, seats), wild_kind_counts=options.wild_kind_counts is not False)


def check_options(options: Options, seats: int) -> None:
    if options.first_seat >= seats:
        raise bad_option("first_seat", f"there is no seat {options.first_seat} at a table of {seats}.", "S5")
    if options.teams and seats != 4:
        raise bad_option("teams", f"teams need 4 seats, not {seats}.", "S30")
