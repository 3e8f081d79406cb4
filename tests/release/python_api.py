"""The public Python names, as promises. No module's name is among them, so files are free to move."""

import ast
import inspect
import re
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from importlib.util import find_spec
from textwrap import dedent
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import Struct

import gnome_core as gnomes
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.refusal import Code
from gnome_core.tournament.decider import TournamentCode
from gnome_server.errors import HostCode
from tests.release.promises import REQUIRED, Promises

GAMES = {f"gnome_core.games.{id}": gnomes.find_game(id) for id in gnomes.GAME_IDS}
PACKAGES = ("gnome_core", *GAMES, "gnome_core.kit", "gnome_core.testing", "gnome_core.rl", "gnome_client")
NOT_INSTALLED = () if find_spec("pettingzoo") else ("gnome_core.rl",)

# These serve our own modules, and their docstrings say so.
_INTERNAL = {
    *("Game.lookahead", "BaseGame.lookahead"),
    *("Match.__init__", "Environment.__init__", "Seat.__init__", "AsyncSeat.__init__"),
}
_PROTOCOLS = {"__init__", "__bool__", "__enter__", "__aenter__"}


def promises() -> Promises:
    found = {}
    for package in PACKAGES:
        if package not in NOT_INSTALLED:
            module = import_module(package)
            for name in module.__all__:
                found |= _exported(f"{package}.{name}", getattr(module, name))
    for package, game in GAMES.items():
        found |= {f"{package}.GAME.scenarios {name}": set() for name in game.scenarios}
        codes = import_module(f"{package}.refusals").Code
        found |= {f"{package} refusal {code}": set() for code in codes}
    found |= {f"gnome_core refusal {code}": set() for code in (*Code, *HostCode, *TournamentCode)}
    return _handed_out() | found


def _exported(name, thing) -> Promises:
    if inspect.ismodule(thing):
        events = [each for each in vars(thing).values() if _is_a(each, gnomes.Event)]
        events = [each for each in events if each.rules or issubclass(each, ShownSharedEvent)]
        return {key: facts for each in events for key, facts in _class(f"{name}.{each.__name__}", each)}
    if inspect.isclass(thing):
        return dict(_class(name, thing))
    if inspect.isfunction(function := inspect.unwrap(thing)):
        return dict(of_function(name, function))
    return {name: {f"holds {each!r}" for each in thing} if isinstance(thing, tuple) else set()}


def _class(name, cls) -> Iterator:
    known = (gnomes.Command, gnomes.Event, ValueError, Exception, str)
    yield name, {f"is a {base.__name__}" for base in known if base in cls.__mro__[1:]}
    if issubclass(cls, Enum):
        yield from ((f"{name}.{member.name}", {f"is {member.value!r}"}) for member in cls)
    elif issubclass(cls, Struct):
        hints = get_type_hints(cls)
        for index, field in enumerate(inspect.signature(cls).parameters.values()):
            yield f"{name} {field.name}", _passing(index, field) | {f"is {_spelled(hints[field.name])}"}
    for owner in reversed(cls.__mro__):
        if owner.__module__.startswith("gnome_"):
            yield from _members(name, cls, owner)


def _members(name, cls, owner) -> Iterator:
    """Of a game's values only the fields and properties are public: their methods are the rules' own."""
    methods = not cls.__module__.startswith("gnome_core.games.")
    declared = set(_attributes(owner)) if cls is gnomes.Event or not issubclass(cls, Struct) else set()
    for key, member in (dict.fromkeys(declared) | vars(owner)).items():
        if (key.startswith("_") and key not in _PROTOCOLS) or f"{cls.__name__}.{key}" in _INTERNAL:
            continue
        if isinstance(member, property):
            yield f"{name}.{key}", {f"is {_spelled(get_type_hints(member.fget)['return'])}"}
        elif inspect.isfunction(member):
            if methods and member.__module__.startswith("gnome_"):
                yield from of_function(f"{name}.{key}", member)
        elif key in declared:
            yield f"{name}.{key}", set()


def _attributes(cls) -> Iterator[str]:
    """Those that are declared, and those that a method sets."""
    yield from inspect.get_annotations(cls)
    for node in ast.walk(ast.parse(dedent(inspect.getsource(cls)))):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                yield name


def of_function(name, function) -> Iterator:
    hints = get_type_hints(function)
    awaited = "awaitable " * inspect.iscoroutinefunction(function)
    yield name, {f"returns {awaited}{_spelled(hints['return'])}"}
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for index, parameter in enumerate(parameters):
        accepted = {f"accepts {each}" for each in _alternatives(hints[parameter.name])}
        yield f"{name} {parameter.name}", _passing(index, parameter) | accepted


def _passing(index, parameter) -> set[str]:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return {parameter.kind.description}
    default = re.sub(r" at 0x[0-9a-f]+", "", repr(parameter.default))  # A function's address is not a fact.
    facts = {REQUIRED if parameter.default is parameter.empty else f"default {default}"}
    if parameter.kind is not parameter.KEYWORD_ONLY:
        facts.add(f"position {index}")
    if parameter.kind is not parameter.POSITIONAL_ONLY:
        facts.add("by name")
    return facts


def _handed_out() -> Promises:
    """The fields and words of the values that users are given, whether or not their types are exported."""
    exported = {
        getattr(module, name)
        for module in map(import_module, ("gnome_core", *GAMES))
        for name in module.__all__
    }
    waiting = [*exported, ShownSharedEvent, *(game.schema.events for game in GAMES.values())]
    waiting += [gnomes.Match.header.fget, gnomes.Game.prompt, *(game.schema.shown for game in GAMES.values())]
    found, seen = {}, set()
    while waiting:
        if (kind := waiting.pop()) in seen:
            continue
        seen.add(kind)
        waiting += [each for each in get_args(kind) if not isinstance(each, list)]
        if inspect.isfunction(kind):
            waiting.append(get_type_hints(kind).get("return"))
        elif _is_a(kind, Struct | Enum):
            hints = get_type_hints(kind)
            fields = {name: hints[name] for name in getattr(kind, "__struct_fields__", ())}
            waiting += fields.values()
            package = next((each for each in GAMES if kind.__module__.startswith(each)), "gnome_core")
            if package in GAMES and issubclass(kind, gnomes.Event):
                continue
            name = f"{package} gives {kind.__name__}"
            found |= {f"{name}.{field}": {f"is {_spelled(hint)}"} for field, hint in fields.items()}
            found[name] = {f"holds {each.value!r}" for each in kind} if issubclass(kind, Enum) else set()
    return found


def _is_a(thing, base) -> bool:
    return inspect.isclass(thing) and not get_origin(thing) and issubclass(thing, base)


def _alternatives(hint) -> list[str]:
    if get_origin(hint) in (Union, UnionType):
        return sorted(map(_spelled, get_args(hint)))
    return [_spelled(hint)]


def _spelled(hint) -> str:
    """The same on every version of Python and NumPy, which `repr` is not."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, list):
        return f"[{', '.join(map(_spelled, hint))}]"
    if origin in (Union, UnionType):
        return " | ".join(_alternatives(hint))
    if origin is Annotated:
        return _spelled(arguments[0])
    if origin is Literal:
        return " | ".join(map(repr, arguments))
    if getattr(origin or hint, "__module__", "").startswith("numpy"):
        return "ndarray"
    if origin:
        return f"{origin.__name__}[{', '.join(map(_spelled, arguments))}]"
    return "..." if hint is ... else "None" if hint in (None, NoneType) else hint.__name__
