"""Gathers the game's functions into its rules revisions."""

from collections.abc import Mapping
from pkgutil import get_data
from types import MappingProxyType
from typing import cast

from gnome_core.game import Game, Schema
from gnome_core.games.sweet import (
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
    scoring,
    state,
    statistics,
    view,
)
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.events import ShownEvent, SweetEvent
from gnome_core.games.sweet.guide import GUIDE, caption
from gnome_core.games.sweet.options import Options
from gnome_core.games.sweet.state import State
from gnome_core.games.sweet.view import View
from gnome_core.kit import BaseGame
from gnome_core.text.rulebook import earlier_rulebook

_RULEBOOK = cast(bytes, get_data(__name__, "rulebook.md")).decode()


class Sweet(BaseGame):
    id = "sweet"
    title = "Gnome sweet Gnome"
    seat_counts: tuple[int, ...] = (3, 4)
    schema = Schema(Options, SweetCommand, SweetEvent, ShownEvent, View)
    rulebook = earlier_rulebook(_RULEBOOK, 1)
    guide = GUIDE

    complete = staticmethod(options.complete)
    initial = staticmethod(state.initial)
    start = staticmethod(decide.start)
    concede = staticmethod(decide.concede)
    decide = staticmethod(decide.decide)
    prompt = staticmethod(choices.prompt)
    choices = staticmethod(choices.choices)
    check = staticmethod(check.check)
    evolve = staticmethod(evolve.evolve)
    outcome = staticmethod(scoring.outcome)
    show = staticmethod(view.show)
    resample = staticmethod(view.resample)
    view = staticmethod(view.view)
    parse = staticmethod(notation.parse)
    group = staticmethod(notation.group)
    notation = staticmethod(notation.notation)
    caption = staticmethod(caption)
    narrate = staticmethod(narration.narrate)
    render = staticmethod(render.render)
    greedy = staticmethod(bot.greedy)
    lookahead = staticmethod(lookahead.lookahead)
    encoding = staticmethod(encoding.Encoding)
    statistics = staticmethod(statistics.statistics)


class Sweet2(Sweet):
    """S22 and S28 follow the printed text. Both are options, so a view says which rules it is under."""

    revision = 2
    rulebook = _RULEBOOK
    defaults: Mapping[str, object] = MappingProxyType({"last_draw_ends_at_once": True})
    scenarios: Mapping[str, str] = MappingProxyType(
        {"balanced": cast(bytes, get_data(__name__, "scenarios/balanced.toml")).decode()}
    )

    complete = staticmethod(options.complete_revision_2)


REVISIONS: tuple[Game[Options, State, SweetCommand, SweetEvent, ShownEvent, View], ...] = (Sweet(), Sweet2())
"""The revisions are listed oldest first. A released revision is never changed or removed."""

GAME = REVISIONS[-1]
