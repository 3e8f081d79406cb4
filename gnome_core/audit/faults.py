"""Builds the fault for each way in which an entry can be wrong, in words that a player understands."""

from collections.abc import Callable
from itertools import starmap
from typing import Any

import msgspec

from gnome_core.audit.descriptions import (
    describe_actor,
    describe_command,
    describe_duration,
    describe_event,
    describe_roll,
    rolls_in,
)
from gnome_core.audit.json_diff import NOTHING, brief, difference, first_unequal, last_key
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step, advance
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Code, Refusal
from gnome_core.text.mismatch import first_mismatch
from gnome_core.text.phrases import quoted
from gnome_core.text.rulebook import rules_in
from gnome_core.values import Event, Viewer


def schema_fault(
    seq: int, kind: FaultKind, what: str, error: msgspec.ValidationError, *records: tuple[Any, Any]
) -> FaultFound:
    """Returns the fault for a record that could not be decoded.

    A record with an unknown field may come from a later release, so it cannot be checked. Any other mismatch
    makes the log invalid. `records` are the parsed JSON values that were being decoded, in order, each with
    its type. The verdict follows from them, and `error` supplies only the wording.
    """
    mismatch = next(filter(None, starmap(first_mismatch, records)), None)
    path = mismatch.place if mismatch else ""
    if mismatch is None or mismatch.error is not None:
        field = f" in the field {last_key(path)}" if path else ""
        problem = describe_error(ValueError(str(error).partition(" - at `")[0]))
        return FaultFound(seq, kind, f"{what} does not fit the format{field}: {problem}.", path=path)
    problem = f"the field {last_key(path)} is unknown"
    message = f"{what} may be from a later release: {problem}. No rule was checked from here on."
    return FaultFound(seq, FaultKind.UNKNOWN, message, path=path)


def refusal_fault(before: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    """Returns the fault for a logged command that the referee refuses."""
    command = entry.command
    if refusal.code in (Code.BAD_TIME, Code.TOO_LATE):
        return _time_fault(before, entry, refusal)
    if refusal.code == Code.WRONG_HEADER and isinstance(command, lifecycle.Join):
        message = f"The header is not the one that seat {entry.by} read before it joined."
        hashes = f"hash {command.header_hash}", f"hash {before.terms.header_hash.hex()}"
        return FaultFound(entry.seq, FaultKind.HEADER, message, *hashes)
    if entry.signed and _is_legal_unsigned(before, entry):
        return signature_fault(before, entry, refusal)
    message = f"The command should have been refused. {refusal}"
    expected, found = _expected_command(before), command_and_actor(before, entry)
    texts = (rule.text for rule in rules_in(before.terms.game.rulebook) if rule.id == refusal.rule)
    return FaultFound(
        entry.seq, FaultKind.ILLEGAL, message, expected, found, rule=refusal.rule, rule_text=next(texts, "")
    )


def signature_fault(before: Position, entry: AnyEntry, refusal: Refusal) -> FaultFound:
    """Returns the fault for a command whose seat's signature is missing or wrong."""
    message = f"Nothing shows that {describe_actor(before, entry.by)} gave this command."
    if refusal.code == Code.BAD_SIGNATURE:
        message += f" {refusal}"
    found = f"a signature that is said to cover {brief(entry.signed.text)}" if entry.signed else NOTHING
    expected = f'its signature of "{_command_text(before, entry)}"'
    return FaultFound(entry.seq, FaultKind.SIGNED_MOVE, message, expected, found)


def events_fault(correct: Step, entry: AnyEntry, line: bytes) -> FaultFound:
    """Returns the fault for a legal command whose entry differs from the one that the referee writes."""
    ours, theirs = msgspec.json.decode(canon(correct.entry)), msgspec.json.decode(line)
    if canon(ours["events"]) == canon(theirs["events"]):
        place, expected, found = difference(ours | {"hash": ""}, theirs | {"hash": ""})
        message = f"The entry's field {last_key(place)} is not written as the format demands."
        return FaultFound(entry.seq, FaultKind.ENTRY, message, expected, found, place)
    index = first_unequal(ours["events"], theirs["events"])
    pair = correct.entry.events[index : index + 1], entry.events[index : index + 1]
    place, expected, found = difference(ours["events"], theirs["events"], "events")
    phrases = _roll_difference(*pair)
    if phrases:
        what = "A roll is not the one that the seed gives"
    elif any(isinstance(event, lifecycle.Ended) for events in pair for event in events):
        what = "The result is not the one that the play gives"
    else:
        what = "The events are not those that the rules and the seed give"
    phrases = phrases or _narration_difference(correct, entry, index) or (expected, found)
    message = f"{what}, after {command_and_actor(correct.position, entry)}."
    return FaultFound(entry.seq, FaultKind.EVENTS, message, *phrases, place)


def _roll_difference(correct: tuple[Event, ...], logged: tuple[Event, ...]) -> tuple[str, str] | None:
    """Describes both versions of the first roll in which only the faces differ, if there is one."""
    for ours, theirs in zip(rolls_in(correct), rolls_in(logged), strict=False):
        if ours != theirs and ours == msgspec.structs.replace(theirs, faces=ours.faces):
            return describe_roll(ours), describe_roll(theirs)
    return None


def _narration_difference(correct: Step, entry: AnyEntry, index: int) -> tuple[str, str] | None:
    """Narrates the correct and the logged event for the first viewer who would see a difference."""
    position = correct.position

    def describe(version: AnyEntry, viewer: Viewer) -> str:
        if index >= len(version.events):
            return "Nothing more happens."
        event = version.events[index]
        return _described_or_json(lambda: describe_event(position, version, event, viewer), event)

    for viewer in (None, *range(len(position.names))):
        expected, found = describe(correct.entry, viewer), describe(entry, viewer)
        if expected and found and expected != found:
            prefix = "" if viewer is None else f"(shown to {position.names[viewer]}) "
            return prefix + expected, prefix + found
    return None


def _described_or_json(describe: Callable[[], str], value: object) -> str:
    """Falls back on JSON, because a game may fail to describe a forged value, such as an absent seat."""
    try:
        return describe()
    except Exception:
        return brief(value)


def _command_text(position: Position, entry: AnyEntry) -> str:
    return _described_or_json(lambda: describe_command(position, entry.command), entry.command)


def command_and_actor(position: Position, entry: AnyEntry) -> str:
    return f'"{_command_text(position, entry)}" by {describe_actor(position, entry.by)}'


def _expected_command(position: Position) -> str:
    if position.over:
        return "no more entries"
    if position.paused_at is not None:
        return 'the host\'s "resume" or "abort"'
    if (question := position.question) is None:
        return "a seat that joins as the header allows"
    if position.owes_default:
        return f"the host's default for {describe_actor(position, question.seat)}"
    return (
        f"a legal answer by {describe_actor(position, question.seat)} to the prompt {quoted(question.kind)}"
    )


def _is_legal_unsigned(before: Position, entry: AnyEntry) -> bool:
    """Returns whether the command is legal apart from its signature.

    The refusal's code cannot show this, because a signed text that does not parse is refused as malformed.
    """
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
        message = f"A move by {name} was accepted {describe_duration(at - deadline)} after the deadline."
        return fault(message, f"an answer within {allowed}, or a time-out", f"an answer after {taken}")
    if isinstance(command, lifecycle.Timeout) and command.deadline != deadline:
        claimed = NOTHING
        if command.deadline is not None:
            claimed = f"a deadline after {describe_duration(command.deadline - opened)}"
        message = f"The time-out of {name} does not record the deadline that the clock gives."
        return fault(message, f"a deadline after {allowed}", claimed)
    message = f"The host timed out {name} too soon."
    return fault(message, f"no time-out until more than {allowed} had passed", f"one after {taken}")
