"""The flags and input files that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gnome_cli.errors import UsageError
from gnome_core import Refusal, find_game, game_ids, read_toml
from gnome_core.bots.builtin import bot_name
from gnome_core.game import AnyGame
from gnome_core.kit import Value
from gnome_core.log.json_records import MAX_LOG_BYTES
from gnome_core.options import from_table, toml
from gnome_core.options.resolve import resolve
from gnome_core.text.phrases import quoted


def whole(minimum: int, maximum: int = 2**31) -> Callable[[str], int]:
    """Returns an argparse type for a whole number within these bounds, inclusive."""

    def convert(text: str) -> int:
        with suppress(ValueError):
            if minimum <= int(text) <= maximum:
                return int(text)
        raise ArgumentTypeError(
            f"expected a whole number from {minimum:,} to {maximum:,}, not {quoted(text)}"
        )

    return convert


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print only JSON on stdout")


def add_rules(parser: ArgumentParser) -> None:
    parser.add_argument("--rules", type=whole(1), metavar="N", help="the rules revision; default: the newest")


def add_armies(parser: ArgumentParser) -> None:
    about = "a built-in army, or one in a TOML file; repeat it for the other side"
    parser.add_argument("--army", action="append", default=[], metavar="NAME|FILE", help=about)


def add_match_flags(parser: ArgumentParser, needs_game: bool = True) -> None:
    """Adds the flags that set up a new match. `read_match_flags` reads them."""
    games = ", ".join(game_ids())
    parser.add_argument("game", nargs=None if needs_game else "?", metavar="GAME", help=games)
    add_rules(parser)
    parser.add_argument(
        "--seats", type=whole(1), metavar="N", help="default: one for each bot named, or the fewest"
    )
    parser.add_argument(
        "--scenario", metavar="NAME|FILE", help="a built-in scenario, or options in a TOML file"
    )
    add_armies(parser)
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="overrides one option; may be repeated",
    )


def read_match_flags(args: Namespace, seats_named: int) -> tuple[AnyGame, int, Value]:
    """Returns the game in its chosen revision, the number of seats, and the complete options.

    Without --seats, `seats_named` is used if it is more than 1, and otherwise the fewest that the game
    allows.
    """
    game = find_game(args.game, args.rules)
    seats = args.seats or (seats_named if seats_named > 1 else game.seat_counts[0])
    scenario = read_scenario(args.scenario) if args.scenario else None
    overrides = _overrides(args.option)
    if args.army:
        if "armies" not in game.schema.options.__struct_fields__:
            raise UsageError(f"{game.title} has no armies, so it takes no --army.")
        if "armies" in overrides:
            raise UsageError("The armies are given twice: by --army, and as an option.")
        overrides["armies"] = [read_scenario(each) for each in args.army]
    return game, seats, resolve(game, seats, scenario, overrides)


def read_bots(typed: str, seats: int) -> tuple[str, ...]:
    """Returns each seat's bot from a list with commas. A single name fills every seat."""
    names = tuple(bot_name(name) for name in typed.split(","))
    if len(names) not in (1, seats):
        raise UsageError(f"--bots names {len(names)} bots for {seats} seats. Name one, or one for each seat.")
    return names * (seats // len(names))


def read_scenario(name: str) -> str | dict[str, Any]:
    """Returns a file's TOML table. A name that does not look like a file is returned as a built-in's name."""
    path = Path(name)
    if not (path.is_file() or path.suffix or len(path.parts) > 1):
        return name
    try:
        return read_toml(read_file(name, toml.MAX_FILE_BYTES))
    except Refusal as refusal:
        raise UsageError(f"{name}: {refusal}") from None


def read_file(name: str | Path, limit: int = MAX_LOG_BYTES) -> bytes:
    """Reads a file, or standard input for "-".

    It stops one byte past the limit, which is enough for the parser to refuse the file as too large.
    """
    if str(name) == "-":
        return sys.stdin.buffer.read(limit + 1)
    with Path(name).open("rb") as file:
        return file.read(limit + 1)


def _overrides(pairs: list[str]) -> dict[str, Any]:
    """Reads each value as TOML if it can, and otherwise as a word, or as a list if it has commas."""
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
