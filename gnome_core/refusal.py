"""The one error that the library raises for bad input."""

from collections.abc import Mapping
from enum import StrEnum, auto

from gnome_core.values import Question, Seat


class RefusalCode(StrEnum):
    """Each game lists its codes in a subclass. A code's value is its name."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name


class Code(RefusalCode):
    """The refusals that all games share."""

    MALFORMED = auto()
    BAD_OPTION = auto()
    BAD_LOG = auto()
    BAD_SIGNATURE = auto()
    BAD_TIME = auto()
    NO_SUCH_GAME = auto()
    NO_SUCH_SEAT = auto()
    SEAT_TAKEN = auto()
    WRONG_HEADER = auto()
    NOT_STARTED = auto()
    NOT_YOUR_TURN = auto()
    NOT_ALLOWED = auto()
    CONCEDED = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    TOO_LATE = auto()
    MATCH_OVER = auto()
    MATCH_NOT_OVER = auto()


class Refusal(ValueError):
    """Says why something was not done. When it is raised, nothing has changed.

    `code` is for programs and `message` for people. `rule` is a rulebook id such as "S22", or empty if no
    rule of the game is at stake. None of them tells the refused seat anything that it may not know.
    """

    def __init__(self, code: str, rule: str, message: str, details: Mapping[str, str] | None = None) -> None:
        super().__init__(code, rule, message, details)
        self.code = str(code)
        self.rule = rule
        self.message = message
        self.details = dict(details or {})

    def __str__(self) -> str:
        return f"{self.message} ({self.rule})" if self.rule else self.message

    def __repr__(self) -> str:
        return f"Refusal({self.code!r}, {self.rule!r}, {self.message!r})"


def malformed(message: str) -> Refusal:
    """Refuses input that cannot be understood, as opposed to a move that is understood and illegal."""
    return Refusal(Code.MALFORMED, "", message)


def bad_option(key: str, problem: str, rule: str = "") -> Refusal:
    """Refuses an option. `key` is its whole path, such as "units[2].name"."""
    return Refusal(Code.BAD_OPTION, rule, f"{key}: {problem}", {"field": key})


def check_turn(question: Question | None, seat: Seat) -> None:
    """Raises Refusal unless the question is for this seat."""
    if question is None:
        raise Refusal(Code.MATCH_OVER, "", "The match is over.")
    if question.seat != seat:
        raise Refusal(
            Code.NOT_YOUR_TURN,
            question.rule,
            f"The game is waiting for seat {question.seat}, not seat {seat}.",
            {"waiting_for": str(question.seat)},
        )
