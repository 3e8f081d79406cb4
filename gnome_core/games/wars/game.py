"""The game's functions, gathered to fit the protocol."""

from collections.abc import Mapping

from gnome_core.game import Game, Schema
from gnome_core.games.wars import (
    bot,
    check,
    choices,
    decide,
    evolve,
    lookahead,
    narration,
    notation,
    preview,
    render,
    scenario,
    scoring,
    setup,
    view,
)
from gnome_core.games.wars.commands import WarsCommand
from gnome_core.games.wars.events import ShownEvent, WarsEvent
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.preview import Preview
from gnome_core.games.wars.rulebook import RULEBOOK
from gnome_core.games.wars.scenarios import SCENARIOS
from gnome_core.games.wars.state import State
from gnome_core.games.wars.view import View


class Wars:
    id = "wars"
    title = "Gnome Wars"
    revision = 1
    seat_counts: tuple[int, ...] = (2,)
    schema = Schema(Options, WarsCommand, WarsEvent, ShownEvent, View, Preview)
    rulebook = RULEBOOK
    scenarios: Mapping[str, str] = SCENARIOS
    choices_complete = False

    read_options = staticmethod(scenario.read_options)
    complete = staticmethod(scenario.complete)
    initial = staticmethod(setup.initial)
    start = staticmethod(decide.start)
    concede = staticmethod(decide.concede)
    decide = staticmethod(decide.decide)
    prompt = staticmethod(check.prompt)
    check = staticmethod(check.check)
    choices = staticmethod(choices.choices)
    evolve = staticmethod(evolve.evolve)
    outcome = staticmethod(scoring.outcome)
    show = staticmethod(view.show)
    resample = staticmethod(view.resample)
    view = staticmethod(view.view)
    preview = staticmethod(preview.preview)
    parse = staticmethod(notation.parse)
    group = staticmethod(notation.group)
    notation = staticmethod(notation.notation)
    narrate = staticmethod(narration.narrate)
    render = staticmethod(render.render)
    greedy = staticmethod(bot.greedy)
    lookahead = staticmethod(lookahead.lookahead)


GAME: Game[Options, State, WarsCommand, WarsEvent, ShownEvent, View] = Wars()
