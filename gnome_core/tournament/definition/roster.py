"""Reads the entrants in a tournament file."""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from gnome_core.bots.builtin import bot_name
from gnome_core.log.lifecycle import MAX_NAME_LENGTH
from gnome_core.options import from_table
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
    person: bool = False
    army: Any = None
    program: bool = False
    """This replaces `command` in a definition that is sent to a server."""
    hash: str = ""


def read_entrants(given: Sequence[EntrantTable]) -> tuple[Entrant, ...]:
    entrants = tuple(_entrant(each, f"entrants[{index}]") for index, each in enumerate(given))
    first: dict[str, int] = {}
    for index, entrant in enumerate(entrants):
        if (earlier := first.setdefault(name_key(entrant.name), index)) != index:
            problem = f"{quoted(entrant.name)} is already the name of entrants[{earlier}]."
            raise bad_option(f"entrants[{index}].name", problem)
    return entrants


def read_late_entrant(plan: Plan, table: Mapping[str, object]) -> Entrant:
    """Reads an entrant that is sent to a tournament under way, as a new one or as a new version."""
    given = from_table.read(table, EntrantTable, "entrant")
    if given.command is not None:
        raise bad_option("entrant.command", "a server never starts a program. Use `gnomes tournament enter`.")
    entrant = _entrant(given, "entrant")
    if given.army is not None:
        return replace(entrant, army=read_army(plan, given.army, "entrant.army"))
    if plan.index(entrant.name) is None and any(each.army for each in plan.entrants):
        _check_army_to_lend(plan, "entrant.army")
    return entrant


def check_may_repeat_deals(entrant: Entrant) -> None:
    """Only a player that the host starts anew for each match may see one deal from two seats."""
    if entrant.kind.has_token:
        who = "a person" if entrant.kind is Kind.PERSON else "remote"
        problem = f"{quoted(entrant.name)} is {who}, and could remember a deal that it meets again."
        raise bad_option("paired_seeds", problem)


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
    if armies and without:
        _check_army_to_lend(plan, f"entrants[{without[0]}].army")
    return replace(plan, entrants=tuple(entrants))


def _check_army_to_lend(plan: Plan, key: str) -> None:
    if not plan.options(2).armies:
        raise bad_option(key, "missing. Others bring an army, and the scenario has none to lend.")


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
    kinds = [Kind.BUILT_IN] if given.bot is not None else []
    kinds += compress(
        (Kind.PROGRAM, Kind.PROGRAM, Kind.REMOTE, Kind.PERSON),
        (given.command is not None, given.program, given.remote, given.person),
    )
    if len(kinds) != 1:
        raise bad_option(key, "needs exactly one of bot, command, remote = true and person = true.")
    if given.hash and not (given.program and re.fullmatch("[0-9a-f]{64}", given.hash)):
        raise bad_option(f"{key}.hash", "it goes with program = true, and is 64 hexadecimal digits.")
    if given.folder is not None and given.command is None:
        raise bad_option(f"{key}.folder", "only an entrant with a command has a folder.")
    try:
        bot = "" if given.bot is None else bot_name(given.bot)
    except Refusal as refusal:
        raise bad_option(f"{key}.bot", refusal.message.partition(": ")[2]) from None
    if not (name := " ".join((given.name or bot).split())):
        raise bad_option(f"{key}.name", "missing.")
    return Entrant(check_name(name, f"{key}.name"), kinds[0], bot, given.hash)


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
