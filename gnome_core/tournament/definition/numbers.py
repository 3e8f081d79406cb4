"""Reads the numbers in a tournament file: durations, clocks, points and the bounds of an SPRT."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any

from msgspec import Meta

from gnome_core.engine.timers import check_clock
from gnome_core.log.records import A_YEAR_MS, Clock, OnTimeout
from gnome_core.options import from_table
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import quoted
from gnome_core.tournament.plan import Sprt
from gnome_core.values import Value

DEFAULT_CLOCK = Clock(30_000, 0, 0, OnTimeout.FORFEIT)
PEOPLES_CLOCK = Clock(600_000, 0, 60_000, OnTimeout.FORFEIT)

_NUMBER = re.compile(r"[+-]?([0-9]{1,4}(\.[0-9]{1,4}0*)?|\.[0-9]{1,4}|[0-9]{1,4}/[1-9][0-9]{0,3})")
_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?|)")
_PER_MOVE = re.compile(r"(.{1,40}?) {0,9}(?:/|per|a) {0,9}move", re.IGNORECASE)
_UNITS = {"": 1000, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_Milliseconds = Annotated[int, Meta(ge=0, le=A_YEAR_MS)]


class _ClockTable(Value):
    bank_ms: _Milliseconds = 0
    increment_ms: _Milliseconds = 0
    grace_ms: _Milliseconds = 0
    move: Any = None
    """This is `grace_ms` as a duration."""
    on_timeout: OnTimeout = OnTimeout.FORFEIT


class _SprtTable(Value):
    elo0: Any = 0
    elo1: Any = 20
    alpha: Any = "0.05"
    beta: Any = "0.05"


def read_ratio(value: object, key: str) -> Fraction:
    if not _NUMBER.fullmatch(text := str(value).strip()):
        raise bad_option(key, f"expected a number below 10,000 with up to 4 decimals, found {quoted(value)}.")
    return Fraction(text)


def read_duration(value: object, key: str) -> int:
    """Returns milliseconds. A number without a unit is in seconds."""
    if not (found := _DURATION.fullmatch(str(value).strip().lower())):
        raise bad_option(
            key, f'expected seconds, or a time such as "500ms", "2m" or "3d", found {quoted(value)}.'
        )
    ms = int(Fraction(found[1]) * (1 if found[2] == "ms" else _UNITS[found[2][:1]]))
    if ms > A_YEAR_MS:
        raise bad_option(key, "must be at most a year.")
    return ms


def read_clock(value: object, default: Clock) -> Clock:
    """Reads a table, "TIME/move", or "BANK+INCREMENT" in the style of a chess engine's time control."""
    if value is None:
        return default
    if isinstance(value, dict):
        given = from_table.read(value, _ClockTable, "clock")
        if given.move is not None and given.grace_ms:
            raise bad_option("clock.move", "it is another way to write grace_ms, so give only one of them.")
        grace = given.grace_ms if given.move is None else read_duration(given.move, "clock.move")
        clock = Clock(given.bank_ms, given.increment_ms, grace, given.on_timeout)
    elif per_move := _PER_MOVE.fullmatch(str(value).strip()):
        clock = Clock(0, 0, read_duration(per_move[1], "clock"), OnTimeout.FORFEIT)
    else:
        bank, plus, increment = str(value).partition("+")
        times = read_duration(bank, "clock"), read_duration(increment if plus else 0, "clock")
        clock = Clock(*times, 0, OnTimeout.FORFEIT)
    check_clock(clock)
    return clock


def read_points(values: tuple[object, ...] | None, seats: int) -> tuple[str, ...]:
    """By default, a place is worth the share of the table that it beat."""
    if values is None:
        return tuple(str(Fraction(seats - 1 - place, max(seats - 1, 1))) for place in range(seats))
    points = [read_ratio(value, f"points_by_rank[{place}]") for place, value in enumerate(values)]
    if len(points) != seats:
        raise bad_option("points_by_rank", f"a table of {seats} needs {seats} numbers, not {len(points)}.")
    if any(better < worse for better, worse in pairwise(points)) or points[0] == points[-1]:
        raise bad_option("points_by_rank", "the numbers must fall from first place to last.")
    return tuple(map(str, points))


def read_sprt(value: object) -> Sprt | None:
    if value is None or value is False:
        return None
    given = from_table.read({} if value is True else value, _SprtTable, "sprt")
    ratios = {key: read_ratio(getattr(given, key), f"sprt.{key}") for key in Sprt.__struct_fields__}
    if not -1000 <= ratios["elo0"] < ratios["elo1"] <= 1000:
        raise bad_option("sprt.elo1", "must be above elo0, and both must lie from -1,000 to 1,000.")
    for key in ("alpha", "beta"):
        if not 0 < 2 * ratios[key] < 1:
            raise bad_option(f"sprt.{key}", "must be above 0 and below 0.5.")
    return Sprt(*map(str, ratios.values()))
