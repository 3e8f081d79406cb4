"""Mends a restored or damaged database: it takes in logs that the host signed, and releases held ones.

A host that signs two entries with one `seq` convicts itself. So nothing here replaces an intact entry, and
only `release` writes new ones, on the operator's word that there were none.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import msgspec

from gnome_core.audit.report import FaultFound, as_refusal
from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import Status
from gnome_core.engine.referee import advance
from gnome_core.log import hashes, lifecycle
from gnome_core.log.json_records import read_records
from gnome_core.log.match_file import first_record, read_log, write_log
from gnome_core.log.records import HOST, TOURNAMENT_FORMAT
from gnome_core.refusal import Code, Refusal
from gnome_core.tournament import log as tournament_log
from gnome_core.tournament.replay import replay
from gnome_server.errors import removed_match
from gnome_server.hosting.archive import checked_lines, verified_ending
from gnome_server.hosting.cached_log import all_lines, entry_rows
from gnome_server.hosting.damage import Chain, DamagedLog, Salt, no_salt
from gnome_server.hosting.host_keys import has_key
from gnome_server.hosting.matches.cached_match import project
from gnome_server.store.interface import EntryRow, MatchRow, TournamentRow
from gnome_server.store.upkeep import Upkeep


class _Dated(msgspec.Struct):
    at: int = 0


async def import_log(store: Upkeep, log: bytes) -> bool:
    """Stores a match's or a tournament's log, and returns whether it added entries. Raises Refusal."""
    if first_record(log).get("format") == TOURNAMENT_FORMAT:
        return await _import_tournament(store, log)
    return await _import_match(store, log)


async def release_match(store: Upkeep, match_id: str, now: int) -> None:
    """Lets a held match go on. The time since its last entry is refunded, as a pause in its log."""
    row = await store.match(match_id)
    assert row
    log = write_log(row.header, await checked_lines(store, row), row.seed, None)
    position, steps = Verification(read_log(log)).check(), []
    if position.status is Status.PLAYING:
        paused = advance(
            position, HOST, lifecycle.Pause("the server was restored from a backup"), position.at
        )
        now = max(now, position.at, await store.last_heartbeat())  # The servers' time may be ahead of ours.
        resume = lifecycle.Resume("the time is given back")
        steps = [paused, advance(paused.position, HOST, resume, now)]
        position = steps[-1].position
    await store.release_match(match_id, entry_rows(steps), project(position, row.bots, row.expire_time))


async def tournament_of(store: Upkeep, match_id: str) -> str:
    """Returns the id of the match's tournament, or an empty string if it has none."""
    match first_record(row.header) if (row := await store.match(match_id)) else {}:
        case {"meta": {"tournament": str(tournament_id)}}:
            return tournament_id
    return ""


async def _import_match(store: Upkeep, log: bytes) -> bool:
    verification, position = verified_ending(log)
    terms, lines = position.terms, verification.file.entries
    header, id = terms.header, terms.header.match_id
    _check_is_ours(store, header.host_key)
    intact: list[bytes] = []
    if old := await store.match(id):
        if old.removed == "deleted":
            raise removed_match(id, old.removed)
        intact = await _intact_lines(store, id, old.header, partial(hashes.salt, old.seed))
    new = _rows_after(intact, lines)
    bots = old.bots if old and len(old.bots) == header.seats else ("",) * header.seats
    created = msgspec.json.decode(lines[0], type=_Dated).at
    # The tournament's driver finds the match by creating it again, with its id as the fingerprint.
    expire_time = None if "tournament" in (header.meta or {}) else created
    row = MatchRow(
        id, header.game, terms.header_bytes, terms.seed, bots, bytes.fromhex(id), created, expire_time
    )
    # A log does not say whether its match was private, so it is assumed. A tournament's matches never are.
    await store.put_match(
        msgspec.structs.replace(row, private=expire_time is not None), new, project(position, bots)
    )
    return bool(new)


async def _import_tournament(store: Upkeep, log: bytes) -> bool:
    try:
        header, state = replay(log, rerun=False)
    except FaultFound as found:
        raise as_refusal(found.fault) from None
    _check_is_ours(store, header.host_key)
    first, *lines, last = (canonical for _, _, canonical in read_records(log))
    old = await store.tournament(id := header.tournament_id)
    intact = await _intact_lines(store, id, old.header, no_salt) if old else []
    new = _rows_after(intact, lines)
    if seed := msgspec.json.decode(last, type=tournament_log.Closing).seed:
        created = msgspec.json.decode(lines[0], type=_Dated).at
        row = TournamentRow(id, first, bytes.fromhex(seed), b"", created, ended=state.finished)
    elif old and old.held:
        row = old
    else:
        raise Refusal(Code.BAD_LOG, "", "An unfinished tournament's log can be added only to a held one.")
    await store.put_tournament(row, new)
    return bool(new)


def _check_is_ours(store: Upkeep, host_key: str | None) -> None:
    if not has_key(store, host_key):
        raise Refusal(Code.BAD_LOG, "", "The log is signed by a host key that this database does not have.")


async def _intact_lines(store: Upkeep, log_id: str, header: bytes, salt: Salt) -> list[bytes]:
    """Returns the stored lines up to the first that is damaged."""
    lines, chain = await all_lines(store, log_id), Chain(log_id, salt, 0, hashes.header_hash(header))
    with suppress(DamagedLog):
        for line in lines:
            chain.add(line)
    return lines[: chain.seq]


def _rows_after(intact: list[bytes], lines: Sequence[bytes]) -> list[EntryRow]:
    for seq, (ours, theirs) in enumerate(zip(intact, lines, strict=False), 1):
        if ours != theirs:
            raise Refusal(Code.BAD_LOG, "", f"The database has another entry {seq} than this log.")
    return [EntryRow(seq, line, None) for seq, line in enumerate(lines, 1) if seq > len(intact)]
