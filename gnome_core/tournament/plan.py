"""All that is settled before a tournament starts. It is the heart of the log's header."""

from typing import Annotated, Any

from msgspec import Meta

from gnome_core.log.records import Clock
from gnome_core.refusal import malformed
from gnome_core.text.phrases import hint, quoted
from gnome_core.values import Value, Word

MAX_ENTRANTS = 4096
MAX_MATCHES = 100_000
MAX_GAMES = 1200

Lineup = tuple[int, ...]
"""Entrants by seat, each as its place in the plan's list."""

Ratio = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,9}(/[1-9][0-9]{0,8})?\Z")]
"""A fraction such as "2/3", since a log holds only whole numbers."""


class Format(Word):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"
    KNOCKOUT = "knockout"
    GAUNTLET = "gauntlet"
    LEAGUE = "league"


class Tiebreak(Word):
    BUCHHOLZ = "buchholz"
    SONNEBORN_BERGER = "sonneborn-berger"
    HEAD_TO_HEAD = "head-to-head"
    WINS = "wins"
    SCORE = "score"


class Kind(Word):
    BUILT_IN = "built-in"
    PROGRAM = "program"
    """Started afresh for each seat by the operator's own command line. The plan never holds its command."""
    REMOTE = "remote"


class Entrant(Value, omit_defaults=True):
    name: str
    kind: Kind
    bot: str = ""


class Setup(Value):
    """A size of table, and the game's complete options for it."""

    seats: int
    options: Any


class Sprt(Value):
    elo0: Ratio
    elo1: Ratio
    alpha: Ratio
    beta: Ratio


class Plan(Value):
    name: str
    game: str
    rules: int
    format: Format
    rounds: Annotated[int, Meta(ge=1, le=MAX_MATCHES)]
    setups: Annotated[tuple[Setup, ...], Meta(min_length=1)]
    """Largest first."""
    clock: Clock
    points_by_rank: tuple[Ratio, ...]
    """At the largest table."""
    tiebreaks: tuple[Tiebreak, ...]
    games_per_pairing: Annotated[int, Meta(ge=1, le=MAX_GAMES)]
    paired_seeds: bool
    concurrency: Annotated[int, Meta(ge=1)]
    join_timeout_ms: int
    sprt: Sprt | None
    entrants: Annotated[tuple[Entrant, ...], Meta(min_length=1, max_length=MAX_ENTRANTS)]

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(setup.seats for setup in self.setups)

    @property
    def shares_seeds(self) -> bool:
        return self.paired_seeds or self.format is Format.LEAGUE

    def options(self, seats: int) -> Any:
        return next(setup.options for setup in self.setups if setup.seats == seats)

    def names(self, table: Lineup) -> tuple[str, ...]:
        return tuple(self.entrants[entrant].name for entrant in table)

    def find(self, typed: str) -> int:
        """The entrant of that name, in any letter case."""
        for entrant, each in enumerate(self.entrants):
            if name_key(each.name) == name_key(typed):
                return entrant
        advice = hint(typed, [each.name for each in self.entrants])
        raise malformed(f"There is no entrant {quoted(typed)}. {advice}")


def name_key(name: str) -> str:
    """Equal for names that people would take for the same."""
    from unicodedata import normalize

    return " ".join(normalize("NFKC", name).casefold().split())
