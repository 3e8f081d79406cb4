"""Reads the entrants in a tournament file."""

import shlex
from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from gnome_core.bots.builtin import bot_name
from gnome_core.log.lifecycle import MAX_NAME_LENGTH
from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.phrases import printable, quoted
from gnome_core.tournament.armies import read_army
from gnome_core.tournament.definition.limits import read_path
from gnome_core.tournament.plan import Entrant, Kind, Plan, name_key
from gnome_core.values import Value

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]


class EntrantTable(Value):
    name: Name | None = None
    bot: str | None = None
    command: Any = None
    folder: str | None = None
    remote: bool = False
    army: Any = None
    program: bool = False
    """This replaces `command` in a definition that is sent to a server."""


def read_entrants(given: Sequence[EntrantTable]) -> tuple[Entrant, ...]:
    entrants = tuple(_entrant(each, f"entrants[{index}]") for index, each in enumerate(given))
    first: dict[str, int] = {}
    for index, entrant in enumerate(entrants):
        if (earlier := first.setdefault(name_key(entrant.name), index)) != index:
            problem = f"{quoted(entrant.name)} is already the name of entrants[{earlier}]."
            raise bad_option(f"entrants[{index}].name", problem)
    return entrants


def with_armies(plan: Plan, given: Sequence[EntrantTable]) -> Plan:
    """Gives the plan's entrants the armies that they bring. An army that several bring is checked once."""
    armies: dict[str, Any] = {}
    entrants = list(plan.entrants)
    for index, each in enumerate(given):
        if each.army is not None:
            if (written := repr(each.army)) not in armies:
                armies[written] = read_army(plan, each.army, f"entrants[{index}].army")
            entrants[index] = replace(entrants[index], army=armies[written])
    without = [index for index, each in enumerate(entrants) if each.army is None]
    if armies and without and not plan.options(2).armies:
        problem = "missing. Others bring an army, and the scenario has none to lend."
        raise bad_option(f"entrants[{without[0]}].army", problem)
    return replace(plan, entrants=tuple(entrants))


def read_commands(given: Sequence[EntrantTable]) -> tuple[tuple[str, ...], ...]:
    """Returns each entrant's command, which is empty if the entrant is not a program."""
    return tuple(
        () if each.command is None else _command(each.command, f"entrants[{index}].command")
        for index, each in enumerate(given)
    )


def read_folders(given: Sequence[EntrantTable]) -> tuple[str, ...]:
    """Returns the folder in which each entrant's command runs, which is empty if the file names none."""
    return tuple(
        "" if each.folder is None else read_path(each.folder, f"entrants[{index}].folder")
        for index, each in enumerate(given)
    )


def check_name(name: str, key: str) -> str:
    if printable(name) != name:
        raise bad_option(key, f"{quoted(name)} holds a character that cannot be shown.")
    return name


def _entrant(given: EntrantTable, key: str) -> Entrant:
    if [given.bot is not None, given.command is not None, given.remote, given.program].count(True) != 1:
        raise bad_option(key, "needs exactly one of bot, command and remote = true.")
    if given.folder is not None and given.command is None:
        raise bad_option(f"{key}.folder", "only an entrant with a command has a folder.")
    try:
        bot = "" if given.bot is None else bot_name(given.bot)
    except Refusal as refusal:
        raise bad_option(f"{key}.bot", refusal.message.partition(": ")[2]) from None
    if not (name := " ".join((given.name or bot).split())):
        raise bad_option(f"{key}.name", "missing.")
    kind = Kind.BUILT_IN if bot else Kind.REMOTE if given.remote else Kind.PROGRAM
    return Entrant(check_name(name, f"{key}.name"), kind, bot)


def _command(value: object, key: str) -> tuple[str, ...]:
    """One string is split as a shell would split it, but no shell ever runs it."""
    try:
        words = shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        raise bad_option(key, "it has a quote that is never closed.") from None
    if not (
        isinstance(words, list)
        and all(isinstance(word, str) and "\0" not in word for word in words)
        and words
        and words[0].strip()
    ):
        raise bad_option(key, f'expected a list such as ["ruby", "bot.rb"], found {quoted(value)}.')
    return (words[0].strip(), *words[1:])
