"""Turns the flags of `gnomes simulate` into the list of matches that each seed is played as."""

import secrets
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from gnome_cli import arguments
from gnome_cli.errors import UsageError
from gnome_core.kit import Value
from gnome_core.text.phrases import printable, quoted

MAX_VALUES = 8


class Lineup(NamedTuple):
    """One way to play a seed."""

    rules: int
    options: Value
    bots: tuple[str, ...]
    """There is one bot for each seat."""
    armies: tuple[str, ...]
    """These are the armies' labels, by side. The seats take the sides in turn."""


class Variant(NamedTuple):
    """One value of --vary. A run without that flag has one variant, whose label is empty."""

    label: str
    lineups: tuple[Lineup, ...]


class Plan(NamedTuple):
    """It is pickled for each worker process."""

    game: str
    seed: str
    seeds: int
    rotate: bool
    variants: tuple[Variant, ...]
    logs: Path | None


def read_plan(args: Namespace) -> Plan:
    """Refuses impossible options in any variant, so that nothing is played or written in vain."""
    if len(args.vary) > 1:
        raise UsageError("Give --vary only once. To change several options together, vary the scenario.")
    flags = _varied(args, args.vary[0]) if args.vary else {"": args}
    variants = tuple(Variant(label, _lineups(each)) for label, each in flags.items())
    game, _, _ = arguments.read_match_flags(next(iter(flags.values())), len(args.bots.split(",")))
    seed = secrets.token_hex(4) if args.seed is None else args.seed
    return Plan(game.id, seed, args.matches, args.rotate, variants, args.logs)


def _varied(args: Namespace, typed: str) -> dict[str, Namespace]:
    """Returns the flags that each value stands for, by its label."""
    key, _, listing = (part.strip() for part in typed.partition("="))
    values = _split(listing)
    if not (key and all(values) and 2 <= len(set(values)) == len(values) <= MAX_VALUES):
        raise UsageError(
            f"--vary takes KEY=A,B with 2 to {MAX_VALUES} different values, not {quoted(typed)}."
        )
    return {
        printable(f"{key}={value}"): Namespace(**vars(args) | _changed_flags(args, key, value))
        for value in values
    }


def _changed_flags(args: Namespace, key: str, value: str) -> dict[str, object]:
    match key.lower():
        case "rules":
            if not (value.isdecimal() and len(value) < 10):
                raise UsageError(f"--vary rules takes whole numbers, not {quoted(value)}.")
            return {"rules": int(value)}
        case "scenario":
            return {"scenario": value}
        case "army":
            if len(args.army) != 1:
                raise UsageError("--vary army needs one --army, which each of the varied armies fights.")
            return {"army": [value, *args.army]}
    return {"option": [*args.option, f"{key}={value}"]}


def _split(listing: str) -> list[str]:
    """Splits at the commas that are outside brackets, so that a value can be a list or a table."""
    values, depth = [""], 0
    for character in listing:
        if character in "[{":
            depth += 1
        elif character in "]}":
            depth -= 1
        if character == "," and depth == 0:
            values.append("")
        else:
            values[-1] += character
    return [value.strip() for value in values]


def _lineups(args: Namespace) -> tuple[Lineup, ...]:
    """Bots and armies rotate separately, so that each bot has each army on each side."""
    lineups = []
    for armies in _rotations(tuple(args.army), args.rotate):
        flags = Namespace(**vars(args) | {"army": list(armies)})
        game, seats, options = arguments.read_match_flags(flags, len(args.bots.split(",")))
        game.initial(options, seats)
        # An army that fights itself has no share of its own to report.
        labels = tuple(map(printable, armies)) if len(set(armies)) > 1 else ()
        for bots in _rotations(arguments.read_bots(args.bots, seats), args.rotate):
            lineups.append(Lineup(game.revision, options, bots, labels))
    return tuple(lineups)


def _rotations(names: tuple[str, ...], rotate: bool) -> list[tuple[str, ...]]:
    """A rotation that repeats another is left out, because it would give the very same match."""
    if not (rotate and names):
        return [names]
    return list(dict.fromkeys(names[shift:] + names[:shift] for shift in range(len(names))))
