"""Gathers the game's functions into its rules revisions."""

from collections.abc import Mapping
from pkgutil import get_data
from types import MappingProxyType
from typing import cast

from gnome_core.game import Game, Schema
from gnome_core.games.awakens import (
    bot,
    check,
    choices,
    decide,
    encoding,
    evolve,
    lookahead,
    narration,
    notation,
    options,
    render,
    set_up,
    state,
    statistics,
    view,
)
from gnome_core.games.awakens.commands import AwakensCommand
from gnome_core.games.awakens.events import AwakensEvent, ShownEvent
from gnome_core.games.awakens.guide import GUIDE
from gnome_core.games.awakens.options import Options
from gnome_core.games.awakens.state import State
from gnome_core.games.awakens.view import View
from gnome_core.kit import BaseGame


class Awakens(BaseGame):
    id = "awakens"
    title = "The Gnome Awakens"
    seat_counts: tuple[int, ...] = (2, 3, 4)
    schema = Schema(Options, AwakensCommand, AwakensEvent, ShownEvent, View)
    rulebook = cast(bytes, get_data(__name__, "rulebook.md")).decode()
    scenarios: Mapping[str, str] = MappingProxyType(
        {
            name: cast(bytes, get_data(__name__, f"scenarios/{name}.toml")).decode()
            for name in ("balanced", "standard")
        }
    )
    cooperative = True
    guide = GUIDE

    read_options = staticmethod(options.read_options)
    complete = staticmethod(options.complete)
    initial = staticmethod(state.initial)
    start = staticmethod(set_up.start)
    concede = staticmethod(decide.concede)
    decide = staticmethod(decide.decide)
    prompt = staticmethod(choices.prompt)
    choices = staticmethod(choices.choices)
    check = staticmethod(check.check)
    evolve = staticmethod(evolve.evolve)
    outcome = staticmethod(state.outcome)
    show = staticmethod(view.show)
    resample = staticmethod(view.resample)
    view = staticmethod(view.view)
    parse = staticmethod(notation.parse)
    group = staticmethod(notation.group)
    notation = staticmethod(notation.notation)
    narrate = staticmethod(narration.narrate)
    render = staticmethod(render.render)
    greedy = staticmethod(bot.greedy)
    lookahead = staticmethod(lookahead.lookahead)
    encoding = staticmethod(encoding.Encoding)
    statistics = staticmethod(statistics.statistics)


REVISIONS: tuple[Game[Options, State, AwakensCommand, AwakensEvent, ShownEvent, View], ...] = (Awakens(),)
"""The revisions are listed oldest first. A released revision is never changed or removed."""

GAME = REVISIONS[-1]
