"""The commands and flags of `gnomes`, as promises."""

import argparse
from collections.abc import Iterator
from importlib import import_module

from gnome_cli.main import COMMANDS
from tests.release.promises import REQUIRED, Promises

_COUNTS = {None: {"one"}, 0: {"nothing"}, "?": {"one"}, "+": {"one", "several"}, "*": {"one", "several"}}


def promises() -> Promises:
    return {name: facts for command, parser in parsers() for name, facts in of_parser(command, parser)}


def parsers() -> Iterator[tuple[str, argparse.ArgumentParser]]:
    for name in COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"gnome_cli.commands.{name}").configure(parser)
        yield f"gnomes {name}", parser


def of_parser(command: str, parser: argparse.ArgumentParser) -> Iterator[tuple[str, set[str]]]:
    yield command, set()
    position = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from of_parser(f"{command} {name}", inner)
        elif not action.option_strings:
            position += 1
            yield f"{command} #{position}", _facts(action)
        elif action.dest != "help":
            yield from ((f"{command} {flag}", _facts(action)) for flag in action.option_strings)


def _facts(action: argparse.Action) -> set[str]:
    facts = {f"takes {count}" for count in _COUNTS.get(action.nargs, {action.nargs})}
    facts |= {f"accepts {choice}" for choice in action.choices or ()}
    if action.default not in (None, False, "", [], argparse.SUPPRESS):
        facts.add(f"default {action.default}")
    if isinstance(action, argparse._AppendAction):
        facts.add("may be repeated")
    # Before Python 3.12, argparse calls a list that may be empty required.
    if action.required and action.nargs not in ("*", argparse.REMAINDER):
        facts.add(REQUIRED)
    return facts
