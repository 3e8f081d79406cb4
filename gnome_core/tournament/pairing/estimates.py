"""How large and how long a tournament will be, if nobody leaves it."""

from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.games import find_game
from gnome_core.log.records import SeedSource
from gnome_core.match import Match
from gnome_core.tournament.pairing import fixed, knockout
from gnome_core.tournament.pairing.seating import table_sizes
from gnome_core.tournament.plan import Format, Kind, Plan
from gnome_core.values import Value


class Duration(Value):
    ms: int
    prompts: int | None
    """None if no match can outlast its share of `ms`. Otherwise, how many prompts a match was allowed."""


def fixed_rounds(plan: Plan) -> int | None:
    """The number of rounds, in a format where the field decides it."""
    if plan.format is Format.KNOCKOUT:
        return len(knockout.stages(len(plan.entrants), plan.sizes))
    if plan.format is Format.ROUND_ROBIN:
        return fixed.round_robin_rounds(len(plan.entrants), plan.sizes[0])
    return None


def matches_by_round(plan: Plan) -> list[int]:
    field = len(plan.entrants)
    if plan.format is Format.KNOCKOUT:
        tables = [len(stage) for stage in knockout.stages(field, plan.sizes)]
    elif plan.format is Format.SWISS:
        tables = [len(table_sizes(field, plan.sizes))] * plan.rounds
    else:
        tables = [len(fixed.tables(plan, 1))] * plan.rounds
    return [count * plan.games_per_pairing for count in tables]


def matches(plan: Plan) -> int:
    return sum(matches_by_round(plan))


def longest(plan: Plan) -> Duration:
    """With every seat joining at the last moment and using all its time.

    Time that is given for each prompt has no bound that the rules state, so that part is an allowance: twice
    the prompts of the longest of a few trial matches.
    """
    clock, each_prompt = plan.clock, plan.clock.grace_ms + plan.clock.increment_ms
    prompts = 2 * max(_trial(plan, bot) for bot in ("passive", "random", "greedy")) if each_prompt else None
    joining = plan.join_timeout_ms * any(each.kind is Kind.REMOTE for each in plan.entrants)
    one = joining + plan.sizes[0] * clock.bank_ms + (prompts or 0) * each_prompt
    batches = [matches(plan)] if fixed.is_fixed(plan) else matches_by_round(plan)
    return Duration(one * sum(-(-count // plan.concurrency) for count in batches), prompts)


def _trial(plan: Plan, bot: str) -> int:
    seats, seed = plan.sizes[0], bytes(32)
    header = write_header(
        find_game(plan.game, plan.rules), seats, plan.options(seats), seed, SeedSource.CREATOR
    )
    match = Match(first_position(read_terms(header, seed, find_game)), None)
    for seat in range(seats):
        match = match.join(seat)
    while match.prompt:
        match = match.submit(match.prompt.seat, match.suggest(bot))
    return match.seq - seats
