"""Keeps a match's log within what a verifier reads.

The rules alone do not: a battle of 1,000 figures and 100 turns can pass the limit, and nothing bounds the
number of pauses. So a seat may not pad its moves, and as a last resort the host aborts the match.
"""

from collections.abc import Sequence

from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step, advance
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import MAX_LOG_BYTES, MAX_RECORD_BYTES
from gnome_core.log.records import HOST
from gnome_core.refusal import malformed
from gnome_core.values import Command
from gnome_server.store.interface import EntryRow

_RESERVED_BYTES = 1024
"""This much is kept free for the abort and the closing line."""
_SPARE_TEXT_BYTES = 200


def check_not_padded(position: Position, command: Command, signed_text: str) -> None:
    """Refuses a signed text that is far longer than its command needs, since the log keeps it whole."""
    size = len(canon(signed_text))
    if size <= _SPARE_TEXT_BYTES:
        return
    limit = 2 * len(canon(position.terms.game.notation(command))) + _SPARE_TEXT_BYTES
    if size > limit:
        raise malformed(
            f"The signed text takes {size:,} bytes, and the limit for this command is {limit:,}. "
            "Sign it without the padding, as ValidateCommand writes it."
        )


def has_room(position: Position, stored_bytes: int, rows: Sequence[EntryRow]) -> bool:
    """Returns whether the rows can follow entries of that size. Each line of the file ends with one byte."""
    size = len(position.terms.header_bytes) + 1 + stored_bytes + position.seq
    for row in rows:
        if len(row.line) > MAX_RECORD_BYTES:
            return False
        size += len(row.line) + 1
    return size + _RESERVED_BYTES <= MAX_LOG_BYTES


def abort_for_size(position: Position, at: int | None) -> Step:
    return advance(
        position, HOST, lifecycle.Abort("the log reached the largest size that can be verified"), at
    )
