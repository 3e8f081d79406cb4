"""What a viewer sees, which is the whole table (W42)."""

from gnome_core.chance import Dice
from gnome_core.games.wars.events import Awaited, ShownEvent, WarsEvent
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.rules.melee import close_order
from gnome_core.games.wars.rules.scoring import holder, scores
from gnome_core.games.wars.scenarios.muster import costs
from gnome_core.games.wars.state import Finished, Melee, Phase, State, Treating, Unit, side_of
from gnome_core.games.wars.table.board import board_for
from gnome_core.games.wars.table.figures import Figure
from gnome_core.games.wars.table.geometry import Point
from gnome_core.values import Seat, Value, Viewer


class ObjectiveView(Value):
    name: str
    at: Point
    holder: Seat | None
    """This side would score the objective if the battle ended now."""


class View(Value):
    """Every viewer sees the same table. Lengths are hundredths of an inch."""

    viewer: Viewer
    """This is None for a spectator."""
    options: Options
    """The options hold the table's size, barriers and profiles. Their units and honey are as they started.

    If there are armies, then `units`, `profiles` and `weapons` hold those of both.
    """
    phase: Phase
    turn: int
    """Turns count from 1."""
    drawn: tuple[int, ...]
    """These units' cards have been drawn this turn, in order."""
    deck: tuple[int, ...]
    """These units' cards are still to be drawn, in rising order."""
    units: tuple[Unit, ...]
    figures: tuple[Figure, ...]
    """The figures are indexed by id, and include the dead."""
    close_order: tuple[int, ...]
    """These figures are in close order now (W22)."""
    melees: tuple[Melee, ...]
    """The oldest melee comes first."""
    gaps: tuple[Point, ...]
    """Each point is the middle of a 1in gap in a fence, shrub or ditch (W33)."""
    honey: tuple[Point, ...]
    objectives: tuple[ObjectiveView, ...]
    scores: tuple[int, ...]
    """Each side would have this score if the battle ended now."""
    revision: int = 1
    """The battle is fought under this revision of the rules."""
    sides: tuple[int, ...] = (0, 1)
    """Each seat is on this side (W54)."""
    conceded: tuple[Seat, ...] = ()
    """These seats have conceded, and their units have passed to an ally."""
    leaving: Seat | None = None
    """This seat conceded while it was prompted, so its default is played before its ally takes over."""
    costs: tuple[int, ...] = ()
    """Each side's units cost this much (W52). It is empty in revision 1."""


def view(state: State, viewer: Viewer) -> View:
    options = state.board.options
    return View(
        viewer=viewer,
        options=options,
        phase=state.phase,
        turn=state.turn,
        drawn=state.drawn,
        # A unit that a priest has revived has no card until the next turn.
        deck=() if isinstance(state.phase, Treating | Finished) else state.deck(),
        units=state.units,
        figures=state.figures,
        close_order=tuple(id for unit in state.units for id in close_order(state, unit.id)),
        melees=state.melees,
        gaps=state.gaps,
        honey=state.honey,
        objectives=tuple(
            ObjectiveView(each.name, each.at, holder(state, each.at)) for each in options.objectives
        ),
        scores=scores(state),
        revision=state.board.revision,
        sides=tuple(map(side_of, range(state.seats))),
        conceded=state.conceded,
        leaving=state.leaving,
        costs=() if state.board.revision == 1 else costs(options),
    )


def show(event: WarsEvent, viewer: Viewer) -> ShownEvent | None:
    return None if isinstance(event, Awaited) else event


def state_of(view: View) -> State:
    return State(
        board_for(view.options, view.revision),
        view.figures,
        view.units,
        view.honey,
        view.phase,
        view.turn,
        view.drawn,
        view.melees,
        view.gaps,
        len(view.sides),
        view.conceded,
        view.leaving,
    )


def resample(view: View, rng: Dice) -> State:
    """There is nothing to guess, since a card is chosen only as it is drawn."""
    return state_of(view)
