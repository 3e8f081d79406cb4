"""Narration and a text view for a game that has none of its own. Both simply list a value's fields."""

from collections.abc import Sequence
from textwrap import fill

from msgspec import UNSET
from msgspec.structs import asdict

from gnome_core.text.phrases import listed, printable
from gnome_core.values import Event, Roll, Value

_WIDTH = 80


def narrate(event: Event, names: Sequence[str]) -> str:
    """Gives a sentence such as "Ada took: count 2." An event's field `seat` names who did it."""
    fields, deed = asdict(event), _spaced(str(event.__struct_config__.tag))
    subject = f"{names[fields.pop('seat')]} {deed}" if type(fields.get("seat")) is int else deed.capitalize()
    return f"{subject}: {_fields(fields)}." if fields else f"{subject}."


def render(view: Value, names: Sequence[str]) -> str:
    """Gives a line that names the seats, and then a line for each field of the view."""
    seats = ", ".join(f"{seat} {name}" for seat, name in enumerate(names))
    lines = [f"{_spaced(name).capitalize()}: {_phrase(value)}" for name, value in asdict(view).items()]
    return "\n".join(fill(line, _WIDTH, subsequent_indent="  ") for line in (f"Players: {seats}", *lines))


def _fields(fields: dict[str, object]) -> str:
    return ", ".join(f"{_spaced(name)} {_phrase(item)}" for name, item in fields.items() if item is not UNSET)


def _phrase(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case Roll():
            return f"{listed(value.faces)} on {len(value.faces)}d{value.sides}"
        case Value():
            parts = (_spaced(str(value.__struct_config__.tag or "")), _fields(asdict(value)))
            return f"({' '.join(filter(None, parts))})"
        case tuple():
            return f"[{', '.join(map(_phrase, value))}]"
    return "none" if value is None or value is UNSET else printable(str(value))


def _spaced(name: str) -> str:
    return name.replace("_", " ")
