"""Makes and checks tokens and invites. All are derived from one secret by HMAC, so none is stored."""

import hmac
import re
from collections.abc import Callable
from hashlib import sha256

from gnome_core.log.hashes import mac
from gnome_core.refusal import Refusal, malformed
from gnome_core.values import Seat, Viewer
from gnome_server.errors import HostCode
from gnome_server.store.interface import RequestKey, Secrets

OWNER, OPERATOR, SPECTATOR = "owner", "operator", "spectator"

_SEAT, _INVITE, _ENTRANT = "seat", "invite", "entrant"
_ENTRANT_SCOPE = "a tournament"
_WRONG_INVITE = "The invite is not valid for this match_id."
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


class Tokens:
    """A token is a role followed by a code that binds the role to one scope, such as "seat2-9f86…".

    The scope of a seat's token, an invite, and an owner's or a spectator's token is the match's id.
    """

    def __init__(self, key: bytes) -> None:
        self.use(Secrets(b"", key))

    def use(self, secrets: Secrets) -> None:
        """Changes to these keys, which revokes every token that was made with another."""
        self._key, self._kept_keys = secrets.token_key, dict(secrets.kept_token_keys)
        self._request_key = secrets.request_key or secrets.token_key
        self.operator = self.make(OPERATOR, "")

    def rotation_check(self) -> Callable[[], None]:
        """Returns a check that ends a stream after a rotation, so that its client shows its token again."""
        key = self._key

        def check() -> None:
            if self._key != key:
                raise Refusal(HostCode.UNAVAILABLE, "", "The tokens were rotated. Open the stream again.")

        return check

    def make(self, role: str, scope: str) -> str:
        key = self._kept_keys.get(scope, self._key)
        return f"{role}-{_digest(key, 'token', role, scope).hex()[:40]}"

    def for_seat(self, match_id: str, seat: Seat) -> str:
        return self.make(f"{_SEAT}{seat}", match_id)

    def invite(self, match_id: str, seat: Seat) -> str:
        return self.make(f"{_INVITE}{seat}", match_id)

    def for_entrant(self, tournament_id: str, entrant: int) -> str:
        """The token names its tournament, so that an entrant needs only it and the server's address."""
        return self.make(f"{_ENTRANT}{entrant}.{tournament_id}", _ENTRANT_SCOPE)

    def role(self, token: str, scope: str) -> str:
        """Returns the token's role. Refuses a token that is missing, forged or made for another scope."""
        if not token:
            raise Refusal(HostCode.NO_TOKEN, "", 'This call needs a token, as "authorization: Bearer TOKEN".')
        if not self.is_genuine(token, scope):
            is_invite = token.startswith(_INVITE)
            raise wrong_token(_WRONG_INVITE if is_invite else "The token is not valid here.")
        return token.rpartition("-")[0]

    def is_genuine(self, token: str, scope: str) -> bool:
        """Compares in constant time. The operator's token is valid in every scope."""
        role = token.rpartition("-")[0]
        genuine = self.operator if role == OPERATOR else self.make(role, scope)
        return hmac.compare_digest(token.encode(), genuine.encode())

    def viewer(self, token: str, match_id: str) -> Viewer:
        """Returns the token's seat, or None for any other caller, who sees what a spectator sees."""
        role = self.role(token, match_id) if token else ""
        return int(role.removeprefix(_SEAT)) if role.startswith(_SEAT) else None

    def seat(self, token: str, match_id: str) -> Seat:
        if not (role := self.role(token, match_id)).startswith(_SEAT):
            raise wrong_token("This call needs the seat token that JoinMatch gave.")
        return int(role.removeprefix(_SEAT))

    def invited_seat(self, invite: str, match_id: str) -> Seat:
        if not invite:
            raise Refusal(HostCode.NO_TOKEN, "", "Joining needs one of the invites that CreateMatch gave.")
        if not self.is_genuine(invite.strip(), match_id):
            raise wrong_token(_WRONG_INVITE)
        if not (role := self.role(invite.strip(), match_id)).startswith(_INVITE):
            raise wrong_token("This is a token, and joining needs an invite.")
        return int(role.removeprefix(_INVITE))

    def entrant(self, token: str) -> tuple[str, int]:
        """Returns the id of the tournament and the index of the entrant that the token is for."""
        if not (role := self.role(token, _ENTRANT_SCOPE)).startswith(_ENTRANT):
            raise wrong_token("This call needs an entrant's token, which `gnomes tournament invite` shows.")
        entrant, _, tournament_id = role.removeprefix(_ENTRANT).partition(".")
        return tournament_id, int(entrant)

    def is_invite(self, token: str, match_id: str) -> bool:
        return token.startswith(_INVITE) and self.is_genuine(token, match_id)

    def is_entrant(self, token: str) -> bool:
        return token.startswith(_ENTRANT) and self.is_genuine(token, _ENTRANT_SCOPE)

    def is_operator(self, token: str) -> bool:
        return hmac.compare_digest(token.encode(), self.operator.encode())

    def check_operator(self, token: str, scope: str = "") -> None:
        if self.role(token, scope) != OPERATOR:
            raise wrong_token("This call needs the operator's token, which `gnomes keys` shows.")

    def request_key(self, scope: str, request_id: str, payload: bytes) -> RequestKey:
        """Derives a request's idempotency key. `scope` names the caller, so callers' ids never collide."""
        key = _digest(self._request_key, "request", scope, checked_request_id(request_id))[:16]
        return RequestKey(key, sha256(key + payload).digest()[:16])

    def rematch_key(self, match_id: str) -> RequestKey:
        """Every request for a match's rematch has this key, so all but the first count as retries."""
        key = _digest(self._request_key, "rematch", match_id)[:16]
        return RequestKey(key, key)


def checked_request_id(request_id: str) -> str:
    """Returns the id's digits in lower case. Raises Refusal unless it is a UUID."""
    if not _UUID.fullmatch(request_id := request_id.lower()):
        raise malformed("request_id must be a random UUID.")
    return request_id.replace("-", "")


def _digest(key: bytes, *parts: str) -> bytes:
    return mac(key, "\0".join(parts).encode())


def wrong_token(message: str) -> Refusal:
    return Refusal(HostCode.WRONG_TOKEN, "", message)
