"""One call: what came with it, and the page that answers it."""

import re
from collections.abc import Callable
from hashlib import sha256

import msgspec

from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.json_shape.writer import Json
from gnome_core.log.canonical import canon
from gnome_core.refusal import Refusal, malformed
from gnome_core.text.phrases import quoted
from gnome_local.matches import Ed25519, OpenMatch, Saved

_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


class Input(msgspec.Struct, frozen=True, rename="camel"):
    """`host.ts` writes this."""

    method: str
    request: Json
    token: str
    match_id: str
    now: int
    summaries: list[Json]
    saved: Saved | None = None
    previous: Saved | None = None
    """In a Rematch, this is the match that is over. `match_id` and `saved` are those of the new one."""
    cursor: int | None = None


class Page(msgspec.Struct, omit_defaults=True):
    """The TypeScript client's `local/protocol.ts` describes this."""

    responses: list[Json]
    refusal: Json | None = None
    cursor: int | None = None
    idle: bool = False


def no_such_match(match_id: str) -> Refusal:
    return Refusal("NO_SUCH_MATCH", "", f"There is no match {quoted(match_id)}.")


class Call:
    def __init__(self, input: Input, ed25519: Ed25519) -> None:
        self.input = input
        self.token = input.token
        self.ed25519 = ed25519
        self.page = Page([])
        self.opened: OpenMatch | None = None

    @property
    def match(self) -> OpenMatch:
        if not self.input.match_id:
            raise malformed("match_id is missing.")
        if self.opened is None:
            if self.input.saved is None:
                raise no_such_match(self.input.match_id)
            self.opened = OpenMatch(self.input.saved, self.ed25519)
        return self.opened

    @property
    def now(self) -> int:
        """The time for the next entry. It never runs backwards, even if the machine's clock does."""
        return max(self.input.now, self.match.position.at)

    def request_id(self) -> str:
        if not _UUID.fullmatch(request_id := str(self.input.request.get("requestId", ""))):
            raise malformed("request_id must be a random UUID.")
        return request_id

    def write(self, caller: str, make_steps: Callable[[Position], list[Step]]) -> int:
        """Logs the request's steps unless it is a retry, and returns the `seq` of the first."""
        match, request = self.match, self.input.request
        key = f"{caller} {self.request_id()}"
        fingerprint = sha256(canon((self.input.method, request))).hexdigest()[:16]
        if key not in match.saved.requests:
            match.append(make_steps(match.position), {key: (fingerprint, match.position.seq + 1)})
        original, seq = match.saved.requests[key]
        if original != fingerprint:
            raise Refusal("REQUEST_REUSED", "", "This request_id was already used for another request.")
        return seq
