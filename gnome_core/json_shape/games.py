"""Puts a game's values under the key that names the game, and takes them out again.

A built-in game's key is its id. Any other game's is "generic", which holds the JSON that its log would.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, get_args

import msgspec

from gnome_core.audit.report import Report
from gnome_core.game import AnyGame
from gnome_core.games import GAME_IDS, find_game, game_ids, revisions
from gnome_core.json_shape.conventions import camel_case
from gnome_core.json_shape.reader import read_oneof, reader_for, unreadable
from gnome_core.json_shape.writer import Json, write, write_tagged
from gnome_core.log.canonical import canon, describe_error
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import quoted
from gnome_core.values import Command, Event, Outcome, Value


class _Generic(Value):
    game: str
    json: str


class TypedOptions(NamedTuple):
    options: Value
    named: dict[str, Any]
    """The keys are the fields that were given, as `resolve` takes them."""


def to_json(value: Refusal | Value) -> dict[str, Any]:
    """Returns a refusal, report, outcome, preview, view, command or a match's options as the wire's JSON."""
    if isinstance(value, Refusal):
        details = {key: str(item) for key, item in value.details.items()}
        return {"code": value.code, "rule": value.rule, "message": value.message, "details": details}
    if isinstance(value, Report | Outcome):
        return write(value)
    # The game whose package defines the type is tried first, so that the others need not be imported.
    for id in sorted(game_ids(), key=lambda id: id not in type(value).__module__):
        for revision in revisions(id):
            schema = find_game(id, revision).schema
            commands = get_args(schema.commands) or (schema.commands,)
            if type(value) in (schema.options, schema.view, schema.preview, *commands):
                return write_for_game(id, value)
    expected = "a refusal, report, outcome, preview, view, command or options"
    raise TypeError(f"Expected {expected}, found {type(value).__name__}.")


def view_from_json(view: Mapping[str, Any]) -> Any:
    """Returns the typed view in `snapshot["view"]`, which equals `match.view(viewer)`, or raises Refusal."""
    id, fields = read_oneof(view, "view", dict.fromkeys((*GAME_IDS, "generic")))
    if id == "generic":
        id = reader_for(_Generic)(fields, "view.generic").game
    # A view does not name its rules revision, so it gets the newest type that it fits.
    newest, *older = dict.fromkeys(find_game(id, each).schema.view for each in reversed(revisions(id)))
    try:
        return _read_for_game(id, newest, view, "view")
    except Refusal:
        for kind in older:
            with suppress(Refusal):
                return _read_for_game(id, kind, view, "view")
        raise


def write_for_game(id: str, value: Value) -> Json:
    if id not in GAME_IDS:
        return {"generic": {"game": id, "json": canon(value).decode()}}
    return {id: write_tagged(value) if isinstance(value, (Command, Event)) else write(value)}


def read_command(game: AnyGame, command: Mapping[str, Any]) -> Command:
    """The command's bounds are left for the referee to check, as a typed command's are."""
    found: Command = _read_for_game(game.id, game.schema.commands, command, "command", tagged=True)
    return found


def read_options(game: AnyGame, given: Mapping[str, Any]) -> TypedOptions | None:
    """Reads options in a JSON form that we hand out. Returns None for any other table.

    Options under their game's key may leave fields out. Those from a log's header or from inside a view must
    have them all, since a few keys could as well be a table that someone wrote, in other units.
    """
    kind = game.schema.options
    if list(given) == [_key_for(game.id)]:
        try:
            options = _read_for_game(game.id, kind, given, "options")
        except Refusal as refusal:
            raise Refusal(Code.BAD_OPTION, "", refusal.message, refusal.details) from None
        (fields,) = given.values()
        return _with_names(options, fields if game.id in GAME_IDS else msgspec.json.decode(fields["json"]))
    with suppress(msgspec.ValidationError):
        options = msgspec.convert(given, kind)
        if given.keys() == msgspec.to_builtins(options).keys():
            return TypedOptions(options, dict.fromkeys(kind.__struct_fields__))
    if game.id in GAME_IDS:
        with suppress(Refusal):
            options = reader_for(kind)(given, "options")
            if set(map(camel_case, given)) == write(options).keys():
                return _with_names(options, given)
    return None


def _with_names(options: Value, fields: Mapping[str, object]) -> TypedOptions:
    given = {camel_case(key): item for key, item in fields.items() if item is not None}
    named: dict[str, Any] = {}
    for name in options.__struct_fields__:
        if (item := given.get(camel_case(name))) is not None:
            named[name] = None
            if isinstance(value := getattr(options, name), Value) and isinstance(item, Mapping):
                named[name] = _with_names(value, item).named
    return TypedOptions(options, named)


def _key_for(id: str) -> str:
    return id if id in GAME_IDS else "generic"


def _read_for_game(id: str, kind: Any, value: object, path: str, tagged: bool = False) -> Any:
    key, fields = read_oneof(value, path, {_key_for(id): None})
    if id in GAME_IDS:
        return reader_for(kind, tagged)(fields, f"{path}.{key}")
    generic = reader_for(_Generic)(fields, f"{path}.generic")
    if generic.game not in ("", id):
        raise unreadable(f"{path}.generic.game", f"expected {quoted(id)}, found {quoted(generic.game)}.")
    try:
        return msgspec.json.decode(generic.json, type=kind)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise unreadable(f"{path}.generic.json", f"{describe_error(error)}.") from None
