"""Reads a tournament's log, checking its chain, its signature and each event."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from gnome_core.audit.faults import schema_fault
from gnome_core.audit.json_diff import difference
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import read_records, unreadable
from gnome_core.log.records import TOURNAMENT_FORMAT
from gnome_core.log.signatures import verifies
from gnome_core.refusal import Refusal
from gnome_core.tournament import decider, events, log
from gnome_core.tournament.definition.reader import check_size
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.state import TournamentState


def replay(
    data: bytes, host_key: str | None = None, rerun: bool = True
) -> tuple[log.Header, TournamentState]:
    """Checks a tournament's log, and returns its header and its last state.

    Raises Refusal if the file is not a tournament log, and FaultFound for any fault in one. If `rerun` is
    true and the log reveals its seed, every round is paired again and compared.
    """
    header, steps = replay_steps(data, host_key, rerun)
    ((_, state),) = deque(steps, maxlen=1)
    return header, state


def replay_steps(
    data: bytes, host_key: str | None = None, rerun: bool = True
) -> tuple[log.Header, Iterator[tuple[str, TournamentState]]]:
    """Works like `replay`, but yields the hash and the state at the header and after each entry."""
    found = list(read_records(data))
    if not found or found[0][1].get("format") != TOURNAMENT_FORMAT:
        raise unreadable(
            f'The file is not a tournament log, which begins with "format": "{TOURNAMENT_FORMAT}".'
        )
    header = _read_header(found[0][2])
    if "signature" not in found[-1][1]:
        raise FaultFound(len(found) - 1, FaultKind.SIGNATURE, "It has no signature, so it was cut short.")
    first, *lines, last = (canonical for _, _, canonical in found)
    closing = _read_closing(header, last, host_key)
    return header, _steps(header, _read_chain(header, first, lines, closing), closing, rerun)


def _steps(
    header: log.Header, entries: list[log.Entry], closing: log.Closing, rerun: bool
) -> Iterator[tuple[str, TournamentState]]:
    state = initial(header.plan, bytes.fromhex(closing.seed or ""), header.sealed)
    yield hashes.header_hash(canon(header)).hex(), state
    for entry in entries:
        _check_event(state, entry, rerun and closing.seed is not None)
        try:
            state = evolve(state, entry.event)
        except LookupError:
            raise FaultFound(
                entry.seq, FaultKind.ILLEGAL, "It names a match that is not the next to start."
            ) from None
        yield entry.hash, state
    if state.finished and closing.seed is None:
        raise FaultFound(len(entries), FaultKind.NO_SEED, "The tournament is over, but its seed is missing.")


def _read_header(line: bytes) -> log.Header:
    try:
        header = log.decode_header(line)
        check_size(header.plan)
    except msgspec.ValidationError as error:
        raise schema_fault(0, FaultKind.HEADER, "The header", error, *_header_parts(line)) from None
    except Refusal as refusal:
        raise FaultFound(0, FaultKind.UNKNOWN, refusal.message) from None
    return header


def _header_parts(line: bytes) -> Iterator[tuple[object, type]]:
    """Yields the header with its type and then, if that much fits, each table size's options with theirs."""
    yield msgspec.json.decode(line), log.Header
    with suppress(msgspec.ValidationError):
        plan = msgspec.json.decode(line, type=log.Header).plan
        yield from ((each.options, find_game(plan.game, plan.rules).schema.options) for each in plan.setups)


def _read_closing(header: log.Header, line: bytes, host_key: str | None) -> log.Closing:
    try:
        closing = msgspec.json.decode(line, type=log.Closing)
    except msgspec.ValidationError as error:
        raise schema_fault(
            0, FaultKind.HEADER, "The last line", error, (msgspec.json.decode(line), log.Closing)
        ) from None
    if host_key not in (None, header.host_key):
        message = "The log does not name the host key that you gave."
        raise FaultFound(0, FaultKind.HOST_KEY, message, str(host_key), header.host_key)
    if closing.seed and hashes.commitment(bytes.fromhex(closing.seed)) != header.seed_commitment:
        raise FaultFound(0, FaultKind.SEED, "The seed is not the one that the header committed to.")
    return closing


def _read_chain(
    header: log.Header, first: bytes, lines: list[bytes], closing: log.Closing
) -> list[log.Entry]:
    hash, entries = hashes.header_hash(first), []
    for seq, line in enumerate(lines, 1):
        try:
            entry = log.read_entry(line)
        except msgspec.ValidationError as error:
            raise schema_fault(
                seq, FaultKind.ENTRY, "The entry", error, (msgspec.json.decode(line), log.Entry)
            ) from None
        if entry != log.new_entry(hash, seq, entry.at, entry.event):
            raise FaultFound(seq, FaultKind.CHAIN, "It, or an earlier line, was changed after it was hashed.")
        hash = bytes.fromhex(entry.hash)
        entries.append(entry)
    signed = log.head_message(header.tournament_id, len(lines), hash.hex())
    if not verifies(header.host_key, signed, closing.signature):
        raise FaultFound(len(lines), FaultKind.SIGNATURE, "The host's signature does not cover this log.")
    return entries


def _check_event(state: TournamentState, entry: log.Entry, rerun: bool) -> None:
    if not isinstance(entry.event, events.AutomaticEvent):
        try:
            decider.check(state, entry.event)
        except Refusal as refusal:
            raise FaultFound(
                entry.seq, FaultKind.ILLEGAL, f"It should have been refused: {refusal}"
            ) from None
    elif rerun and (due := decider.next_event(state)) != entry.event:
        _, ours, theirs = difference(*(msgspec.json.decode(canon(each)) for each in (due, entry.event)))
        message = "It is not what the plan, the seed and the results give."
        raise FaultFound(entry.seq, FaultKind.EVENTS, message, ours, theirs)
