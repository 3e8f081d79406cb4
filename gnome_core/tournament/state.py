"""A tournament's state: the fold of its events. It changes in place, as copies would cost too much."""

import hmac
from collections import Counter
from copy import copy
from fractions import Fraction
from typing import Self, assert_never

from msgspec.structs import replace

from gnome_core.tournament import events
from gnome_core.tournament.pairing.seating import rotated
from gnome_core.tournament.plan import Format, Plan, Table
from gnome_core.tournament.scoring import points, sprt
from gnome_core.values import Seat, Value


class Result(Value):
    """What counts of a match, after any amendment."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    any_winner: bool
    out: tuple[Seat, ...]
    """The seats that forfeited."""
    played: bool = True


class Fixture(Value):
    """One match, from when it is paired."""

    number: int
    round: int
    table: int
    entrants: Table
    deal: str
    """Matches with the same label get the same seed."""
    started: bool = False
    ending: events.MatchEnded | None = None
    result: Result | None = None
    amended: bool = False


class Round(Value):
    tables: tuple[Table, ...]
    byes: Table
    matches: tuple[int, ...]


class Ledger:
    def __init__(self, plan: Plan, seed: bytes) -> None:
        self.plan = plan
        self.seed = seed
        self.fixtures: dict[int, Fixture] = {}
        self.rounds: list[Round] = []
        self.waiting: dict[int, None] = {}
        """The matches yet to start, in order."""
        self.playing: dict[int, None] = {}
        self.withdrawn: frozenset[int] = frozenset()
        """The disqualified too."""
        self.disqualified: frozenset[int] = frozenset()
        self.rulings: list[events.Ruling] = []
        self.paused = False
        self.finished = False
        self.spent: list[int] = []
        """The started matches whose seed no match needs any more, in the order that it came to be so."""
        self._samples: Counter[Fraction] = Counter()
        self.trial = self._judged()
        self._deals: dict[str, list[int]] = {}
        self._unsettled: Counter[str] = Counter()

    def __repr__(self) -> str:
        return f"<Ledger of {self.plan.name}, round {len(self.rounds)}>"

    def snapshot(self) -> Self:
        """For reading while the original moves on."""
        other = copy(self)
        vars(other).update({name: copy(value) for name, value in vars(self).items() if name != "plan"})
        return other

    def secret(self, label: str) -> bytes:
        """Tells nothing of the tournament's seed, or of any other label's secret."""
        return hmac.digest(self.seed, f"gnome/1/tournament/{label}".encode(), "sha256")

    def out(self, fixture: Fixture) -> list[Seat]:
        """The seats that forfeited, or whose entrant was later disqualified."""
        forfeited = fixture.result.out if fixture.result else ()
        return [n for n, who in enumerate(fixture.entrants) if n in forfeited or who in self.disqualified]

    def places(self, fixture: Fixture) -> tuple[int, ...]:
        assert fixture.result
        return points.places(fixture.result.ranks, self.out(fixture))

    def apply(self, event: events.TournamentEvent) -> None:
        """No checks: those are the decider's."""
        match event:
            case events.RoundPaired():
                self._add_round(event)
            case events.MatchStarted(number, entrants):
                self.fixtures[number] = replace(self.fixtures[number], entrants=entrants, started=True)
                self.playing[number] = self.waiting.pop(number)
            case events.Walkover(number):
                table = (fixture := self.fixtures[number]).entrants
                out = tuple(seat for seat, entrant in enumerate(table) if entrant in self.withdrawn)
                del self.waiting[number]
                self._settle(fixture, Result((1,) * len(table), (0,) * len(table), False, out, played=False))
            case events.MatchEnded():
                self._end_match(event)
            case events.Finished():
                self.finished = True
            case _:
                self._rule(event)
        self._test()

    def _add_round(self, paired: events.RoundPaired) -> None:
        plan, first = self.plan, len(self.fixtures) + 1
        for index, table in enumerate(paired.tables):
            for game in range(plan.games_per_pairing):
                deal = f"{paired.round}/{index}/{game // len(table) if plan.paired_seeds else game}"
                deal = str(paired.round) if plan.format is Format.LEAGUE else deal
                self._add(Fixture(len(self.fixtures) + 1, paired.round, index, rotated(table, game), deal))
        self.rounds.append(Round(paired.tables, paired.byes, tuple(range(first, len(self.fixtures) + 1))))

    def _add(self, fixture: Fixture) -> None:
        self.fixtures[fixture.number] = fixture
        self.waiting[fixture.number] = None
        self._deals.setdefault(fixture.deal, []).append(fixture.number)
        self._unsettled[fixture.deal] += 1

    def _end_match(self, ending: events.MatchEnded) -> None:
        fixture, result = self.fixtures[ending.match], None
        del self.playing[ending.match]
        if outcome := ending.outcome:
            out = tuple(forfeit.seat for forfeit in ending.forfeits)
            result = Result(outcome.ranks, outcome.scores, bool(outcome.winners), out)
        else:
            number, round = len(self.fixtures) + 1, self.rounds[fixture.round - 1]
            deal = fixture.deal if self.plan.shares_seeds else f"again/{number}"
            self._add(replace(fixture, number=number, deal=deal, started=False))
            self.rounds[fixture.round - 1] = replace(round, matches=(*round.matches, number))
        self._settle(replace(fixture, ending=ending), result)

    def _settle(self, fixture: Fixture, result: Result | None) -> None:
        self.fixtures[fixture.number] = replace(fixture, result=result)
        self._unsettled[fixture.deal] -= 1
        if not self._unsettled[fixture.deal]:
            del self._unsettled[fixture.deal]
            self.spent += [each for each in self._deals.pop(fixture.deal) if self.fixtures[each].started]

    def _rule(self, ruling: events.Ruling) -> None:
        self.rulings.append(ruling)
        match ruling:
            case events.Paused() | events.Resumed():
                self.paused = isinstance(ruling, events.Paused)
            case events.Withdrawn(entrant):
                self.withdrawn |= {entrant}
            case events.Disqualified(entrant):
                self.withdrawn |= {entrant}
                self.disqualified |= {entrant}
            case events.Amended(number, ranks, scores):
                old = (fixture := self.fixtures[number]).result
                result = Result(ranks, scores, bool(old and old.any_winner), ())
                self.fixtures[number] = replace(fixture, result=result, amended=True)
                self._samples.clear()
                self.trial = self._judged()
            case _:
                assert_never(ruling)

    def _test(self) -> None:
        """Rounds are taken in the order paired, never as they end: quick wins must not count first."""
        while self.trial and not self.trial.decided:
            upcoming = self.rounds[self.trial.rounds : self.trial.rounds + 1]
            numbers = upcoming[0].matches if upcoming else ()
            if not numbers or any(each in self.waiting or each in self.playing for each in numbers):
                return
            duels = [
                points.beats(places[fixture.entrants.index(0)], place)
                for fixture in (self.fixtures[each] for each in numbers)
                if fixture.result and fixture.result.played and 0 in fixture.entrants
                for places in [self.places(fixture)]
                for entrant, place in zip(fixture.entrants, places, strict=True)
                if entrant
            ]
            if not duels:
                return
            self._samples[sum(duels, Fraction(0)) / len(duels)] += 1
            self.trial = self._judged()

    def _judged(self) -> sprt.Trial | None:
        plan = self.plan
        return sprt.judge(plan.sprt, plan.entrants[0].name, self._samples) if plan.sprt else None
