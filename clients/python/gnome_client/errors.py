"""The client's one exception, the ways in which a failure arrives, and which failures are harmless."""

from collections.abc import Mapping
from typing import Any

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from gnome_api.v1.match_pb2 import Refusal
from gnome_api.v1.match_service_pb2 import ValidateCommandResponse

_STATUSES = {status.value[0]: status for status in grpc.StatusCode}
_TRANSIENT = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class CallFailed(Exception):
    """The server refused a call, or could not be reached in time.

    `code` is the refusal's code, such as "NOT_YOUR_TURN". It is empty if the server never answered.
    """

    def __init__(
        self, status: grpc.StatusCode, message: str, code: str = "", details: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message, code, details)
        self.status = status
        self.message = message
        self.code = code
        self.details = dict(details or {})
        self.rule = self.details.pop("rule", "")

    def __str__(self) -> str:
        return f"{self.status.name}: {self.message}"

    @property
    def may_pass(self) -> bool:
        """True if the failure is transient, so that the same request is worth retrying."""
        # gRPC itself reports INTERNAL, with no refusal code, when a connection breaks during a write.
        connection_broke = self.status is grpc.StatusCode.INTERNAL and not self.code
        return connection_broke or self.status in _TRANSIENT or self.code == "TOO_MANY"


def is_superseded(failure: CallFailed) -> bool:
    """True if a move was refused only because something else happened first, such as a time-out or a pause.

    The player did nothing wrong, and the match's stream says what comes next.
    """
    return failure.status is grpc.StatusCode.ABORTED or failure.code in ("PAUSED", "MATCH_OVER", "CONCEDED")


def from_rpc(error: Any) -> CallFailed:
    """Converts the error of a blocking or an asyncio gRPC call."""
    info = ErrorInfo()
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in Status.FromString(value).details:
                detail.Unpack(info)
    return CallFailed(error.code(), error.details() or "", info.reason, dict(info.metadata))


def from_refusal(refusal: Refusal, status_code: int) -> CallFailed:
    """Converts a refusal that arrived on a PlayMany stream."""
    message = f"{refusal.message} ({refusal.rule})" if refusal.rule else refusal.message
    return CallFailed(
        _STATUSES[status_code], message, refusal.code, {**refusal.details, "rule": refusal.rule}
    )


def ended_early() -> CallFailed:
    """Stands for a stream that ended with OK before its match did."""
    return CallFailed(grpc.StatusCode.UNAVAILABLE, "The stream ended early.")


def from_validation(response: ValidateCommandResponse) -> CallFailed:
    """Converts ValidateCommand's refusal into the failure that SubmitCommand would have given."""
    refusal = response.refusal
    # ValidateCommand takes no prompt id, so it reports a closed prompt with one of these codes.
    prompt_closed = refusal.code in ("NOT_YOUR_TURN", "MATCH_OVER")
    status = grpc.StatusCode.ABORTED if prompt_closed else grpc.StatusCode.FAILED_PRECONDITION
    return CallFailed(status, refusal.message, refusal.code, {**refusal.details, "rule": refusal.rule})
