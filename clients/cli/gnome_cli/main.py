"""Picks the command, and turns a user's mistake into one line and exit code 2.

Only the chosen command's module is imported, so that `gnomes --help` answers at once.
"""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

from gnome_cli.errors import UsageError

COMMANDS = {
    "demo": "watch bots play each game through a real server, and verify the logs",
    "play": "play in the terminal, against bots or friends",
    "serve": "run the gRPC server",
    "simulate": "play many matches between bots, and count the results",
    "verify": "check logs: the chain, the dice, every move and every signature",
    "replay": "narrate a logged match, or show one moment of it",
    "tournament": "run, check and rule on tournaments between bots",
    "bot": "check a program bot, or connect it to a tournament",
    "explain": "explain one entry of a log, or summarise its dice",
    "match": "list, inspect, pause, resume, abort or delete matches on a server",
    "scenario": "list, show or check scenarios and option files",
    "odds": "work out exact chances in Gnome Wars",
    "keys": "show or rotate a database's host key and operator's token",
    "db": "back up, restore or archive a database, or copy it to PostgreSQL",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A name must not crash a terminal whose encoding lacks its letters.
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # gRPC's own lines would break up the JSON log.
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has gone, as `head` does. Python must not flush to it again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        from gnome_cli.error_messages import explained

        print(f"gnomes: {explained(error)}", file=sys.stderr)
        return 2


def _run(argv: list[str]) -> int:
    parser = Parser(prog="gnomes", description="Rules, logs and hosting for three gnome games.")
    parser.add_argument("--version", action="store_true", help="show the version")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {
        name: choices.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        for name, text in COMMANDS.items()
    }
    if argv and argv[0] in COMMANDS:
        with _plain_plugin_warnings():
            command = import_module(f"gnome_cli.commands.{argv[0]}")
            command.configure(parsers[argv[0]])
            code: int = command.run(parsers[argv[0]].parse_args(argv[1:]))
        return code
    if argv and not argv[0].startswith("-"):
        from gnome_core.text.notation import known_word

        known_word(argv[0], COMMANDS, "a command")
    if parser.parse_args(argv).version:
        from importlib.metadata import version

        print(version("gnome-rules"))
        return 0
    parser.print_help(sys.stderr)
    return 2


@contextmanager
def _plain_plugin_warnings() -> Iterator[None]:
    """Prints a broken plug-in's warning as one line on stderr, even if Python is set to raise warnings."""
    from gnome_core.games import PluginWarning

    show_usually = warnings.showwarning

    def show(message: Warning | str, *args: Any, **kwargs: Any) -> None:
        if isinstance(message, PluginWarning):
            print(f"gnomes: {message}", file=sys.stderr)
        else:
            show_usually(message, *args, **kwargs)

    with warnings.catch_warnings(action="always", category=PluginWarning):
        warnings.showwarning = show
        yield
