"""The texts in which a host states what it received from a seat. A receipt's second signature covers one.

A client can build each from its own request, with no knowledge of the rules. Only the last part of a
statement is free text, so no name or move can pass for another statement.
"""

from hashlib import sha256

from gnome_core.log.lifecycle import Join
from gnome_core.values import Seat


def join(seat: Seat, sent: Join) -> str:
    return f"{seat}/join/{sent.header_hash or ''}/{sent.entropy}/{sent.public_key or ''}/{sent.name}"


def move(seat: Seat, prompt_id: int, text: str) -> str:
    return f"{seat}/move/{prompt_id}/{text}"


def resignation(seat: Seat) -> str:
    return f"{seat}/resign"


def late_move(seat: Seat, prompt_id: int, arrived: int, text: str) -> str:
    """The text is hashed, because the host has not read it and must not sign whatever a seat sends."""
    return f"{seat}/late/{prompt_id}/{arrived}/{sha256(text.encode()).hexdigest()}"
