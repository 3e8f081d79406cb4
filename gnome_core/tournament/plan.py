"""The plan is everything that is settled before a tournament starts. The log's header stores it."""

from collections.abc import Sequence
from typing import Annotated, Any
from unicodedata import normalize

from msgspec import Meta

from gnome_core.log.records import Clock, Hex32
from gnome_core.refusal import malformed
from gnome_core.text.phrases import hint, quoted
from gnome_core.values import Value, Word

MAX_ENTRANTS = 4096
MAX_MATCHES = 100_000
MAX_GAMES = 1200

Lineup = tuple[int, ...]
"""A lineup lists entrants by their index in the plan. At a table, they are in seat order."""

Pairing = tuple[Sequence[Lineup], Lineup]
"""A pairing is a round's tables, and the entrants who have a bye."""

Ratio = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,9}(/[1-9][0-9]{0,8})?\Z")]
"""A fraction is stored as text, such as "2/3", because the only numbers in a log are whole."""


class Tiebreak(Word):
    BUCHHOLZ = "buchholz"
    SONNEBORN_BERGER = "sonneborn-berger"
    HEAD_TO_HEAD = "head-to-head"
    WINS = "wins"
    SCORE = "score"


class Kind(Word):
    BUILT_IN = "built-in"
    PROGRAM = "program"
    """The operator's command line starts it anew for each seat. The plan never holds its command."""
    REMOTE = "remote"
    PERSON = "person"

    @property
    def has_token(self) -> bool:
        """Whether the entrant joins its own seats. The host plays the other kinds."""
        return self in (Kind.REMOTE, Kind.PERSON)


class Entrant(Value, omit_defaults=True):
    name: str
    kind: Kind
    bot: str = ""
    hash: str = ""
    """This is the SHA-256 of a program's command and files, in hex, if its runner gave one."""
    army: Any = None
    """The entrant brings this complete army to every match, in a game that has the option `armies`."""


class Setup(Value):
    """A size of table, and the game's complete options for it."""

    seats: int
    options: Any


class Sprt(Value):
    elo0: Ratio
    elo1: Ratio
    alpha: Ratio
    beta: Ratio


class Stage(Value):
    """An earlier tournament, as it stood at one entry of its log. Its leaders are this one's entrants."""

    tournament_id: str
    seq: Annotated[int, Meta(ge=1)]
    hash: Hex32


class Plan(Value, omit_defaults=True):
    name: str
    game: str
    rules: int
    format: str
    """This is a name in `formats.FORMATS`."""
    rounds: Annotated[int, Meta(ge=0, le=MAX_MATCHES)]
    """This is 0 in a ladder that goes on until it is closed."""
    setups: Annotated[tuple[Setup, ...], Meta(min_length=1)]
    """The largest table comes first."""
    clock: Clock
    points_by_rank: tuple[Ratio, ...]
    """These are the points at the largest table."""
    tiebreaks: tuple[Tiebreak, ...]
    games_per_pairing: Annotated[int, Meta(ge=1, le=MAX_GAMES)]
    paired_seeds: bool
    concurrency: Annotated[int, Meta(ge=1)]
    join_timeout_ms: int
    sprt: Sprt | None
    entrants: Annotated[tuple[Entrant, ...], Meta(min_length=1, max_length=MAX_ENTRANTS)]
    pairing: int = 1
    """This is a key of `formats.PAIRING_REVISIONS`. Revision 1 is not written in the header."""
    entrants_from: Stage | None = None
    startup_ms: Annotated[int, Meta(ge=0)] = 0
    """A program may take this long over its first answer before its clock runs."""

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(setup.seats for setup in self.setups)

    def options(self, seats: int) -> Any:
        return next(setup.options for setup in self.setups if setup.seats == seats)

    def names(self, table: Lineup) -> tuple[str, ...]:
        return tuple(self.entrants[entrant].name for entrant in table)

    def index(self, typed: str) -> int | None:
        """Returns the index of the entrant with that name, in any letter case."""
        key = name_key(typed)
        return next((n for n, each in enumerate(self.entrants) if name_key(each.name) == key), None)

    def find(self, typed: str) -> int:
        """Works like `index`, but raises Refusal if there is no such entrant."""
        if (entrant := self.index(typed)) is not None:
            return entrant
        advice = hint(typed, [each.name for each in self.entrants])
        raise malformed(f"There is no entrant {quoted(typed)}. {advice}")


def name_key(name: str) -> str:
    """Returns one key for names that differ only in letter case, spacing or Unicode form."""
    return " ".join(normalize("NFKC", name).casefold().split())
