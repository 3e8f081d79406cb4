"""Maps each refusal to the gRPC status that it is sent with."""

from urllib.parse import quote

from google.protobuf.any_pb2 import Any
from google.rpc import code_pb2, error_details_pb2, status_pb2

from gnome_core.refusal import Code, Refusal
from gnome_server.errors import HostCode, internal_error, log_fault
from gnome_server.store.interface import StoreUnavailable

DOMAIN = "gnome-rules"
TRAILERS = ("gnome-code", "gnome-rule")

# A status travels in a header, which clients limit to 8 KiB, and the header holds its message twice.
_MAX_MESSAGE_LENGTH = 500
_MAX_DETAIL_LENGTH = 128
"""This fits a signature in hex."""

_STATUSES: dict[str, int] = {
    Code.MALFORMED: code_pb2.INVALID_ARGUMENT,
    Code.BAD_OPTION: code_pb2.INVALID_ARGUMENT,
    Code.BAD_LOG: code_pb2.INVALID_ARGUMENT,
    Code.BAD_SIGNATURE: code_pb2.INVALID_ARGUMENT,
    Code.NO_SUCH_GAME: code_pb2.INVALID_ARGUMENT,
    Code.NO_SUCH_SEAT: code_pb2.INVALID_ARGUMENT,
    Code.TOO_LATE: code_pb2.ABORTED,
    HostCode.PROMPT_CLOSED: code_pb2.ABORTED,
    HostCode.NO_SUCH_MATCH: code_pb2.NOT_FOUND,
    HostCode.BAD_API_KEY: code_pb2.UNAUTHENTICATED,
    HostCode.NO_SUCH_TOURNAMENT: code_pb2.NOT_FOUND,
    HostCode.NO_TOKEN: code_pb2.UNAUTHENTICATED,
    HostCode.WRONG_TOKEN: code_pb2.PERMISSION_DENIED,
    HostCode.REQUEST_REUSED: code_pb2.ALREADY_EXISTS,
    HostCode.TOO_LARGE: code_pb2.RESOURCE_EXHAUSTED,
    HostCode.TOO_MANY: code_pb2.RESOURCE_EXHAUSTED,
    HostCode.UNAVAILABLE: code_pb2.UNAVAILABLE,
    HostCode.HOST_FAULT: code_pb2.INTERNAL,
}


def as_refusal(error: Exception, **context: str) -> Refusal:
    """Returns what to tell the caller about a failure. An unexpected error is logged and not passed on."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, StoreUnavailable):
        message = "The server's database is unavailable. Send the same request again."
        return Refusal(HostCode.UNAVAILABLE, "", message)
    log_fault(error, **context)
    return internal_error()


def code_of(refusal: Refusal) -> int:
    """A refusal that is not listed means that the rules forbid the request, which is FAILED_PRECONDITION."""
    return _STATUSES.get(refusal.code, code_pb2.FAILED_PRECONDITION)


def status_of(refusal: Refusal) -> status_pb2.Status:
    metadata = {key: str(value)[:_MAX_DETAIL_LENGTH] for key, value in refusal.details.items()}
    info = Any()
    info.Pack(
        error_details_pb2.ErrorInfo(
            reason=refusal.code, domain=DOMAIN, metadata=metadata | {"rule": refusal.rule}
        )
    )
    return status_pb2.Status(
        code=code_of(refusal), message=str(refusal)[:_MAX_MESSAGE_LENGTH], details=[info]
    )


def trailers_of(refusal: Refusal) -> list[tuple[str, str]]:
    """Repeats the code and any rule as plain text, for clients that cannot decode a status's details.

    They are percent-encoded, since a plug-in game's may have characters that a header cannot hold.
    """
    pairs = zip(TRAILERS, (refusal.code, refusal.rule), strict=True)
    return [(name, quote(value[:_MAX_DETAIL_LENGTH])) for name, value in pairs if value]
