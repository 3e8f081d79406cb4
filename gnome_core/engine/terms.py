"""The terms of a match: its header, its seed and the game that the header names."""

from collections.abc import Callable
from typing import Any

import msgspec
from msgspec.structs import replace

from gnome_core.game import AnyGame
from gnome_core.log import hashes
from gnome_core.log.canonical import Codec, canon, codec_for
from gnome_core.log.records import FORMAT, VERSION, Clock, Header, SeedSource
from gnome_core.options.resolve import check_seats
from gnome_core.options.revisions import check_revision
from gnome_core.refusal import Code, Refusal
from gnome_core.values import Value


class Terms(Value):
    """Everything that stays the same for the whole of a match."""

    header: Header
    header_bytes: bytes
    header_hash: bytes
    seed: bytes
    game: AnyGame
    codec: Codec
    initial: Any
    """The game's state before set-up."""

    def __repr__(self) -> str:
        return f"<Terms of {self.header.match_id}>"

    def __hash__(self) -> int:
        return hash(self.header_hash)


def write_header(
    game: AnyGame,
    seats: int,
    options: Value | msgspec.Raw,
    seed: bytes,
    seed_source: SeedSource,
    *,
    match_id: str | None = None,
    host_key: str | None = None,
    clock: Clock | None = None,
    meta: dict[str, Any] | None = None,
) -> bytes:
    """Returns the first line of a new match's log. The options must be complete."""
    commitment = hashes.commitment(seed)
    header = Header(
        format=FORMAT,
        version=VERSION,
        match_id=commitment[:32] if match_id is None else match_id,
        game=game.id,
        rules=game.revision,
        seats=seats,
        options=options,
        seed_source=seed_source,
        seed_commitment=commitment,
        host_key=host_key,
        clock=clock,
        meta=meta,
    )
    return canon(header)


class _Format(msgspec.Struct):
    """The two keys that every format's header has. They say how to read the rest."""

    format: object = None
    version: object = None


def read_terms(header_bytes: bytes, seed: bytes, find_game: Callable[[str, int], AnyGame]) -> Terms:
    """Reads a header, and looks up its game and revision with `find_game`.

    Raises Refusal for a format, game or revision that is unknown here, so that nothing is ever appended to
    such a log, and for options that the game refuses. Raises msgspec.ValidationError for a malformed header.
    """
    if msgspec.json.decode(header_bytes, type=_Format) != _Format(FORMAT, VERSION):
        message = (
            f"The match's log is not in format {VERSION}, which is the only one that this release knows."
        )
        raise Refusal(Code.BAD_LOG, "", message)
    header = msgspec.json.decode(header_bytes, type=Header)
    game = find_game(header.game, header.rules)
    header = replace(header, options=msgspec.convert(header.options, game.schema.options))
    check_revision(game, header.options)
    check_seats(game, header.seats)
    initial = game.initial(header.options, header.seats)
    return Terms(header, header_bytes, hashes.header_hash(header_bytes), seed, game, codec_for(game), initial)
