"""The requests that are answered here. A field that is not listed, such as `clock`, needs a server."""

from typing import Any

import msgspec

from gnome_core.json_shape.writer import Json
from gnome_core.log.canonical import describe_error
from gnome_core.refusal import Refusal, malformed


class Request(msgspec.Struct, rename="camel"):
    pass


class ListGames(Request):
    rules: int = 0


class CreateMatch(Request):
    request_id: str = ""
    game: str = ""
    seats: int = 0
    options: Json = {}
    seed: str | None = None
    bots: tuple[str, ...] = ()
    scenario: str = ""
    scenario_text: str = ""
    armies: tuple[str, ...] = ()
    validate_only: bool = False
    rules: int = 0


class ListMatches(Request):
    game: str = ""
    status: str | int = ""
    page_size: int = 50
    page_token: str = ""


class AboutMatch(Request):
    match_id: str = ""


class GetMatch(AboutMatch):
    include_terms: bool = False


class Write(AboutMatch):
    request_id: str = ""


class JoinMatch(Write):
    invite: str = ""
    name: str = ""
    entropy: str = ""
    header_hash: str = ""
    public_key: str = ""


class Move(AboutMatch):
    text: str | None = None
    command: Json | None = None


class SubmitCommand(Move):
    request_id: str = ""
    prompt_id: int = 0
    signature: str = ""


class ResignMatch(Write):
    signature: str = ""


class AbortMatch(Write):
    reason: str = ""


class WatchMatch(AboutMatch):
    after_seq: int = 0
    include_text: bool = False


class ReplayMatch(WatchMatch):
    log: bytes | None = None
    until_seq: int | None = None
    viewer: int | None = None


class VerifyLog(Request):
    log: bytes = b""
    receipts: tuple[Json, ...] = ()
    host_key: str = ""
    receipt_files: tuple[bytes, ...] = ()


def read(fields: Json, kind: type[Request]) -> Any:
    if unknown := fields.keys() - kind.__struct_encode_fields__:
        raise needs_server(f"The field `{min(unknown)}`")
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise malformed(f"The request is not well formed: {describe_error(error)}.") from None


def needs_server(what: str) -> Refusal:
    return Refusal("UNIMPLEMENTED", "", f"{what} needs a server. The local client does not have it.")


def hex_digits(value: str, field: str, size: int, exact: bool = True) -> str:
    """Checks a field of `size` bytes in hex. It may be empty, which is how an optional field is left out."""
    value = value.lower()
    fits = len(value) in (0, 2 * size) if exact else len(value) in range(0, 2 * size + 1, 2)
    if not fits or value.strip("0123456789abcdef"):
        raise malformed(f"{field} must be {'' if exact else 'up to '}{size} bytes in hex.")
    return value
