"""Runs a log's commands again, and holds each entry against what the rules and the seed give."""

from typing import Any

import msgspec

from gnome_core.chance import SeededChance
from gnome_core.log.codec import canon, described
from gnome_core.log.records import AnyEntry
from gnome_core.log.report import FaultFound, FaultKind
from gnome_core.position import Position, opening
from gnome_core.referee import Step, advance, check_has_signature
from gnome_core.refusal import Code, Refusal
from gnome_core.text import printable

_KINDS = {
    Code.BAD_TIME.value: FaultKind.TIME,
    Code.TOO_LATE.value: FaultKind.TIME,
    Code.BAD_SIGNATURE.value: FaultKind.SIGNED_MOVE,
    Code.WRONG_HEADER.value: FaultKind.HEADER,
}
_ABSENT = "nothing"


def rerun_header(header: dict[str, Any], seed: bytes) -> Position:
    try:
        position = opening(canon(header), seed)
    except msgspec.ValidationError as error:
        raise misread(0, FaultKind.HEADER, "The header", error) from None
    except Refusal as refusal:
        if refusal.code == Code.NO_SUCH_GAME:
            raise FaultFound(0, FaultKind.UNKNOWN, refusal.message) from None
        raise FaultFound(0, FaultKind.HEADER, f"The header is not allowed: {refusal}") from None
    game, read = position.terms.game, position.terms.header
    complete = msgspec.structs.replace(read, game=game.id, options=game.complete(read.options, read.seats))
    if canon(complete) != position.terms.header_bytes:
        place, expected, found = difference(msgspec.json.decode(canon(complete)), header)
        message = f"The header's {place} is not spelled out as the format demands."
        raise FaultFound(0, FaultKind.HEADER, message, expected, found)
    return position


def read_entry(position: Position, line: bytes) -> AnyEntry:
    try:
        return position.terms.codec.entries.decode(line)
    except msgspec.ValidationError as error:
        raise misread(position.seq + 1, FaultKind.ENTRY, "The entry", error) from None


def rerun_entry(position: Position, line: bytes, chance: type[SeededChance] = SeededChance) -> Step:
    """The entry's own hash must have been checked: equal hashes then mean equal bytes."""
    entry = read_entry(position, line)
    try:
        step = advance(position, entry.by, entry.command, entry.at, entry.signed, chance)
    except Refusal as refusal:
        raise _refused(position, entry, refusal) from None
    if step.entry.hash != entry.hash:
        given, written = msgspec.json.decode(canon(step.entry)), msgspec.json.decode(line)
        del given["hash"], written["hash"]
        place, expected, found = difference(given, written)
        kind = FaultKind.EVENTS if place.startswith("events") else FaultKind.ENTRY
        message = f"The log has {found} for {place}, but the rules and the seed give {expected}."
        raise FaultFound(entry.seq, kind, message, expected, found)
    return step


def check_evidence(before: Position, entry: AnyEntry) -> None:
    """What a hosted match must record, though a what-if branch of it cannot."""
    header = before.terms.header
    if entry.at is None and (header.host_key or header.clock):
        raise FaultFound(
            entry.seq, FaultKind.TIME, "The entry does not say when it arrived.", "a time", _ABSENT
        )
    try:
        check_has_signature(before, entry.by, entry.signed)
    except Refusal as refusal:
        raise FaultFound(entry.seq, FaultKind.SIGNED_MOVE, refusal.message, "a signature", _ABSENT) from None


def misread(seq: int, kind: FaultKind, what: str, error: msgspec.ValidationError) -> FaultFound:
    if str(error).startswith("Object contains unknown field"):
        return FaultFound(seq, FaultKind.UNKNOWN, f"{what} may be from a later release: {described(error)}.")
    return FaultFound(seq, kind, f"{what} does not fit the format: {described(error)}.")


def difference(expected: Any, found: Any, place: str = "") -> tuple[str, str, str]:
    """Where two unequal JSON values first part, and what each has there."""
    if isinstance(expected, list) and isinstance(found, list):
        for index, (ours, theirs) in enumerate(zip([*expected, ...], [*found, ...], strict=False)):
            if not _same(ours, theirs):
                return difference(ours, theirs, f"{place}[{index}]")
    elif isinstance(expected, dict) and isinstance(found, dict) and expected.get("type") == found.get("type"):
        here = f"{place} ({expected['type']})" if "type" in expected else place
        for key in sorted(expected | found):
            if not _same(expected.get(key, ...), found.get(key, ...)):
                return difference(expected.get(key, ...), found.get(key, ...), f"{here}.{key}".lstrip("."))
    return printable(place), brief(expected), brief(found)


def brief(value: object) -> str:
    text = _ABSENT if value is ... else printable(canon(value).decode())
    return text if len(text) <= 200 else f"{text[:200]}…"


def _same(one: object, other: object) -> bool:
    """Python holds true equal to 1, and JSON does not."""
    return one is other or (one is not ... and other is not ... and canon(one) == canon(other))


def _refused(position: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    game, command = position.terms.game, entry.command
    said = game.notation(command) if isinstance(command, game.schema.commands) else brief(command)
    found = f"{'the host' if isinstance(entry.by, str) else f'seat {entry.by}'}: {printable(said[:200])}"
    asked = position.question
    expected = (
        f'a legal answer by seat {asked.seat} to the prompt "{asked.kind}"' if asked else "no such command"
    )
    kind = _KINDS.get(refusal.code, FaultKind.ILLEGAL)
    return FaultFound(entry.seq, kind, f"The command should have been refused: {refusal}", expected, found)
