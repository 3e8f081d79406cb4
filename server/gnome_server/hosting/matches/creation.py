"""Describes a match that is to be created, and builds the rows that it starts with."""

import secrets

from msgspec import Raw

from gnome_core.bots.builtin import bot_name
from gnome_core.engine import referee
from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import lifecycle
from gnome_core.log.json_records import MAX_RECORD_BYTES
from gnome_core.log.records import Clock, SeedSource
from gnome_core.refusal import bad_option
from gnome_core.values import Value
from gnome_server.hosting.cached_log import entry_rows
from gnome_server.hosting.matches.cached_match import project
from gnome_server.store.interface import EntryRow, MatchRow, Projection, RequestKey


class NewMatch(Value):
    game: AnyGame
    seats: int
    options: Value | Raw
    """The options must be complete, as `resolve` returns them. They may already be canonical JSON."""
    bots: tuple[str, ...] = ()
    clock: Clock | None = None
    seed: bytes | None = None
    seed_source: SeedSource = SeedSource.HOST
    bot_names: tuple[str, ...] = ()
    """The name that each seat's bot joins under. By default, a bot is named for its kind and seat."""
    meta: dict[str, object] | None = None
    runners: tuple[str, ...] = ()
    """See `MatchRow.runners`."""
    host_key: str = ""
    """The public key that signs the match. By default it is the host's current one."""
    private: bool = False


def match_row(
    new: NewMatch, request: RequestKey, host_key: str, now: int, expire_time: int | None
) -> MatchRow:
    """The match's id is the request's key, which is how a retry finds the match."""
    if len(new.bots) > new.seats:
        raise bad_option("bots", f"{len(new.bots)} are named, for {new.seats} seats.")
    bots = (*(bot and bot_name(bot) for bot in new.bots), *[""] * (new.seats - len(new.bots)))
    match_id, seed = request.key.hex(), new.seed or secrets.token_bytes(32)
    header = write_header(
        new.game,
        new.seats,
        new.options,
        seed,
        new.seed_source,
        match_id=match_id,
        host_key=new.host_key or host_key,
        clock=new.clock,
        meta=new.meta,
    )
    if len(header) > MAX_RECORD_BYTES:
        raise bad_option(
            "options", f"they take more than the {MAX_RECORD_BYTES // 2**20} MiB that a log allows."
        )
    return MatchRow(
        match_id,
        new.game.id,
        header,
        seed,
        bots,
        request.fingerprint,
        now,
        expire_time,
        new.runners,
        new.private,
    )


def seat_bots(row: MatchRow, names: tuple[str, ...]) -> tuple[list[EntryRow], Projection]:
    """Returns the entries in which the built-in bots join. It refuses options that the game refuses."""
    position, steps = first_position(read_terms(row.header, row.seed, find_game)), []
    for seat, bot in enumerate(row.bots):
        if bot:
            join = lifecycle.Join(names[seat] if names else f"{bot}-{seat}", "")
            steps.append(referee.advance(position, seat, join, row.create_time))
            position = steps[-1].position
    return entry_rows(steps), project(position, row.bots, row.expire_time)
