"""The match options, which include the components, and their bounds."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, structs

from gnome_core.games.awakens.board import Direction
from gnome_core.games.awakens.cards import Card, Cards, Colour
from gnome_core.options import from_table
from gnome_core.refusal import bad_option
from gnome_core.values import Value, Word

MAX_FACES = 20
MAX_CARDS = 500


class Difficulty(Word):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Face(Value):
    """One face of the colour die."""

    colours: Annotated[tuple[Colour, ...], Meta(max_length=len(Colour))]


class Copies(Value):
    """A number of copies of one card."""

    colour: Colour
    number: Annotated[int, Meta(ge=1, le=9)] | None = None
    """Only a pink card may leave out its number."""
    direction: Direction | None = None
    count: Annotated[int, Meta(ge=0, le=MAX_CARDS)] = 1


def _read_face(value: object, key: str) -> Face:
    """Reads a face from text such as "blue + green" or "blank", or from a list of colours."""
    if isinstance(value, str):
        value = [] if from_table.normalised(value) == "blank" else re.split(r"[\s+,/&]+", value.strip())
    return from_table.read(value if isinstance(value, Mapping) else {"colours": value}, Face, key)


_IN, _OUT, _CLOCKWISE, _ANTICLOCKWISE = Direction
_YELLOW, _BLUE, _GREEN, _PINK = Colour

_ARROW_DIE = (_IN, _IN, _OUT, _OUT, _CLOCKWISE, _ANTICLOCKWISE)  # A2
_HARD_ARROW_DIE = (_IN, _IN, _IN, _IN, _CLOCKWISE, _ANTICLOCKWISE)  # A23
_COLOUR_DIE = tuple(  # A3
    map(Face, [(_BLUE,), (_GREEN,), (_PINK,), (_BLUE, _GREEN), (_GREEN, _PINK), (_BLUE, _PINK)])
)
_DECK = (  # A4
    *(Copies(_YELLOW, steps, _OUT, count=4) for steps in (1, 2, 3)),
    *(Copies(_YELLOW, steps, _CLOCKWISE, count=3) for steps in (1, 2, 3)),
    *(Copies(_YELLOW, steps, _ANTICLOCKWISE, count=3) for steps in (1, 2, 3)),
    *(Copies(_BLUE, counter, count=count) for counter, count in ((2, 4), (3, 4), (4, 2))),
    *(Copies(_GREEN, counter, count=count) for counter, count in ((1, 4), (2, 5), (3, 3))),
    Copies(_PINK, 1, count=8),
)


class Options(Value):
    """`rounds`, `breaches` and `arrow_die` follow `difficulty` while they are None or empty (A23)."""

    difficulty: Difficulty = Difficulty.NORMAL
    rounds: Annotated[int, Meta(ge=1, le=50)] | None = None
    breaches: Annotated[int, Meta(ge=1, le=100)] | None = None
    exact_picnics: bool = False
    rings: Annotated[int, Meta(ge=2, le=12)] = 4
    arrow_die: Annotated[tuple[Direction, ...], Meta(max_length=MAX_FACES)] = ()
    colour_die: Annotated[
        tuple[Annotated[Face, Meta(extra={"read": _read_face})], ...],
        Meta(min_length=1, max_length=MAX_FACES),
    ] = _COLOUR_DIE
    deck: Annotated[tuple[Copies, ...], Meta(min_length=1, max_length=MAX_CARDS)] = _DECK


def read_options(table: Mapping[str, object]) -> Options:
    options = from_table.read(table, Options)
    # An empty die means the default in typed options, but in a file it is a mistake.
    if "arrow_die" in map(from_table.normalised, table):
        _check_arrow_die(options.arrow_die)
    return options


def complete(options: Options, seats: int) -> Options:
    hard, easy = options.difficulty is Difficulty.HARD, options.difficulty is Difficulty.EASY
    return structs.replace(
        options,
        rounds=options.rounds or 2 * seats + (6 if hard else 4),
        breaches=options.breaches or (2 if easy else 1),
        arrow_die=options.arrow_die or (_HARD_ARROW_DIE if hard else _ARROW_DIE),
        deck=tuple(
            structs.replace(copies, number=1) if copies.colour is _PINK and not copies.number else copies
            for copies in options.deck
        ),
    )


def checked(options: Options, seats: int) -> Options:
    """Returns the complete options, or refuses them if they break a bound. Anyone may have sent them."""
    options = complete(from_table.validated(options), seats)
    _check_arrow_die(options.arrow_die)
    for index, copies in enumerate(options.deck):
        _check_copies(copies, f"deck[{index}]")
    if not 1 <= (total := sum(copies.count for copies in options.deck)) <= MAX_CARDS:
        raise bad_option("deck", f"must hold 1 to {MAX_CARDS} cards, not {total:,}.", "A4")
    return options


@lru_cache(maxsize=16)
def cards_of(deck: tuple[Copies, ...]) -> Cards:
    """Lists the deck's cards in the options' order, which is their order before the first shuffle."""
    return sum(((Card(each.colour, each.number or 1, each.direction),) * each.count for each in deck), ())


def _check_arrow_die(faces: tuple[Direction, ...]) -> None:
    if _CLOCKWISE not in faces and _ANTICLOCKWISE not in faces:
        raise bad_option("arrow_die", "needs a clockwise or an anticlockwise face.", "A2")


def _check_copies(copies: Copies, key: str) -> None:
    if copies.number is None:
        what = "its maximum steps" if copies.colour is _YELLOW else "its counter"
        raise bad_option(f"{key}.number", f"missing: a {copies.colour} card needs {what}.", "A4")
    if copies.colour is _PINK and copies.number != 1:
        raise bad_option(f"{key}.number", f"a pink card's counter is 1, not {copies.number}.", "A16")
    if copies.colour is _YELLOW and copies.direction is None:
        raise bad_option(f"{key}.direction", "missing: a yellow card needs one.", "A13")
    if copies.colour is not _YELLOW and copies.direction is not None:
        raise bad_option(f"{key}.direction", f"a {copies.colour} card has none.", "A4")
