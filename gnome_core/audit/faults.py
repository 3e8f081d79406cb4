"""Puts a faulty entry into words that a player understands."""

from collections.abc import Callable

import msgspec

from gnome_core.audit.descriptions import (
    describe_actor,
    describe_command,
    describe_duration,
    describe_event,
    describe_roll,
    rolls_in,
)
from gnome_core.audit.json_diff import NOTHING, brief, difference, first_unequal
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step, advance
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import quoted
from gnome_core.values import Event, Viewer


def schema_fault(seq: int, kind: FaultKind, what: str, error: msgspec.ValidationError) -> FaultFound:
    if str(error).startswith("Object contains unknown field"):
        return FaultFound(
            seq,
            FaultKind.UNKNOWN,
            f"{what} may be from a later release: {describe_error(error)}. No rule was checked from here on.",
        )
    return FaultFound(seq, kind, f"{what} does not fit the format: {describe_error(error)}.")


def refusal_fault(before: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    """For a command that the referee would not have let into the log."""
    command = entry.command
    if refusal.code in (Code.BAD_TIME, Code.TOO_LATE):
        return _time_fault(before, entry, refusal)
    if refusal.code == Code.WRONG_HEADER and isinstance(command, lifecycle.Join):
        message = f"The header is not the one that seat {entry.by} read before it joined."
        hashes = f"hash {command.header_hash}", f"hash {before.terms.header_hash.hex()}"
        return FaultFound(entry.seq, FaultKind.HEADER, message, *hashes)
    if entry.signed and _passes_unsigned(before, entry):
        return signature_fault(before, entry, refusal)
    message = f"The command should have been refused. {refusal}"
    return FaultFound(entry.seq, FaultKind.ILLEGAL, message, _awaited(before), _deed(before, entry))


def signature_fault(before: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    message = f"Nothing shows that {describe_actor(before, entry.by)} gave this command."
    if refusal.code == Code.BAD_SIGNATURE:
        message += f" {refusal}"
    found = f"a signature that is said to cover {brief(entry.signed.text)}" if entry.signed else NOTHING
    expected = f'its signature of "{_command(before, entry)}"'
    return FaultFound(entry.seq, FaultKind.SIGNED_MOVE, message, expected, found)


def events_fault(true: Step, entry: AnyEntry, line: bytes) -> FaultFound:
    """For a legal command whose entry differs from the one that the referee writes."""
    ours, theirs = msgspec.json.decode(canon(true.entry)), msgspec.json.decode(line)
    if canon(ours["events"]) == canon(theirs["events"]):
        place, expected, found = difference(ours | {"hash": ""}, theirs | {"hash": ""})
        message = f"The entry's {place} is not written as the format demands."
        return FaultFound(entry.seq, FaultKind.ENTRY, message, expected, found)
    index = first_unequal(ours["events"], theirs["events"])
    pair = true.entry.events[index : index + 1], entry.events[index : index + 1]
    place, expected, found = difference(ours["events"], theirs["events"], "events")
    words = _rolls_apart(*pair)
    if words:
        what = "A roll is not the one that the seed gives"
    elif any(isinstance(event, lifecycle.Ended) for events in pair for event in events):
        what = "The result is not the one that the play gives"
    else:
        what = "The log does not tell what the rules and the seed give"
    words = words or _told_apart(true, entry, index) or (expected, found)
    message = f"{what}, after {_deed(true.position, entry)}. The first difference is at {place}."
    return FaultFound(entry.seq, FaultKind.EVENTS, message, *words)


def _rolls_apart(true: tuple[Event, ...], logged: tuple[Event, ...]) -> tuple[str, str] | None:
    """The first roll whose faces alone were changed."""
    for ours, theirs in zip(rolls_in(true), rolls_in(logged), strict=False):
        if ours != theirs and ours == msgspec.structs.replace(theirs, faces=ours.faces):
            return describe_roll(ours), describe_roll(theirs)
    return None


def _told_apart(true: Step, entry: AnyEntry, index: int) -> tuple[str, str] | None:
    """The true and the logged event, as told to the first viewer who would hear a difference."""
    position = true.position

    def tell(version: AnyEntry, viewer: Viewer) -> str:
        if index >= len(version.events):
            return "Nothing more happens."
        return _or_json(
            lambda: describe_event(position, version, version.events[index], viewer), version.events[index]
        )

    for viewer in (None, *range(len(position.names))):
        expected, found = tell(true.entry, viewer), tell(entry, viewer)
        if expected and found and expected != found:
            to = "" if viewer is None else f"(told to {position.names[viewer]}) "
            return to + expected, to + found
    return None


def _or_json(put_in_words: Callable[[], str], value: object) -> str:
    """A game has words only for what can happen, and a forged value may name a seat that is not there."""
    try:
        return put_in_words()
    except Exception:
        return brief(value)


def _command(position: Position, entry: AnyEntry) -> str:
    return _or_json(lambda: describe_command(position, entry.command), entry.command)


def _deed(position: Position, entry: AnyEntry) -> str:
    return f'"{_command(position, entry)}" by {describe_actor(position, entry.by)}'


def _awaited(position: Position) -> str:
    if position.over:
        return "no more entries"
    if position.paused_at is not None:
        return 'the host\'s "resume" or "abort"'
    if (asked := position.question) is None:
        return "a seat that joins as the header allows"
    if position.owes_default:
        return f"the host's default for {describe_actor(position, asked.seat)}"
    return f"a legal answer by {describe_actor(position, asked.seat)} to the prompt {quoted(asked.kind)}"


def _passes_unsigned(before: Position, entry: AnyEntry) -> bool:
    """A signed text that does not parse is refused as malformed, which says nothing of the signature."""
    try:
        advance(before, entry.by, entry.command, entry.at)
    except Refusal:
        return False
    return True


def _time_fault(before: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    def fault(message: str, expected: str, found: str) -> FaultFound:
        return FaultFound(entry.seq, FaultKind.TIME, message, expected, found)

    at, deadline, command = entry.at or 0, before.deadline, entry.command
    if entry.at is not None and at < before.at:
        message = f"The entry is dated {describe_duration(before.at - at)} before the one that it follows."
        return fault(message, f"a time from {before.at} on", str(at))
    if deadline is None or before.timers is None or before.question is None:
        return fault("The time-out names a deadline, but the match has no clock.", NOTHING, brief(command))
    name, opened = describe_actor(before, before.question.seat), before.timers.opened_at
    allowed, taken = describe_duration(deadline - opened), describe_duration(at - opened)
    if refusal.code == Code.TOO_LATE:
        message = f"A move by {name} was let in {describe_duration(at - deadline)} after the deadline."
        return fault(message, f"an answer within {allowed}, or a time-out", f"an answer after {taken}")
    if isinstance(command, lifecycle.Timeout) and command.deadline != deadline:
        claimed = (
            NOTHING
            if command.deadline is None
            else f"a deadline after {describe_duration(command.deadline - opened)}"
        )
        message = f"The time-out of {name} does not record the deadline that the clock gives."
        return fault(message, f"a deadline after {allowed}", claimed)
    message = f"The host called time on {name} too soon."
    return fault(message, f"no time-out until more than {allowed} had passed", f"one after {taken}")
