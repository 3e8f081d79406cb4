"""The refusals that only a server gives, and how it logs its own faults without leaking secrets."""

import traceback
from enum import auto
from pathlib import Path
from typing import Self

import structlog

from gnome_core.refusal import Refusal, RefusalCode
from gnome_core.text.phrases import quoted

log = structlog.get_logger()


class HostCode(RefusalCode):
    NO_SUCH_MATCH = auto()
    NO_SUCH_TOURNAMENT = auto()
    HIDDEN = auto()
    HELD = auto()
    IN_TOURNAMENT = auto()
    BAD_API_KEY = auto()
    NO_TOKEN = auto()
    WRONG_TOKEN = auto()
    PROMPT_CLOSED = auto()
    REQUEST_REUSED = auto()
    TOO_LARGE = auto()
    TOO_MANY = auto()
    UNAVAILABLE = auto()
    HOST_FAULT = auto()


def no_such_match(match_id: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_MATCH, "", f"There is no match {quoted(match_id)}.")


def removed_match(match_id: str, how: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_MATCH, "", f"The match {quoted(match_id)} has been {how}.")


def no_such_tournament(tournament_id: str) -> Refusal:
    return Refusal(HostCode.NO_SUCH_TOURNAMENT, "", f"There is no tournament {quoted(tournament_id)}.")


def shutting_down() -> Refusal:
    return Refusal(HostCode.UNAVAILABLE, "", "The server is shutting down. Try again.")


def too_many(message: str) -> Refusal:
    return Refusal(HostCode.TOO_MANY, "", f"{message} Try again later.")


def internal_error(consequence: str = "") -> Refusal:
    return Refusal(HostCode.HOST_FAULT, "", f"The server had an internal error. {consequence}".strip())


class RemoteFault(Exception):
    """What may be told of an exception, in a form that can leave the process in which it was raised."""

    def __init__(self, kind: str, places: list[str]) -> None:
        super().__init__(kind, places)
        self.kind = kind
        self.places = places

    @classmethod
    def of(cls, error: BaseException) -> Self:
        """Keeps only the exception's type and stack, because its message can hold a card or a seed."""
        frames = traceback.extract_tb(error.__traceback__)
        places = [f"{'/'.join(Path(each.filename).parts[-2:])}:{each.lineno} {each.name}" for each in frames]
        return cls(type(error).__name__, places)


def log_fault(error: BaseException, **context: str) -> None:
    fault = error if isinstance(error, RemoteFault) else RemoteFault.of(error)
    log.error("fault", error=fault.kind, places=fault.places, **context)
