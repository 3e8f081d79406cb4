"""Gathers the game's functions into its rules revisions."""

from collections.abc import Mapping

from gnome_core.game import Game, Schema
from gnome_core.games.wars import (
    check,
    choices,
    decide,
    evolve,
    narration,
    notation,
    opening,
    render,
    rulebooks,
    statistics,
    story,
    text_map,
    view,
)
from gnome_core.games.wars.bots import greedy, lookahead
from gnome_core.games.wars.commands import Revision1Command, WarsCommand
from gnome_core.games.wars.events import Awaited, Revision1Event, ShownEvent, WarsEvent
from gnome_core.games.wars.guide import GUIDE
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.preview import measurement, wording
from gnome_core.games.wars.preview.types import Preview
from gnome_core.games.wars.rules import scoring
from gnome_core.games.wars.scenarios import ARMIES, REVISION_1_SCENARIOS, SCENARIOS, defaults, muster, reader
from gnome_core.games.wars.state import State
from gnome_core.games.wars.view import View
from gnome_core.kit import BaseGame


class Wars(BaseGame):
    id = "wars"
    title = "Gnome Wars"
    seat_counts: tuple[int, ...] = (2,)
    schema = Schema(Options, Revision1Command, Revision1Event | Awaited, Revision1Event, View, Preview)
    rulebook = rulebooks.REVISION_1
    scenarios: Mapping[str, str] = REVISION_1_SCENARIOS
    choices_complete = False
    guide = GUIDE

    read_options = staticmethod(reader.read_options)
    start = staticmethod(decide.start)
    concede = staticmethod(decide.concede)
    decide = staticmethod(decide.decide)
    prompt = staticmethod(choices.prompt)
    check = staticmethod(check.check)
    choices = staticmethod(choices.choices)
    evolve = staticmethod(evolve.evolve)
    outcome = staticmethod(scoring.outcome)
    show = staticmethod(view.show)
    resample = staticmethod(view.resample)
    view = staticmethod(view.view)
    preview = staticmethod(measurement.preview)
    parse = staticmethod(notation.parse)
    group = staticmethod(notation.group)
    notation = staticmethod(notation.notation)
    narrate = staticmethod(narration.narrate)
    story = staticmethod(story.story)
    render = staticmethod(render.render)
    draw_map = staticmethod(text_map.draw_map)
    caption = staticmethod(wording.caption)
    describe_preview = staticmethod(wording.describe_preview)
    greedy = staticmethod(greedy.greedy)
    lookahead = staticmethod(lookahead.lookahead)
    statistics = staticmethod(statistics.statistics)

    def complete(self, options: Options, seats: int) -> Options:
        return defaults.complete(options, self.revision)

    def initial(self, options: Options, seats: int) -> State:
        return opening.initial(options, seats, self.revision)


class Wars2(Wars):
    """This revision goes back to the printed text in seven places, and adds armies, deployment and areas.

    The few rules that differ read `Board.revision`, which `initial` sets.
    """

    revision = 2
    seat_counts: tuple[int, ...] = (2, 3, 4)
    schema = Schema(Options, WarsCommand, WarsEvent, ShownEvent, View, Preview)
    rulebook = rulebooks.NEWEST
    scenarios: Mapping[str, str] = SCENARIOS

    tournament_seats = (2,)
    """Allies win and lose together, so a tournament seats more than two only if its file says so."""
    armies = ARMIES
    price_army = staticmethod(muster.price_army)


REVISIONS: tuple[Game[Options, State, WarsCommand, WarsEvent, ShownEvent, View], ...] = (Wars(), Wars2())
"""The revisions are listed oldest first. A released revision is never changed or removed."""

GAME = REVISIONS[-1]
