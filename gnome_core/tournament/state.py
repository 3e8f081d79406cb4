"""A tournament's state, which is an immutable value. `evolve` makes each state from the one before it."""

import hmac
from collections.abc import Iterable
from fractions import Fraction

from gnome_core.tournament import events
from gnome_core.tournament.plan import Entrant, Kind, Lineup, Plan
from gnome_core.tournament.scoring import points
from gnome_core.tournament.scoring.skill import Skill
from gnome_core.tournament.scoring.sprt import SprtStatus, judge
from gnome_core.tournament.vector import Vector
from gnome_core.values import Seat, Value


class Result(Value):
    """What a match counts for in the standings, after any amendment."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    any_winner: bool
    forfeited: tuple[Seat, ...]
    played: bool = True
    """This is false for a walkover."""


class Fixture(Value):
    """One match of the tournament. It exists from the moment that its round is paired."""

    number: int
    round: int
    entrants: Lineup
    seed_label: str
    """Matches with the same label get the same seed."""
    seed_group: int | None
    """This is an index into `TournamentState.seed_groups`, or None if the plan shares no seeds."""
    started: bool = False
    ending: events.MatchEnded | None = None
    result: Result | None = None
    amended: bool = False
    versions: tuple[int, ...] = ()
    """These are as in `MatchStarted`."""

    @property
    def seat_versions(self) -> tuple[int, ...]:
        return self.versions or (1,) * len(self.entrants)

    @property
    def played(self) -> bool:
        """Whether the match was played to a result, which no ruling has set aside."""
        return self.result is not None and self.result.played


class Round(Value):
    tables: tuple[Lineup, ...]
    byes: Lineup
    matches: tuple[int, ...]


class SeedGroup(Value):
    """The matches that share one seed, which stays secret until none of them is pending."""

    matches: tuple[int, ...]
    pending: int


class LoggedRuling(Value):
    """An operator's decision. An abort is one too, and reaches this log as an ending without an outcome."""

    seq: int
    event: events.Ruling | events.MatchEnded
    replaced: Result | None = None
    """This is the result that an amendment replaced."""


class Version(Value):
    entrant: Entrant
    seq: int = 0
    """It came in at this entry of the log, which is 0 for the header."""
    after_round: int = 0
    """This many rounds had been paired by then."""


class Sample(Value):
    """A version's skill once the whole ladder had rated that many matches."""

    matches: int
    skill: Skill


class Record(Value):
    """The running sums of one version in a ladder."""

    skill: Skill = Skill()
    played: int = 0
    wins: int = 0
    forfeits: int = 0
    score: int = 0
    squares: int = 0
    """This is the sum of each score's square."""
    latest: int = 0
    """The whole ladder had rated this many matches after this version's latest."""
    history: tuple[Sample, ...] = ()


class TournamentState(Value):
    plan: Plan
    """Unlike the header's plan, this has the late entrants, and each entrant's latest version."""
    seed: bytes
    """In a sealed tournament, the beacon is mixed into this before anything is drawn from it."""
    awaits_beacon: bool = False
    beacon: str | None = None
    seq: int = 0
    """This is the number of entries in the log."""
    versions: Vector[tuple[Version, ...]] = Vector()
    """Each entrant's versions are listed oldest first."""
    records: Vector[tuple[Record, ...]] = Vector()
    """There is one for each of `versions`. Only a ladder fills them in."""
    rated: Vector[int] = Vector()
    """A ladder rated these matches, in this order."""
    matches_played: int = 0
    fixtures: Vector[Fixture] = Vector()
    """They are in order of number. Use `fixture` to look one up, because numbers start at 1."""
    rounds: Vector[Round] = Vector()
    next_match: int = 1
    """Matches start in order of number, so this one and all later ones are waiting."""
    playing: tuple[int, ...] = ()
    """The numbers of the matches in progress are in ascending order."""
    withdrawn: frozenset[int] = frozenset()
    """This includes the disqualified entrants."""
    disqualified: frozenset[int] = frozenset()
    rulings: Vector[LoggedRuling] = Vector()
    paused: bool = False
    closed: bool = False
    finished: bool = False
    seed_groups: Vector[SeedGroup] = Vector()
    revealable: Vector[int] = Vector()
    """A match is appended once its shared seed may be revealed, because no pending match uses that seed."""
    sprt_samples: tuple[tuple[Fraction, int], ...] = ()
    """Each share that the challenger has won in a round is paired with the number of such rounds."""
    sprt_rounds: int = 0
    """This many rounds have been sampled."""
    sprt_decided: bool = False

    def __repr__(self) -> str:
        return f"<TournamentState of {self.plan.name}, round {len(self.rounds)}>"

    @property
    def waiting(self) -> range:
        """The numbers of the matches that are paired and have not started."""
        return range(self.next_match, self.fixtures.size + 1)

    @property
    def fully_paired(self) -> bool:
        return self.closed or self.sprt_decided or 0 < self.plan.rounds <= len(self.rounds)

    @property
    def sprt(self) -> SprtStatus | None:
        """This is worked out from the samples when it is asked for, so that the state holds no floats."""
        plan = self.plan
        return judge(plan.sprt, plan.entrants[0].name, dict(self.sprt_samples)) if plan.sprt else None

    def fixture(self, number: int) -> Fixture:
        """Raises IndexError if no match has that number."""
        return self.fixtures[number - 1]

    def players(self, fixture: Fixture) -> list[Entrant]:
        """Returns the version of the entrant in each seat of a match that has started."""
        seats = zip(fixture.entrants, fixture.seat_versions, strict=True)
        return [self.versions[entrant][version - 1].entrant for entrant, version in seats]

    def people(self, entrants: Iterable[int]) -> set[int]:
        return {each for each in entrants if self.plan.entrants[each].kind is Kind.PERSON}

    def busy(self) -> set[int]:
        """Returns the entrants who are playing a match."""
        return {entrant for number in self.playing for entrant in self.fixture(number).entrants}

    def still_in(self, entrants: Iterable[int]) -> Lineup:
        return tuple([entrant for entrant in entrants if entrant not in self.withdrawn])

    def played_tables(self) -> list[Lineup]:
        return [fixture.entrants for fixture in self.fixtures if fixture.played]

    def secret(self, label: str) -> bytes:
        """Derives a secret that reveals neither the tournament's seed nor another label's secret."""
        return hmac.digest(self.seed, f"gnome/1/tournament/{label}".encode(), "sha256")

    def penalised(self, fixture: Fixture) -> list[Seat]:
        """Returns the seats that forfeited, or whose entrant was later disqualified."""
        forfeited = fixture.result.forfeited if fixture.result else ()
        return [n for n, who in enumerate(fixture.entrants) if n in forfeited or who in self.disqualified]

    def places(self, fixture: Fixture) -> tuple[int, ...]:
        """Returns each seat's place in a match that has a result, with the penalised seats last."""
        assert fixture.result
        return points.places(fixture.result.ranks, self.penalised(fixture))
