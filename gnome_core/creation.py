"""Starts a match from the terms that an embedder gives."""

import secrets
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack, overload

import msgspec

from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.json_shape.games import read_options
from gnome_core.log import hashes
from gnome_core.log.canonical import describe_error
from gnome_core.log.records import SeedSource
from gnome_core.match import Match
from gnome_core.options.resolve import Written, resolve
from gnome_core.refusal import Refusal, bad_option
from gnome_core.values import Value

if TYPE_CHECKING:
    from gnome_core.games import awakens, sweet, wars


class _OpenTerms(TypedDict, total=False):
    """The keywords of `open_match`, for its overloads, which give each built-in game its own view."""

    seed: str | int | None
    options: Value | Mapping[str, object] | None
    scenario: str | Mapping[str, object] | None
    match_id: str | None
    rules: int | None


class _NewTerms(_OpenTerms, total=False):
    names: Sequence[str]


@overload
def new_match(
    game: Literal["sweet"], seats: int | None = None, **terms: Unpack[_NewTerms]
) -> "Match[sweet.View]": ...
@overload
def new_match(
    game: Literal["awakens"], seats: int | None = None, **terms: Unpack[_NewTerms]
) -> "Match[awakens.View]": ...
@overload
def new_match(
    game: Literal["wars"], seats: int | None = None, **terms: Unpack[_NewTerms]
) -> "Match[wars.View]": ...
@overload
def new_match(game: str, seats: int | None = None, **terms: Unpack[_NewTerms]) -> Match: ...
def new_match(
    game: str,
    seats: int | None = None,
    *,
    seed: str | int | None = None,
    options: Value | Mapping[str, object] | None = None,
    scenario: str | Mapping[str, object] | None = None,
    names: Sequence[str] = (),
    match_id: str | None = None,
    rules: int | None = None,
) -> Match:
    """Returns a match in which every seat has joined and the set-up is done.

    `seats` defaults to the fewest that the game allows. The same `seed` and commands give the same log, and
    with no seed a secret one is drawn from the OS. `scenario` is a built-in's name or what `read_toml` gave
    for a file, and `options` overrides it. `names` are in seat order. `rules` is the rules revision, and
    defaults to the newest.
    """
    match = open_match(
        game, seats, seed=seed, options=options, scenario=scenario, match_id=match_id, rules=rules
    )
    for seat, name in enumerate(_checked_names(names, match.header.seats)):
        match = match.join(seat, name)
    return match


@overload
def open_match(
    game: Literal["sweet"], seats: int | None = None, **terms: Unpack[_OpenTerms]
) -> "Match[sweet.View]": ...
@overload
def open_match(
    game: Literal["awakens"], seats: int | None = None, **terms: Unpack[_OpenTerms]
) -> "Match[awakens.View]": ...
@overload
def open_match(
    game: Literal["wars"], seats: int | None = None, **terms: Unpack[_OpenTerms]
) -> "Match[wars.View]": ...
@overload
def open_match(game: str, seats: int | None = None, **terms: Unpack[_OpenTerms]) -> Match: ...
def open_match(
    game: str,
    seats: int | None = None,
    *,
    seed: str | int | None = None,
    options: Value | Mapping[str, object] | None = None,
    scenario: str | Mapping[str, object] | None = None,
    match_id: str | None = None,
    rules: int | None = None,
) -> Match:
    """Returns a match that waits for each seat to `join`. The arguments are those of `new_match`.

    A match with a `seed` takes no entropy, since the seed alone is meant to decide its dice.
    """
    found = find_game(game, rules)
    seats = found.seat_counts[0] if seats is None else seats
    complete = _complete_options(found, seats, scenario, options)
    secret = secrets.token_bytes(32) if seed is None else hashes.seed_from_text(str(seed))
    source = SeedSource.HOST if seed is None else SeedSource.CREATOR
    header = write_header(found, seats, complete, secret, source, match_id=match_id)
    try:
        return Match(first_position(read_terms(header, secret, find_game)), None)
    except msgspec.ValidationError as error:
        raise bad_option("match_id", f"{describe_error(error)}.") from None


def _complete_options(
    game: AnyGame, seats: int, scenario: str | Written | None, options: Value | Written | None
) -> Value:
    """A mapping is first read as a table that a person wrote, and only then as JSON that we handed out."""
    try:
        return resolve(game, seats, scenario, options)
    except Refusal:
        if not (isinstance(options, Mapping) and (typed := read_options(game, options))):
            raise
    return resolve(game, seats, scenario, typed.options, typed.named)


def _checked_names(names: Sequence[str], seats: int) -> list[str]:
    if not names:
        return [""] * seats
    try:
        fits = not isinstance(names, str) and len(names) == seats
        found = [names[seat] for seat in range(seats)] if fits else []
    except (TypeError, KeyError):
        found = []
    if not found:
        what = f"{len(names):,}" if isinstance(names, list | tuple) else type(names).__name__
        raise bad_option("names", f"expected a list of {seats}, one for each seat, found {what}.")
    for seat, name in enumerate(found):
        if not isinstance(name, str):
            raise bad_option(f"names[{seat}]", f"expected text, found {type(name).__name__}.")
    return found
