"""Checks a tournament's log, and holds each match's log against it. Every fault is a FaultFound."""

from collections.abc import Iterable

import msgspec

from gnome_core.audit.faults import schema_fault
from gnome_core.audit.json_diff import brief, difference
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.audit.verifier import Verification
from gnome_core.log import hashes, lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import read_records, unreadable
from gnome_core.log.match_file import read_log
from gnome_core.log.records import TOURNAMENT_FORMAT, AnyEntry
from gnome_core.log.signatures import verifies
from gnome_core.refusal import Refusal
from gnome_core.tournament import decider, events, log
from gnome_core.tournament.definition.reader import check_size
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.state import Fixture, TournamentState


def forfeits_in(entries: Iterable[AnyEntry]) -> list[events.Forfeit]:
    return [
        events.Forfeit(event.seat, event.reason)
        for entry in entries
        for event in entry.events
        if isinstance(event, lifecycle.Forfeited)
    ]


def replay(
    data: bytes, host_key: str | None = None, rerun: bool = True
) -> tuple[log.Header, TournamentState]:
    """Raises Refusal if the file is no tournament log at all.

    With `rerun`, and the seed that a finished tournament's log has, every pairing is worked out again.
    """
    found = list(read_records(data))
    if not found or found[0][1].get("format") != TOURNAMENT_FORMAT:
        raise unreadable(
            f'The file is not a tournament log, which begins with "format": "{TOURNAMENT_FORMAT}".'
        )
    if found[0][1].get("version") != log.VERSION:
        raise FaultFound(
            0, FaultKind.UNKNOWN, f"This release reads tournament logs of version {log.VERSION}."
        )
    if "signature" not in found[-1][1]:
        raise FaultFound(len(found) - 1, FaultKind.SIGNATURE, "It has no signature, so it was cut short.")
    first, *lines, last = (canonical for _, _, canonical in found)
    header, closing = _ends(first, last, host_key)
    entries = _chain(header, first, lines, closing)
    state = initial(header.plan, bytes.fromhex(closing.seed or ""))
    for entry in entries:
        _check_event(state, entry, rerun and closing.seed is not None)
        try:
            state = evolve(state, entry.event)
        except LookupError:
            raise FaultFound(entry.seq, FaultKind.ILLEGAL, "It names a match that is not there.") from None
    if state.finished and closing.seed is None:
        raise FaultFound(len(lines), FaultKind.NO_SEED, "The tournament is over, but its seed is missing.")
    return header, state


def check_match(header: log.Header, state: TournamentState, fixture: Fixture, data: bytes) -> None:
    """The log must be valid, be the match that was paired, and end as the tournament says that it did."""
    file, ending = read_log(data), fixture.ending
    assert ending
    verification = Verification(file, host_key=header.host_key)
    entries = [step.entry for step in verification]
    if fault := verification.fault:
        raise FaultFound(*msgspec.structs.astuple(fault))
    position = verification.position
    assert position
    if (expected := log.match_header(header, state, fixture)) != position.terms.header_bytes:
        place, ours, theirs = difference(msgspec.json.decode(expected), file.header)
        raise FaultFound(0, FaultKind.HEADER, f"It is another match: its {place} differs.", ours, theirs)
    # A match can end before every absent seat has been forfeited, so those may be missing from its log.
    moved = {entry.by for entry in entries if not isinstance(entry.command, lifecycle.Join)}
    shown = forfeits_in(entries)
    told = [each for each in ending.forfeits if each in shown or each.seat in moved]
    for what, logged, counted in (
        ("last hash", position.hash.hex() if position.over else None, ending.hash),
        ("outcome", position.outcome, ending.outcome),
        ("forfeits", shown, told),
    ):
        if logged != counted:
            message = f"The tournament did not count this log's {what}."
            raise FaultFound(position.seq, FaultKind.EVENTS, message, brief(logged), brief(counted))


def _ends(first: bytes, last: bytes, host_key: str | None) -> tuple[log.Header, log.Closing]:
    try:
        header, closing = log.read_header(first), msgspec.json.decode(last, type=log.Closing)
        check_size(header.plan)
    except msgspec.ValidationError as error:
        raise schema_fault(0, FaultKind.HEADER, "The first or last line", error) from None
    except Refusal as refusal:
        raise FaultFound(0, FaultKind.UNKNOWN, refusal.message) from None
    if host_key not in (None, header.host_key):
        message = "The log does not name the host key that you gave."
        raise FaultFound(0, FaultKind.HOST_KEY, message, str(host_key), header.host_key)
    if closing.seed and hashes.commitment(bytes.fromhex(closing.seed)) != header.seed_commitment:
        raise FaultFound(0, FaultKind.SEED, "The seed is not the one that the header committed to.")
    return header, closing


def _chain(header: log.Header, first: bytes, lines: list[bytes], closing: log.Closing) -> list[log.Entry]:
    hash, entries = hashes.header_hash(first), []
    for seq, line in enumerate(lines, 1):
        try:
            entry = log.read_entry(line)
        except msgspec.ValidationError as error:
            raise schema_fault(seq, FaultKind.ENTRY, "The entry", error) from None
        if entry != log.new_entry(hash, seq, entry.at, entry.event):
            raise FaultFound(seq, FaultKind.CHAIN, "It, or an earlier line, was changed after it was sealed.")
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
