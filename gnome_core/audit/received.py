"""Compares an entry with what the host stated, in a receipt, that it had received from a seat."""

import re

from gnome_core.audit.descriptions import describe_actor, describe_duration
from gnome_core.audit.faults import command_and_actor
from gnome_core.audit.json_diff import NOTHING, brief
from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.engine.position import Position
from gnome_core.engine.referee import read_command
from gnome_core.log import lifecycle, statements
from gnome_core.log.records import AnyEntry, entrant_name
from gnome_core.refusal import Refusal

_JOIN = re.compile(r"(\d{1,9})/join/([^/]*)/([^/]*)/([^/]*)/(.*)", re.DOTALL | re.ASCII)
_MOVE = re.compile(r"(\d{1,9})/move/(\d{1,16})/(.*)", re.DOTALL | re.ASCII)
_RESIGNATION = re.compile(r"(\d{1,9})/resign", re.ASCII)
_LATE_MOVE = re.compile(r"(\d{1,9})/late/(\d{1,16})/(\d{1,16})/.*", re.ASCII)
_JOIN_FIELDS = ("header hash", "entropy", "key", "name")


def check_received(before: Position, entry: AnyEntry, statement: str) -> None:
    """Raises FaultFound unless the entry holds the stated command. A statement of another kind passes."""
    if stated := _JOIN.fullmatch(statement):
        _check_join(before, entry, stated)
    elif stated := _MOVE.fullmatch(statement):
        seat, prompt_id, text = int(stated[1]), int(stated[2]), stated[3]
        if entry.by != seat or not _is_move(before, entry, text):
            raise _other_command(before, entry, seat, text)
        if prompt_id != before.prompt_id:
            prompts = (f"an answer to the prompt of entry {id}" for id in (prompt_id, before.prompt_id))
            raise _fault(entry, "The move was played at another prompt", *prompts)
    elif stated := _RESIGNATION.fullmatch(statement):
        seat = int(stated[1])
        if entry.by != seat or not isinstance(entry.command, lifecycle.Resign):
            raise _other_command(before, entry, seat, "resign")


def late_move_warning(before: Position, entry: AnyEntry, statement: str) -> str:
    """Returns a warning if the host timed out a seat whose move, by its own note, had arrived in time.

    This is no fault, because of two honest servers one can log the time-out while the other has the move.
    """
    stated, prompt = _LATE_MOVE.fullmatch(statement), before.prompt
    if not (stated and prompt and prompt.deadline and isinstance(entry.command, lifecycle.Timeout)):
        return ""
    seat, prompt_id, arrived = map(int, stated.groups())
    if (seat, prompt_id) != (prompt.seat, prompt.id) or arrived > prompt.deadline:
        return ""
    return (
        f"Warning: the host timed out {describe_actor(before, seat)} in entry {entry.seq}, but signed a note "
        f"that its move arrived {describe_duration(prompt.deadline - arrived)} before the deadline."
    )


def _check_join(before: Position, entry: AnyEntry, stated: re.Match[str]) -> None:
    seat = int(stated[1])
    if entry.by != seat or not isinstance(entry.command, lifecycle.Join):
        raise _other_command(before, entry, seat, "join")
    logged = statements.join(seat, entry.command).split("/", 5)[2:]
    for field, *values in zip(_JOIN_FIELDS, stated.groups()[1:], logged, strict=True):
        is_entrants = field == "name" and values[1] == entrant_name(before.terms.header, seat)
        if values[0] != values[1] and not is_entrants:
            shown = (brief(value) if value else NOTHING for value in values)
            raise _fault(entry, f"Seat {seat} is logged with another {field}", *shown)


def _is_move(before: Position, entry: AnyEntry, text: str) -> bool:
    if isinstance(entry.command, lifecycle.SharedCommand):
        return False
    try:
        return (
            text == before.terms.game.notation(entry.command) or read_command(before, text) == entry.command
        )
    except Refusal:
        return False


def _other_command(before: Position, entry: AnyEntry, seat: int, text: str) -> FaultFound:
    received = f"{brief(text)} by {describe_actor(before, seat)}"
    return _fault(entry, "The log has another command", received, command_and_actor(before, entry))


def _fault(entry: AnyEntry, what: str, expected: str, found: str) -> FaultFound:
    message = f"{what} than the one that the host signed a receipt for."
    return FaultFound(entry.seq, FaultKind.RECEIPT, message, expected, found)
