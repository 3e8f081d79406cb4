"""How a file spells lengths, points and counts of figures."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta

from gnome_core.games.wars.options import MAX_FIGURES
from gnome_core.games.wars.table.geometry import Length, Point, hundredths, inches
from gnome_core.options import from_table
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import escaped, quoted


def _length(value: object, key: str) -> Length:
    if (length := hundredths(str(value))) is None:
        expected = 'expected inches with at most two decimals, such as 12, 12.5 or "12in"'
        raise bad_option(key, f"{expected}, found {quoted(value)}.")
    return length


def in_inches(minimum: Length, maximum: Length) -> Meta:
    def read(value: object, key: str) -> Length:
        if not minimum <= (length := _length(value, key)) <= maximum:
            raise bad_option(
                key, f"must be from {inches(minimum)} to {inches(maximum)}, not {inches(length)}."
            )
        return length

    return Meta(extra={"read": read})


def _point(value: object, key: str) -> Point:
    pair = value.split(",") if isinstance(value, str) else value
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        raise bad_option(key, f"expected a point such as [12, 4.5], found {quoted(value)}.")
    return Point(_length(pair[0], f"{key}[0]"), _length(pair[1], f"{key}[1]"))


def _counts(value: object, key: str) -> tuple[tuple[str, int], ...]:
    """Reads a table of counts by profile, or a list with a profile for each figure."""
    if isinstance(value, Mapping):
        count: Any = Annotated[int, Meta(ge=0, le=MAX_FIGURES)]
        return tuple(
            (str(k), from_table.read(v, count, f"{key}.{escaped(str(k)[:64])}")) for k, v in value.items()
        )
    return tuple((name, 1) for name in from_table.read(value, tuple[str, ...], key))


Spot = Annotated[Point, Meta(extra={"read": _point})]
Counts = Annotated[tuple[tuple[str, int], ...], Meta(extra={"read": _counts})]
