"""A match as it is saved, and the same match opened for one call."""

import hmac
from functools import lru_cache
from typing import Protocol

import msgspec

from gnome_core.engine.position import Position, Status, first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.referee import Step
from gnome_core.engine.terms import read_terms
from gnome_core.games import find_game
from gnome_core.json_shape.conventions import enum_names
from gnome_core.json_shape.writer import Json, write
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import write_log
from gnome_core.log.signatures import Signer, end_message
from gnome_core.refusal import Refusal
from gnome_core.values import Seat, Viewer

STATUSES = enum_names(Status)


class Ed25519(Protocol):
    """These are the functions of the TypeScript client's `crypto.ts`. Keys and signatures are in hex."""

    def publicKey(self, private_key: str, /) -> str: ...
    def isPublicKey(self, key: str, /) -> bool: ...
    def sign(self, private_key: str, message: str, /) -> str: ...
    def verifies(self, key: str, message: str, signature: str, /) -> bool: ...


class _Signer(Signer):
    def __init__(self, ed25519: Ed25519, private_key: str, public_key: str) -> None:
        self._ed25519 = ed25519
        self._private_key = private_key
        self.public_key = public_key

    def sign(self, message: bytes) -> str:
        return self._ed25519.sign(self._private_key, message.decode())


class Saved(msgspec.Struct, frozen=True):
    """Browsers store this, so a field may be added with a default, but none may change."""

    id: str
    header: str
    seed: bytes
    private_key: str
    """Each match has a host key of its own, from which its tokens follow too."""
    bots: tuple[str, ...]
    create_time: int
    requests: dict[str, tuple[str, int]] = {}
    """Maps each logged request to its fingerprint and its entry, so that a retry is idempotent."""
    entries: tuple[str, ...] = ()
    seq: int = 0
    summary: Json = {}


class OpenMatch:
    def __init__(self, saved: Saved, ed25519: Ed25519) -> None:
        self.saved = saved
        self._first, cached = _cached_steps(saved.header, saved.seed)
        self._signer = _Signer(ed25519, saved.private_key, self._first.terms.header.host_key or "")
        for line in saved.entries[len(cached) :]:
            before = cached[-1].position if cached else self._first
            entry = before.terms.codec.entries.decode(line)
            cached.append(Step(entry, apply(before, entry)))
        self.steps = cached[: saved.seq]

    @property
    def position(self) -> Position:
        return self.steps[-1].position if self.steps else self._first

    @property
    def bot_to_move(self) -> str:
        """The name of the prompted seat's bot. It is empty if no bot is prompted."""
        question = self.position.question
        return self.saved.bots[question.seat] if question else ""

    def append(self, steps: list[Step], requests: dict[str, tuple[str, int]]) -> None:
        """The cache is left as it is, because saving these steps may yet fail."""
        self.steps += steps
        self.saved = msgspec.structs.replace(
            self.saved,
            requests=self.saved.requests | requests,
            entries=(*self.saved.entries, *(canon(step.entry).decode() for step in steps)),
            seq=len(self.steps),
            summary=self._summary(),
        )

    def token(self, role: str) -> str:
        return f"{role}-{hmac.digest(self.saved.private_key.encode(), role.encode(), 'sha256').hex()[:40]}"

    def role(self, token: str) -> str:
        if not token:
            raise Refusal("NO_TOKEN", "", "This call needs a token or an invite.")
        if token != self.token(role := token.rpartition("-")[0]):
            raise wrong_token("The token or invite is not valid for this match.")
        return role

    def seat(self, token: str, kind: str = "seat") -> Seat:
        """Returns the seat that a token of this kind, "seat" or "invite", is for."""
        if not (role := self.role(token)).startswith(kind):
            raise wrong_token(f'This call needs a token that begins with "{kind}".')
        return int(role.removeprefix(kind))

    def viewer(self, token: str) -> Viewer:
        return self.seat(token) if token and self.role(token).startswith("seat") else None

    def receipt(self, seq: int, statement: str = "") -> Json:
        step = self.steps[seq - 1]
        return write(self._signer.receipt(self.saved.id, seq, step.entry.hash, statement, step.position.over))

    def ending(self) -> Json:
        """Returns the field that a live snapshot gains once the match is over."""
        return {"ending": self.receipt(self.position.seq)} if self.position.over else {}

    def log(self) -> bytes:
        saved, position = self.saved, self.position
        signature = self._signer.sign(end_message(saved.id, position.seq, position.hash.hex()))
        return write_log(saved.header.encode(), map(str.encode, saved.entries), saved.seed, signature)

    def _summary(self) -> Json:
        position = self.position
        return {
            "matchId": self.saved.id,
            "game": position.terms.game.id,
            "seats": len(position.names),
            "status": STATUSES[position.status],
            "createTime": self.saved.create_time,
            "names": [
                name if join else "" for name, join in zip(position.names, position.joins, strict=True)
            ],
            "outcome": position.outcome and write(position.outcome),
        }


@lru_cache(maxsize=8)
def _cached_steps(header: str, seed: bytes) -> tuple[Position, list[Step]]:
    """Returns the first position, and the list of the saved steps that have been applied so far."""
    return first_position(read_terms(header.encode(), seed, find_game)), []


def wrong_token(message: str) -> Refusal:
    return Refusal("WRONG_TOKEN", "", message)
