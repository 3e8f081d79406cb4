"""Notation for a game that has none of its own: a command's tag and then its fields, such as `take 2`.

A number or a plain word is written bare, and any other field is written as JSON.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, get_args

import msgspec

from gnome_core.log.canonical import describe_error
from gnome_core.refusal import malformed
from gnome_core.text.notation import bad_command
from gnome_core.values import Command

_BARE_JSON = re.compile(r"-?[0-9]{1,16}|true|false|null")
_BARE_WORD = re.compile(r"[a-z][a-z0-9_-]*")
_TOKEN = re.compile(r"[^\s,\ufeff]+")


def notation(command: Command) -> str:
    fields = msgspec.to_builtins(msgspec.structs.astuple(command))
    return " ".join([_verb(type(command)), *map(_written, fields)])


def parse(text: str, commands: Any) -> Command:
    """`commands` is the type of the game's command, or a union of several."""
    types: dict[str, type[Command]] = {_verb(each): each for each in get_args(commands) or (commands,)}
    forms = {verb: " ".join([verb, *map(str.upper, each.__struct_fields__)]) for verb, each in types.items()}
    if not (first := _TOKEN.search(text)):
        raise bad_command(None, forms)
    verb = first[0].lower().replace("_", "-")
    if verb not in types:
        raise bad_command(verb, forms)
    try:
        fields = list(_values(text, first.end()))
        if len(fields) > len(names := types[verb].__struct_encode_fields__):
            raise ValueError("it has too many words")
        return msgspec.convert(dict(zip(names, fields, strict=False)), types[verb])
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise malformed(f"Write this command as: {forms[verb]} ({describe_error(error)}).") from None


def _verb(command_type: type[Command]) -> str:
    return str(command_type.__struct_config__.tag).lower().replace("_", "-")


def _written(value: object) -> str:
    if isinstance(value, str) and _BARE_WORD.fullmatch(value) and not _BARE_JSON.fullmatch(value):
        return value
    return json.dumps(value, separators=(",", ":"))


def _values(text: str, position: int) -> Iterator[object]:
    while token := _TOKEN.search(text, position):
        if token[0].startswith(('"', "[", "{")):
            value, position = json.JSONDecoder().raw_decode(text, token.start())
        else:
            word, position = token[0].lower(), token.end()
            value = json.loads(word) if _BARE_JSON.fullmatch(word) else word
        yield value
