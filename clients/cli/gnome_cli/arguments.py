"""Flags and files that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gnome_cli.errors import UsageError
from gnome_core import GAME_IDS, Refusal, find_game, read_toml
from gnome_core.bots.builtin import bot_name
from gnome_core.game import AnyGame
from gnome_core.log.json_records import MAX_LOG_BYTES
from gnome_core.options import from_table, toml
from gnome_core.options.resolve import resolve
from gnome_core.text.phrases import quoted
from gnome_core.values import Value


def whole(least: int, most: int = 2**31) -> Callable[[str], int]:
    def convert(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        raise ArgumentTypeError(f"expected a whole number from {least:,} to {most:,}, not {quoted(text)}")

    return convert


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on stdout")


def add_table(parser: ArgumentParser, needs_game: bool = True) -> None:
    parser.add_argument("game", nargs=None if needs_game else "?", metavar="GAME", help=", ".join(GAME_IDS))
    parser.add_argument(
        "--seats", type=whole(1), metavar="N", help="default: one for each bot named, or the fewest"
    )
    parser.add_argument(
        "--scenario", metavar="NAME|FILE", help="a built-in scenario, or options in a TOML file"
    )
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="overrides one option; may be repeated",
    )


def table(args: Namespace, seats_named: int) -> tuple[AnyGame, int, Value]:
    """The game, the number of seats and the complete options."""
    game = find_game(args.game)
    seats = args.seats or (seats_named if seats_named > 1 else game.seat_counts[0])
    scenario = read_scenario(args.scenario) if args.scenario else None
    return game, seats, resolve(game, seats, scenario, _overrides(args.option))


def bots(typed: str, seats: int) -> tuple[str, ...]:
    """One name fills every seat."""
    names = tuple(bot_name(name) for name in typed.split(","))
    if len(names) not in (1, seats):
        raise UsageError(f"--bots names {len(names)} bots for {seats} seats. Name one, or one for each seat.")
    return names * (seats // len(names))


def read_scenario(name: str) -> str | dict[str, Any]:
    """A file's table, or a built-in's name as it was given."""
    path = Path(name)
    if not (path.is_file() or path.suffix or len(path.parts) > 1):
        return name
    try:
        return read_toml(read_file(name, toml.MAX_FILE_BYTES))
    except Refusal as refusal:
        raise UsageError(f"{name}: {refusal}") from None


def read_file(name: str | Path, limit: int = MAX_LOG_BYTES) -> bytes:
    """Stops one byte past the limit, which is enough for the reader to refuse it. "-" is standard input."""
    if str(name) == "-":
        return sys.stdin.buffer.read(limit + 1)
    with Path(name).open("rb") as file:
        return file.read(limit + 1)


def _overrides(pairs: list[str]) -> dict[str, Any]:
    """A value is TOML if it reads as such, and otherwise a word, or a list if it has commas."""
    overrides: dict[str, Any] = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise UsageError(f"--option takes KEY=VALUE, not {quoted(pair)}.")
        try:
            value = read_toml(f"value = {text}")["value"]
        except Refusal:
            value = text.strip("[] ").split(",") if "," in text else text
        *tables, name = map(from_table.normalised, key.split("."))
        inner = overrides
        for each in tables:
            if not isinstance(inner := inner.setdefault(each, {}), dict):
                raise UsageError(f"--option gives {quoted(each)} both as a value and as a table.")
        inner[name] = value
    return overrides
