"""The refusals that only a server has, and what it logs of its own faults."""

import traceback
from enum import auto
from pathlib import Path

import structlog

from gnome_core.refusal import Refusal, RefusalCode

log = structlog.get_logger()


class HostCode(RefusalCode):
    NO_SUCH_MATCH = auto()
    NO_SUCH_TOURNAMENT = auto()
    HIDDEN = auto()
    BAD_API_KEY = auto()
    NO_TOKEN = auto()
    WRONG_TOKEN = auto()
    PROMPT_CLOSED = auto()
    REQUEST_REUSED = auto()
    TOO_LARGE = auto()
    TOO_MANY = auto()
    UNAVAILABLE = auto()
    HOST_FAULT = auto()


def shutting_down() -> Refusal:
    return Refusal(HostCode.UNAVAILABLE, "", "The server is shutting down. Try again.")


def too_many(message: str) -> Refusal:
    return Refusal(HostCode.TOO_MANY, "", f"{message} Try again later.")


def log_fault(error: BaseException, **context: str) -> None:
    """An exception's message and variables can hold a card or a seed, so only places are logged."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} {frame.name}" for frame in frames]
    log.error("fault", error=type(error).__name__, places=places, **context)
