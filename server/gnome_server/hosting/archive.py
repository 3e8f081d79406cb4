"""Moves the logs of ended matches out of a database, into files that `gnomes verify` checks."""

from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

import msgspec

from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import Position
from gnome_core.log import hashes
from gnome_core.log.match_file import read_log, write_log
from gnome_core.log.signatures import end_message
from gnome_core.refusal import Code, Refusal
from gnome_files import write_atomically
from gnome_server.errors import HostCode
from gnome_server.hosting.cached_log import all_lines
from gnome_server.hosting.damage import Chain, damaged, held
from gnome_server.hosting.host_keys import check_key, signer_for
from gnome_server.store.interface import MatchRow
from gnome_server.store.upkeep import Upkeep

_PAGE_SIZE = 500


class _Header(msgspec.Struct):
    host_key: str


class _Entry(msgspec.Struct):
    seq: int
    at: int
    hash: str


async def archive(store: Upkeep, before: int, folder: Path) -> AsyncIterator[tuple[str, Refusal | None]]:
    """Yields the id of each match that ended before that time, and the reason if it stays in the database.

    A match is erased only once its log has been verified and is on disk, so a run can be cut and repeated.
    Raises OSError if a file cannot be written.
    """
    number = 0
    while page := await store.ended(before, number, _PAGE_SIZE):
        number = page[-1][0]
        for _, match_id in page:
            try:
                if (row := await store.match(match_id)) and await _archive_one(store, row, before, folder):
                    yield match_id, None
            except Refusal as refusal:
                yield match_id, refusal


def verified_ending(log: bytes) -> tuple[Verification, Position]:
    """Raises Refusal unless this is the whole log of a match that is over, signed by its host."""
    verification = Verification(read_log(log))
    position = verification.check()
    if not (position.over and verification.signature):
        raise Refusal(Code.BAD_LOG, "", "The log does not end with a result and its host's signature.")
    return verification, position


async def checked_lines(store: Upkeep, row: MatchRow) -> list[bytes]:
    """Returns the match's stored entries. Raises DamagedLog, as a server would, if their chain is broken."""
    lines = await all_lines(store, row.match_id)
    chain = Chain(row.match_id, partial(hashes.salt, row.seed), 0, hashes.header_hash(row.header))
    for line in lines:
        chain.add(line)
    return lines


async def _archive_one(store: Upkeep, row: MatchRow, before: int, folder: Path) -> bool:
    """Returns False if the match ended too late, or has been removed meanwhile."""
    if row.removed:
        return False
    if row.expire_time is None:
        raise Refusal(HostCode.IN_TOURNAMENT, "", "It belongs to a tournament.")
    if row.held:
        raise held(row.match_id, aborted=True)
    lines = await checked_lines(store, row)
    try:
        key = msgspec.json.decode(row.header, type=_Header).host_key
        last = msgspec.json.decode(lines[-1], type=_Entry)
    except (IndexError, UnicodeError, msgspec.DecodeError):
        raise damaged(row.match_id, "its header or its last entry cannot be read") from None
    if last.at >= before:
        return False
    await check_key(store, row.match_id, key)
    signature = signer_for(store, key).sign(end_message(row.match_id, last.seq, last.hash))
    _, position = verified_ending(log := write_log(row.header, lines, row.seed, signature))
    path = folder / f"{position.terms.header.match_id}.jsonl"
    if path.exists() and path.read_bytes() != log:
        raise Refusal(Code.BAD_LOG, "", f"{path} holds something else, and an archive overwrites nothing.")
    write_atomically(path, log, private=row.private, durable=True)
    await store.remove(row.match_id, "archived")
    return True
