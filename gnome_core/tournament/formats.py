"""The tournament formats. All that differs between them is here, so a new format is one more class.

A stored tournament is verified by pairing it again, so what a released format pairs must never change. To
change it, subclass the format and put the subclass in a new entry of `PAIRING_REVISIONS`. The revision also
fixes how the standings are counted, since those are verified too.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, lcm
from types import MappingProxyType

from gnome_core.chance import SeededDice
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.text.phrases import quoted
from gnome_core.tournament.pairing import fixed, knockout, ladder, swiss
from gnome_core.tournament.pairing.seating import seated, table_sizes
from gnome_core.tournament.plan import MAX_MATCHES, Lineup, Pairing, Plan, Tiebreak
from gnome_core.tournament.scoring.skill import UNIT
from gnome_core.tournament.scoring.totals import Merit, Scoring, Totals, entrant_totals, finishing_orders
from gnome_core.tournament.state import Fixture, TournamentState

_MAX_UNITS_PER_POINT = 10_000
_MATCHES_TO_SETTLE = 1000


class Format(ABC):
    name: str
    tiebreaks: tuple[Tiebreak, ...] = (Tiebreak.WINS, Tiebreak.SCORE)
    """These apply when the file names none."""
    scoring = Scoring()
    ranked_by = "points"
    """This describes `merits` to a reader."""
    ranks_per_match = False
    """If this is true, `merits` is the points per match, which a reader is shown beside the points."""
    cooperative = False
    """In a cooperative format, each entrant plays all the seats of its own match, on the round's one seed."""
    waits_for_results = False
    """If this is true, a round is paired only when every earlier match has ended."""
    rated = False
    """If this is true, the state keeps each version's rating, and the operator may close the tournament."""
    takes_late_entries = False
    allows_sprt = False
    max_rounds = MAX_MATCHES

    @abstractmethod
    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        """Pairs a round from the entrants who are still in, or returns None if no round can be played."""

    @abstractmethod
    def tables_by_round(self, plan: Plan) -> list[int]:
        """Returns how many tables each round has if nobody withdraws."""

    def required_rounds(self, plan: Plan) -> int | None:
        """Returns the number of rounds if the field decides it, and None if the file may choose."""
        return None

    def default_rounds(self, plan: Plan) -> int:
        return 1

    def default_games(self, seats: int) -> int:
        return 1

    def min_entrants(self, seats: int) -> int:
        """Returns how many entrants are needed to play at tables of that size."""
        return seats

    def check_plan(self, plan: Plan) -> None:  # noqa: B027
        """Refuses a plan that the format cannot play. It must be quick, whatever the size of the field."""

    def check_amendment(self, state: TournamentState, fixture: Fixture) -> None:  # noqa: B027
        """Refuses to amend a result that can no longer change."""

    def awaits_entries(self, state: TournamentState) -> bool:
        """Returns whether the tournament stays open when no round can be paired."""
        return False

    def totals(self, state: TournamentState) -> list[Totals]:
        return entrant_totals(state, self.scoring)

    def merits(self, state: TournamentState, totals: Sequence[Totals]) -> list[Merit]:
        """Returns what each entrant is ranked by, before any tie-break."""
        return [(each.points,) for each in totals]


class RoundRobin(Format):
    name = "round-robin"
    tiebreaks = (Tiebreak.HEAD_TO_HEAD, Tiebreak.SONNEBORN_BERGER, *Format.tiebreaks)
    scoring = Scoring(bye_wins=False)

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        """A withdrawn entrant's tables are kept as walkovers, so that everyone's total stays comparable."""
        if len(field) < 2:
            return None
        tables = fixed.round_robin(len(state.plan.entrants), state.plan.sizes[0], round)
        byes = set(field).difference(*tables)
        return [table for table in tables if state.still_in(table)], tuple(sorted(byes))

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(fixed.round_robin(len(plan.entrants), plan.sizes[0], 1))] * plan.rounds

    def required_rounds(self, plan: Plan) -> int:
        return fixed.round_robin_rounds(len(plan.entrants), plan.sizes[0])

    def check_plan(self, plan: Plan) -> None:
        """A lower bound refuses a field that is far too large, whose schedule would be slow to work out."""
        if (fewest := comb(len(plan.entrants), 2) // comb(plan.sizes[0], 2)) > MAX_MATCHES:
            problem = (
                f"this round-robin would have {fewest:,} matches or more, and the limit is {MAX_MATCHES:,}"
            )
            raise bad_option("entrants", f"{problem}. Try a Swiss.")


class Swiss(Format):
    name = "swiss"
    tiebreaks = (Tiebreak.BUCHHOLZ, Tiebreak.SONNEBORN_BERGER, *Format.tiebreaks)
    waits_for_results = True
    takes_late_entries = True
    max_rounds = swiss.MAX_SWISS_ROUNDS

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        if len(field) < state.plan.sizes[-1]:
            return None
        totals, played, balance = entrant_totals(state, self.scoring), state.played_tables(), Counter[int]()
        for first, second, *_ in played:
            balance[first] += 1
            balance[second] -= 1
        unit = min(lcm(*(each.points.denominator for each in totals)), _MAX_UNITS_PER_POINT)
        # A late entrant has already sat rounds out, so it is not the first to be given a bye.
        sat_out = {n: totals[n].byes + state.versions[n][0].after_round for n in field}
        histories = {
            n: swiss.History(int(totals[n].points * unit), sat_out[n], balance[n], totals[n].met)
            for n in field
        }
        tables, byes = swiss.pair(histories, state.plan.sizes, SeededDice(state.secret("lots"), str(round)))
        return seated(tables, played), byes

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(table_sizes(len(plan.entrants), plan.sizes))] * plan.rounds

    def default_rounds(self, plan: Plan) -> int:
        return (len(plan.entrants) - 1).bit_length()


class Knockout(Format):
    name = "knockout"
    ranked_by = "the round reached and the place at that table"
    waits_for_results = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        survivors = self.survivors(state) if state.rounds else field
        byes_had = Counter(entrant for each in state.rounds for entrant in each.byes)
        tables, byes = knockout.pair(survivors, byes_had, state.plan.sizes)
        return (seated(tables, state.played_tables()), byes) if tables else None

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(stage) for stage in knockout.stages(len(plan.entrants), plan.sizes)]

    def required_rounds(self, plan: Plan) -> int:
        return len(self.tables_by_round(plan))

    def check_amendment(self, state: TournamentState, fixture: Fixture) -> None:
        if fixture.round < len(state.rounds):
            message = (
                f"The next round was drawn from match {fixture.number:,}. Disqualify an entrant instead."
            )
            raise Refusal(Code.NOT_ALLOWED, "", message)

    def merits(self, state: TournamentState, totals: Sequence[Totals]) -> list[Merit]:
        merits: list[Merit] = [(0, 0)] * len(totals)
        for number, round in enumerate(state.rounds, 1):
            for order in finishing_orders(state, round, self.scoring):
                for place, entrant in enumerate(order):
                    merits[entrant] = (number, -place)
            for entrant in round.byes:
                merits[entrant] = (number, 0)
        return merits

    def survivors(self, state: TournamentState) -> Lineup:
        """Returns who advances from the latest round. A withdrawn entrant's place goes to the next best."""
        round = state.rounds[len(state.rounds) - 1]
        counts = knockout.advancing(list(map(len, round.tables)), len(round.byes), state.plan.sizes)
        orders = zip(finishing_orders(state, round, self.scoring), counts, strict=True)
        winners = [entrant for order, count in orders for entrant in state.still_in(order)[:count]]
        return (*winners, *state.still_in(round.byes))


class Gauntlet(Format):
    """Entrant 0 is the challenger. It plays the most matches, so the ranking is by points per match."""

    name = "gauntlet"
    ranked_by = "points per match"
    ranks_per_match = True
    allows_sprt = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        if 0 not in field:
            return None
        # In a field that has shrunk, a remote bot must still never hold two hands.
        remote = {each for each in field if state.plan.entrants[each].kind.has_token}
        tables = [
            table
            for table in fixed.gauntlet(field, state.plan.sizes[0], round)
            if not any(each in remote and table.count(each) > 1 for each in table)
        ]
        return (tables, ()) if tables else None

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(plan.entrants) - 1] * plan.rounds

    def default_rounds(self, plan: Plan) -> int:
        return 1000 if plan.sprt else 1

    def default_games(self, seats: int) -> int:
        return seats

    def min_entrants(self, seats: int) -> int:
        return 2

    def check_plan(self, plan: Plan) -> None:
        if len(plan.entrants) >= plan.sizes[0]:
            return
        for index, entrant in enumerate(plan.entrants[1:], 1):
            if entrant.kind.has_token:
                problem = (
                    f"{quoted(entrant.name)} would hold several seats at a table, and see all their hands."
                )
                raise bad_option(f"entrants[{index}].{entrant.kind}", problem)

    def merits(self, state: TournamentState, totals: Sequence[Totals]) -> list[Merit]:
        return [(each.points / (each.matches or 1),) for each in totals]


class League(Format):
    name = "league"
    tiebreaks = (Tiebreak.WINS,)
    scoring = Scoring(by_score=True)
    cooperative = True
    takes_late_entries = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        seats = state.plan.sizes[0]
        return ([(entrant,) * seats for entrant in field], ()) if field else None

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(plan.entrants)] * plan.rounds

    def default_rounds(self, plan: Plan) -> int:
        return 20


class Ladder(Format):
    """An entrant's figures are its latest version's, and its points are that version's cautious rating."""

    name = "ladder"
    tiebreaks = ()
    ranked_by = "the rating less three times its uncertainty, which is shown as points"
    rated = True
    takes_late_entries = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        """Without `rounds`, it rests while every rating is settled, so that it can last for weeks."""
        plan, people = state.plan, state.people(field)
        away = people & state.busy() if people else people
        records = {each: state.records[each][-1] for each in field if each not in away}
        unsettled = [n for n, each in records.items() if plan.rounds or each.played < _MATCHES_TO_SETTLE]
        size = next((size for size in plan.sizes if size <= len(records)), None)
        if not (size and unsettled and self.awaits_entries(state)):
            return None
        skills = {entrant: each.skill for entrant, each in records.items()}
        tables = ladder.pair(skills, unsettled, people, size, SeededDice(state.secret("lots"), str(round)))
        return tables[: (MAX_MATCHES - len(state.fixtures)) // plan.games_per_pairing], ()

    def tables_by_round(self, plan: Plan) -> list[int]:
        size = next((size for size in plan.sizes if size <= len(plan.entrants)), plan.sizes[-1])
        return [-(-len(plan.entrants) // size)] * plan.rounds

    def default_rounds(self, plan: Plan) -> int:
        return 0

    def min_entrants(self, seats: int) -> int:
        return 1

    def check_plan(self, plan: Plan) -> None:
        if plan.tiebreaks:
            raise bad_option("tiebreaks", "a ladder is ranked by its ratings alone.")

    def awaits_entries(self, state: TournamentState) -> bool:
        return not state.fully_paired and len(state.fixtures) + state.plan.games_per_pairing <= MAX_MATCHES

    def totals(self, state: TournamentState) -> list[Totals]:
        return [
            Totals(
                points=Fraction(each.skill.cautious, UNIT),
                played=each.played,
                wins=Fraction(each.wins),
                forfeits=each.forfeits,
                score=Fraction(each.score),
                squares=Fraction(each.squares),
            )
            for *_, each in state.records
        ]


_REVISION_1 = {each.name: each for each in (RoundRobin(), Swiss(), Knockout(), Gauntlet(), League())}

FORMATS: Mapping[str, Format] = MappingProxyType(_REVISION_1 | {Ladder.name: Ladder()})
"""New tournaments use these formats, which are the newest pairing revision's."""

PAIRING_REVISIONS: Mapping[int, Mapping[str, Format]] = MappingProxyType(
    {1: MappingProxyType(_REVISION_1), 2: FORMATS}
)
"""Revision 2 pairs as revision 1 does. It adds the ladder, and corrects three figures in the standings."""


def format_of(plan: Plan) -> Format:
    """Returns the plan's format as it was in the plan's own pairing revision."""
    return PAIRING_REVISIONS[plan.pairing][plan.format]


def shares_seeds(plan: Plan) -> bool:
    return plan.paired_seeds or format_of(plan).cooperative
