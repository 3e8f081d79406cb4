"""Builds the table as it is before the first card (W39, W51, W53, W54)."""

from msgspec.structs import replace

from gnome_core.games.wars.options import Deployment, Options
from gnome_core.games.wars.rules.deployment import check_room
from gnome_core.games.wars.scenarios.muster import check_budget, mustered
from gnome_core.games.wars.state import SIDES, Gun, State, Unit, seats_of
from gnome_core.games.wars.table.board import Board, board_for
from gnome_core.games.wars.table.figures import Figure, Status
from gnome_core.games.wars.table.geometry import Point, middle
from gnome_core.games.wars.validation import check_places, checked
from gnome_core.refusal import bad_option
from gnome_core.values import Seat


def initial(options: Options, seats: int, revision: int) -> State:
    """Checks the options first, since anyone may send them."""
    board = board_for(mustered(checked(options, revision)), revision)
    check_budget(board.options)
    figures: list[Figure] = []
    units = []
    for id, (unit, seat) in enumerate(zip(board.options.units, _commanders(board, seats), strict=True)):
        first, status = len(figures), Status.RESERVE if unit.reserve else Status.STANDING
        for each in unit.figures:
            radius, at = board.profiles[each.profile].radius, _start(board, unit, each.at)
            figures.append(Figure(len(figures), id, unit.side, each.profile, radius, at, status))
        profile, ids = board.profiles[unit.figures[0].profile], tuple(range(first, len(figures)))
        gun = Gun(_start(board, unit, unit.gun)) if unit.gun else None
        made = Unit(id, unit.name, unit.side, ids, profile.bear, gun)
        units.append(replace(made, seat=seat, mounted=profile.rides, reserve=bool(unit.reserve)))
    state = State(board, tuple(figures), tuple(units), board.options.honey, seats=seats)
    check_places(board, state.bases().values())
    check_room(state)
    return state


def _start(board: Board, unit: Deployment, at: Point) -> Point:
    """A unit in reserve waits in the middle of its zone, so that every point of a view is on the table."""
    if not (unit.reserve and board.options.zones):
        return at
    zone = board.options.zones[unit.side]
    return middle((zone.south_west, zone.north_east))


def _commanders(board: Board, seats: int) -> list[Seat]:
    """Returns the seat of each unit, and refuses a table at which a seat would have none (W54)."""
    found, dealt = [], dict.fromkeys(SIDES, 0)
    for unit in board.options.units:
        allies = seats_of(unit.side, seats)
        place = unit.commander if isinstance(unit.commander, int) else dealt[unit.side]
        found.append(allies[place % len(allies)])
        dealt[unit.side] += 1
    if idle := set(range(seats)) - set(found):
        raise bad_option("seats", f"with {seats} seats, seat {min(idle)} would command no unit.", "W54")
    return found
