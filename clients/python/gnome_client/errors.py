"""How a call fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import grpc
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from gnome_api.v1.match_service_pb2 import PlayResponse

_STATUSES = {status.value[0]: status for status in grpc.StatusCode}
_PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)


class CallFailed(Exception):
    """The server refused, or could not be reached in time.

    `code` is the refusal's, such as "NOT_YOUR_TURN", and empty if the server never answered.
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
        """Whether the same request is worth sending again."""
        return self.status in _PASSING


@contextmanager
def unless_overtaken() -> Iterator[None]:
    """Lets play go on after a move that merely came too late, or during a pause."""
    try:
        yield
    except CallFailed as failure:
        if failure.status is not grpc.StatusCode.ABORTED and failure.code != "PAUSED":
            raise


def from_rpc(error: Any) -> CallFailed:
    """Takes the error of a sync or an asyncio call."""
    info = ErrorInfo()
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in Status.FromString(value).details:
                detail.Unpack(info)
    return CallFailed(error.code(), error.details() or "", info.reason, dict(info.metadata))


def from_play(response: PlayResponse) -> CallFailed:
    refusal = response.refusal
    message = f"{refusal.message} ({refusal.rule})" if refusal.rule else refusal.message
    return CallFailed(
        _STATUSES[response.status_code], message, refusal.code, {**refusal.details, "rule": refusal.rule}
    )
