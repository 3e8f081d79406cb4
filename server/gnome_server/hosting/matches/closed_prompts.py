"""Builds the refusal that tells a late seat why its prompt closed, and when its command arrived."""

from collections.abc import Callable, Iterable

from gnome_core.log import lifecycle
from gnome_core.log.records import AnyEntry
from gnome_core.log.signatures import Receipt
from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode

_REASONS = {
    "timed_out": "its time ran out",
    "answered": "it was answered",
    "conceded": "its seat had conceded",
    "match_over": "the match ended",
}


def prompt_closed(
    prompt_id: int, arrived: int, later_entries: Iterable[AnyEntry], sign_note: Callable[[AnyEntry], Receipt]
) -> Refusal:
    """`sign_note` returns the receipt for the entry that closed the prompt, with a note of the late move."""
    explanation, details = f"Prompt {prompt_id} is not open.", {"why": "not_open"}
    for entry in later_entries:
        if why := _why(entry):
            explanation = f"Prompt {prompt_id} closed at {entry.at}, with entry {entry.seq}: {_REASONS[why]}."
            note = sign_note(entry)
            details = {
                "why": why,
                "closed_at": str(entry.at),
                "closed_by_seq": str(entry.seq),
                "closed_by_hash": entry.hash,
                "signature": note.signature,
                "command_signature": note.command_signature,
            }
            break
    message = f"{explanation} This command arrived at {arrived}."
    return Refusal(HostCode.PROMPT_CLOSED, "", message, details | {"arrived_at": str(arrived)})


def ends_match(entry: AnyEntry) -> bool:
    return bool(entry.events) and isinstance(entry.events[-1], lifecycle.Ended | lifecycle.Aborted)


def _why(entry: AnyEntry) -> str | None:
    if isinstance(entry.command, lifecycle.Timeout):
        return "timed_out"
    if isinstance(entry.command, lifecycle.Default):
        return "conceded"
    if not isinstance(entry.command, lifecycle.SharedCommand):
        return "answered"
    return "match_over" if ends_match(entry) else None
