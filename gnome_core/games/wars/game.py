"""Gathers the game's functions into its rules revisions."""

from collections.abc import Mapping
from pkgutil import get_data
from typing import cast

from gnome_core.game import Game, Schema
from gnome_core.games.wars import (
    check,
    choices,
    decide,
    evolve,
    narration,
    notation,
    render,
    state,
    view,
)
from gnome_core.games.wars.bots import greedy, lookahead
from gnome_core.games.wars.commands import WarsCommand
from gnome_core.games.wars.events import ShownEvent, WarsEvent
from gnome_core.games.wars.options import Options
from gnome_core.games.wars.preview import measurement
from gnome_core.games.wars.preview.types import Preview
from gnome_core.games.wars.rules import scoring
from gnome_core.games.wars.scenarios import SCENARIOS, defaults, reader
from gnome_core.games.wars.state import State
from gnome_core.games.wars.view import View
from gnome_core.kit import BaseGame


class Wars(BaseGame):
    id = "wars"
    title = "Gnome Wars"
    seat_counts: tuple[int, ...] = (2,)
    schema = Schema(Options, WarsCommand, WarsEvent, ShownEvent, View, Preview)
    rulebook = cast(bytes, get_data(__name__, "rulebook.md")).decode()
    scenarios: Mapping[str, str] = SCENARIOS
    choices_complete = False

    read_options = staticmethod(reader.read_options)
    complete = staticmethod(defaults.complete)
    initial = staticmethod(state.initial)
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
    render = staticmethod(render.render)
    greedy = staticmethod(greedy.greedy)
    lookahead = staticmethod(lookahead.lookahead)


REVISIONS: tuple[Game[Options, State, WarsCommand, WarsEvent, ShownEvent, View], ...] = (Wars(),)
"""The revisions are listed oldest first. A released revision is never changed or removed."""

GAME = REVISIONS[-1]
