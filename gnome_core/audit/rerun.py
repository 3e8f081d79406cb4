"""Runs a log's commands again, and compares each entry with what the rules and the seed give."""

from contextlib import suppress
from typing import Any

import msgspec

from gnome_core.audit import faults
from gnome_core.audit.json_diff import NOTHING, brief, difference, last_key
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.engine.position import Position, first_position
from gnome_core.engine.referee import Step, advance, check_has_signature
from gnome_core.engine.terms import read_terms
from gnome_core.games import GAME_IDS, find_game, game_ids
from gnome_core.log.canonical import canon
from gnome_core.log.records import AnyEntry, Header
from gnome_core.refusal import Code, Refusal


def rerun_header(header: dict[str, Any], seed: bytes) -> Position:
    """Returns the position before the first entry, or raises FaultFound."""
    if isinstance(id := header.get("game"), str) and id not in GAME_IDS and id not in game_ids():
        message = f"The game {brief(id)} is not installed here. Install the package that provides it."
        raise FaultFound(0, FaultKind.UNKNOWN, message)
    try:
        position = first_position(read_terms(canon(header), seed, find_game))
        game, read = position.terms.game, position.terms.header
        complete = canon(msgspec.structs.replace(read, options=game.complete(read.options, read.seats)))
    except msgspec.ValidationError as error:
        raise faults.schema_fault(
            0, FaultKind.HEADER, "The header", error, *_header_records(header)
        ) from None
    except Refusal as refusal:
        if refusal.code == Code.NO_SUCH_GAME:
            package = "gnome-rules" if id in GAME_IDS else "the package that provides the game"
            message = f"{refusal.message} Install a release of {package} that has it."
            raise FaultFound(0, FaultKind.UNKNOWN, message) from None
        path, problem = refusal.details.get("field", ""), str(refusal)
        if path:
            problem = f"in the field {last_key(path)}, {problem.removeprefix(f'{path}: ')}"
        raise FaultFound(0, FaultKind.HEADER, f"The header is not allowed: {problem}", path=path) from None
    if complete != position.terms.header_bytes:
        place, expected, found = difference(msgspec.json.decode(complete), header)
        message = f"The header's field {last_key(place)} is not spelled out as the format demands."
        raise FaultFound(0, FaultKind.HEADER, message, expected, found, place)
    return position


def _header_records(header: dict[str, Any]) -> list[tuple[Any, Any]]:
    """Lists what `read_terms` decodes: the header, and then its options if the header names a known game."""
    # The keys are sorted first, so that their order in the file cannot change the verdict.
    header = msgspec.json.decode(canon(header))
    records: list[tuple[Any, Any]] = [(header, Header)]
    with suppress(msgspec.ValidationError, Refusal):
        read = msgspec.convert(header, Header)
        records.append((read.options, find_game(read.game, read.rules).schema.options))
    return records


def read_entry(position: Position, line: bytes) -> AnyEntry:
    """Decodes the entry that follows the position, or raises FaultFound."""
    decoder = position.terms.codec.entries
    try:
        return decoder.decode(line)
    except msgspec.ValidationError as error:
        record = msgspec.json.decode(line), decoder.type
        raise faults.schema_fault(position.seq + 1, FaultKind.ENTRY, "The entry", error, record) from None


def rerun_entry(position: Position, line: bytes) -> Step:
    """Runs the entry's command again and returns the step, or raises FaultFound.

    The caller must have checked the entry's own hash, because equal hashes are taken to mean equal entries.
    """
    entry = read_entry(position, line)
    try:
        step = advance(position, entry.by, entry.command, entry.at, entry.signed)
    except Refusal as refusal:
        raise faults.refusal_fault(position, entry, refusal) from None
    if step.entry.hash != entry.hash:
        raise faults.events_fault(step, entry, line)
    return step


def check_evidence(before: Position, entry: AnyEntry) -> None:
    """Checks for the time and the signature that a hosted match must record. A what-if branch has none."""
    header = before.terms.header
    if entry.at is None and (header.host_key or header.clock):
        message = "The entry does not say when it arrived."
        raise FaultFound(entry.seq, FaultKind.TIME, message, "a time", NOTHING)
    try:
        check_has_signature(before, entry.by, entry.signed)
    except Refusal as refusal:
        raise faults.signature_fault(before, entry, refusal) from None
