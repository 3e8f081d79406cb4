"""The game's functions, gathered to fit the protocol."""

from collections.abc import Mapping
from types import MappingProxyType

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
    view,
)
from gnome_core.games.sweet.commands import SweetCommand
from gnome_core.games.sweet.events import ShownEvent, SweetEvent
from gnome_core.games.sweet.options import Options
from gnome_core.games.sweet.rulebook import RULEBOOK
from gnome_core.games.sweet.state import State
from gnome_core.games.sweet.view import View


class Sweet:
    id = "sweet"
    title = "Gnome sweet Gnome"
    revision = 1
    seat_counts: tuple[int, ...] = (3, 4)
    schema = Schema(Options, SweetCommand, SweetEvent, ShownEvent, View)
    rulebook = RULEBOOK
    scenarios: Mapping[str, str] = MappingProxyType({})
    choices_complete = True

    read_options = staticmethod(options.read_options)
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
    narrate = staticmethod(narration.narrate)
    render = staticmethod(render.render)
    greedy = staticmethod(bot.greedy)
    lookahead = staticmethod(lookahead.lookahead)
    encoding = staticmethod(encoding.Encoding)


GAME: Game[Options, State, SweetCommand, SweetEvent, ShownEvent, View] = Sweet()
