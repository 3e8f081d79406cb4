"""Runs a log's commands again, and holds each entry against what the rules and the seed give."""

from typing import Any

import msgspec

from gnome_core.audit import faults
from gnome_core.audit.json_diff import NOTHING, brief, difference
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step, advance, check_has_signature
from gnome_core.engine.terms import read_terms
from gnome_core.games import GAME_IDS, find_game, game_ids
from gnome_core.log.canonical import canon
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Code, Refusal


def rerun_header(header: dict[str, Any], seed: bytes) -> Position:
    if isinstance(id := header.get("game"), str) and id not in GAME_IDS and id not in game_ids():
        raise FaultFound(0, FaultKind.UNKNOWN, f"The game {brief(id)} is not installed here.")
    try:
        position = first_position(read_terms(canon(header), seed, find_game))
        game, read = position.terms.game, position.terms.header
        complete = canon(msgspec.structs.replace(read, options=game.complete(read.options, read.seats)))
    except msgspec.ValidationError as error:
        raise faults.schema_fault(0, FaultKind.HEADER, "The header", error) from None
    except Refusal as refusal:
        if refusal.code == Code.NO_SUCH_GAME:
            raise FaultFound(0, FaultKind.UNKNOWN, refusal.message) from None
        raise FaultFound(0, FaultKind.HEADER, f"The header is not allowed: {refusal}") from None
    if complete != position.terms.header_bytes:
        place, expected, found = difference(msgspec.json.decode(complete), header)
        message = f"The header's {place} is not spelled out as the format demands."
        raise FaultFound(0, FaultKind.HEADER, message, expected, found)
    return position


def read_entry(position: Position, line: bytes) -> AnyEntry:
    try:
        return position.terms.codec.entries.decode(line)
    except msgspec.ValidationError as error:
        raise faults.schema_fault(position.seq + 1, FaultKind.ENTRY, "The entry", error) from None


def rerun_entry(position: Position, line: bytes) -> Step:
    """The entry's own hash must have been checked: equal hashes then mean equal bytes."""
    entry = read_entry(position, line)
    try:
        step = advance(position, entry.by, entry.command, entry.at, entry.signed)
    except Refusal as refusal:
        raise faults.refusal_fault(position, entry, refusal) from None
    if step.entry.hash != entry.hash:
        raise faults.events_fault(step, entry, line)
    return step


def check_evidence(before: Position, entry: AnyEntry) -> None:
    """What a hosted match must record, though a what-if branch of it cannot."""
    header = before.terms.header
    if entry.at is None and (header.host_key or header.clock):
        message = "The entry does not say when it arrived."
        raise FaultFound(entry.seq, FaultKind.TIME, message, "a time", NOTHING)
    try:
        check_has_signature(before, entry.by, entry.signed)
    except Refusal as refusal:
        raise faults.signature_fault(before, entry, refusal) from None
