"""The tournament formats. All that differs between them is here, so a new format is one more class.

A stored tournament is verified by pairing it again, so what a released format pairs must never change. To
change it, subclass the format and put the subclass in a new entry of `PAIRING_REVISIONS`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb, lcm
from types import MappingProxyType

from gnome_core.chance import SeededDice
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.text.phrases import quoted
from gnome_core.tournament.pairing import fixed, knockout, swiss
from gnome_core.tournament.pairing.seating import seated, table_sizes
from gnome_core.tournament.plan import MAX_MATCHES, Kind, Lineup, Pairing, Plan, Tiebreak
from gnome_core.tournament.scoring.totals import Merit, Scoring, Totals, entrant_totals, finishing_orders
from gnome_core.tournament.state import Fixture, TournamentState

_MAX_UNITS_PER_POINT = 10_000


class Format(ABC):
    name: str
    tiebreaks: tuple[Tiebreak, ...] = (Tiebreak.WINS, Tiebreak.SCORE)
    """These apply when the file names none."""
    scoring = Scoring()
    ranked_by = "points"
    """This describes `merits` to a reader."""
    cooperative = False
    """In a cooperative format, each entrant plays all the seats of its own match, on the round's one seed."""
    waits_for_results = False
    """If this is true, a round is paired only when every earlier match has ended."""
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
    max_rounds = swiss.MAX_SWISS_ROUNDS

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        if len(field) < state.plan.sizes[-1]:
            return None
        totals, played, balance = entrant_totals(state, self.scoring), state.played_tables(), Counter[int]()
        for first, second, *_ in played:
            balance[first] += 1
            balance[second] -= 1
        unit = min(lcm(*(each.points.denominator for each in totals)), _MAX_UNITS_PER_POINT)
        histories = {
            n: swiss.History(int(totals[n].points * unit), totals[n].byes, balance[n], totals[n].met)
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
        survivors = self._survivors(state) if state.rounds else field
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

    def _survivors(self, state: TournamentState) -> Lineup:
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
    allows_sprt = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        if 0 not in field:
            return None
        # In a field that has shrunk, a remote bot must still never hold two hands.
        remote = {each for each in field if state.plan.entrants[each].kind is Kind.REMOTE}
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
            if entrant.kind is Kind.REMOTE:
                problem = (
                    f"{quoted(entrant.name)} would hold several seats at a table, and see all their hands."
                )
                raise bad_option(f"entrants[{index}].remote", problem)

    def merits(self, state: TournamentState, totals: Sequence[Totals]) -> list[Merit]:
        return [(each.points / (each.matches or 1),) for each in totals]


class League(Format):
    name = "league"
    tiebreaks = (Tiebreak.WINS,)
    scoring = Scoring(by_score=True)
    cooperative = True

    def pair(self, state: TournamentState, field: Lineup, round: int) -> Pairing | None:
        seats = state.plan.sizes[0]
        return ([(entrant,) * seats for entrant in field], ()) if field else None

    def tables_by_round(self, plan: Plan) -> list[int]:
        return [len(plan.entrants)] * plan.rounds

    def default_rounds(self, plan: Plan) -> int:
        return 20


FORMATS: Mapping[str, Format] = MappingProxyType(
    {each.name: each for each in (RoundRobin(), Swiss(), Knockout(), Gauntlet(), League())}
)
"""New tournaments use these formats, which are the newest pairing revision's."""

PAIRING_REVISIONS: Mapping[int, Mapping[str, Format]] = MappingProxyType({1: FORMATS})


def format_of(plan: Plan) -> Format:
    """Returns the plan's format as it was in the plan's own pairing revision."""
    return PAIRING_REVISIONS[plan.pairing][plan.format]


def shares_seeds(plan: Plan) -> bool:
    return plan.paired_seeds or format_of(plan).cooperative
