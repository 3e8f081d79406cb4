"""Checks a game's definition when it is registered, so that a mistake cannot surface in someone's match."""

import re
from collections.abc import Mapping
from typing import Any, get_args

from gnome_core.game import Game, Schema
from gnome_core.guide import Guide, guide_of
from gnome_core.log.canonical import codec_for
from gnome_core.log.lifecycle import SharedCommand, SharedEvent
from gnome_core.options.resolve import resolve
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import listed, quoted
from gnome_core.values import Command, Event

_ID = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_TAG = re.compile(r"[a-z][a-z0-9_-]*")
_MEMBERS = tuple(name for name in (*Game.__annotations__, *vars(Game)) if not name.startswith("_"))
_TYPES = {"title": str, "rulebook": str, "scenarios": Mapping, "schema": Schema, "seat_counts": tuple}


def check_definition(game: Any) -> None:
    """Raises TypeError, with what to change. It covers all that a server needs in order to list the game."""
    if isinstance(game, type):
        raise TypeError(f"Expected a game, such as {game.__name__}(), and not its class.")
    name = type(game).__name__
    if missing := [member for member in _MEMBERS if not hasattr(game, member)]:
        what = listed(missing) if len(missing) < len(_MEMBERS) / 2 else "the base class kit.BaseGame"
        raise TypeError(f"{name} is not a game: it lacks {what}.")
    if not (isinstance(game.id, str) and _ID.fullmatch(game.id)):
        raise TypeError(f"{name}.id must match {_ID.pattern}, and {quoted(game.id)} does not.")
    for member, kind in _TYPES.items():
        if not isinstance(value := getattr(game, member), kind):
            raise TypeError(f"{name}.{member} must be a {kind.__name__}, not {quoted(value)}.")
    for member, numbers in (("revision", (game.revision,)), ("seat_counts", game.seat_counts)):
        if not (numbers and all(type(each) is int and 0 < each < 2**16 for each in numbers)):
            raise TypeError(f"{name}.{member} takes whole numbers from 1 to 65,535.")
    if not all(isinstance(text, str) for scenario in game.scenarios.items() for text in scenario):
        raise TypeError(f"{name}.scenarios must map names to TOML text.")
    if not isinstance(guide := guide_of(game), Guide) or isinstance(guide.how_to_play, str):
        raise TypeError(f"{name}.guide must be a kit.Guide, whose how_to_play is a tuple of paragraphs.")
    _check_union("commands", game.schema.commands, Command, SharedCommand)
    _check_union("events", game.schema.events, Event, SharedEvent)
    _check_union("shown", game.schema.shown, Event, SharedEvent)
    codec_for(game)
    try:
        resolve(game, game.seat_counts[0])
    except Refusal as refusal:
        raise TypeError(
            f"Every option of {name} needs a default that is within its bounds. {refusal}"
        ) from None


def _check_union(field: str, union: Any, base: type[Command | Event], shared: Any) -> None:
    tags = {each.__struct_config__.tag for each in get_args(shared)}
    for member in get_args(union) or (union,):
        if not (isinstance(member, type) and issubclass(member, base)):
            raise TypeError(f"schema.{field} must be a subclass of {base.__name__}, or several joined by |.")
        if not _TAG.fullmatch(tag := str(member.__struct_config__.tag)):
            example = f'class {member.__name__}(kit.{base.__name__}, tag="{tag.lower()}")'
            raise TypeError(f"{member.__name__} needs a tag in lower case, which logs store: {example}.")
        if tag in tags:
            raise TypeError(f"The tag {quoted(tag)} is taken, by the engine or by the game itself.")
        tags.add(tag)
