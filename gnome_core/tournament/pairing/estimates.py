"""Estimates how large and how long a tournament will be if nobody withdraws."""

from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.games import find_game
from gnome_core.log.records import SeedSource
from gnome_core.match import Match
from gnome_core.tournament.formats import format_of
from gnome_core.tournament.plan import Plan
from gnome_core.values import Value


class Duration(Value):
    ms: int
    prompts: int | None
    """The estimate allows each match this many prompts. It is None if `ms` is a strict bound."""


def matches_by_round(plan: Plan) -> list[int]:
    return [tables * plan.games_per_pairing for tables in format_of(plan).tables_by_round(plan)]


def matches(plan: Plan) -> int:
    return sum(matches_by_round(plan))


def longest(plan: Plan) -> Duration:
    """Returns the duration if every seat joins at the last moment and uses all its time.

    The rules do not limit the number of prompts, so an increment or a grace has no strict bound. Each match
    is then allowed twice as many prompts as the longest of three sample matches.
    """
    clock, prompts = plan.clock, None
    match_ms = plan.sizes[0] * (plan.startup_ms + clock.bank_ms)
    if prompt_ms := clock.grace_ms + clock.increment_ms:
        prompts = 2 * max(_sample_prompts(plan, bot) for bot in ("passive", "random", "greedy"))
        match_ms += prompts * prompt_ms
    if any(each.kind.has_token for each in plan.entrants):
        match_ms += plan.join_timeout_ms
    batches = matches_by_round(plan) if format_of(plan).waits_for_results else [matches(plan)]
    return Duration(match_ms * sum(-(-count // plan.concurrency) for count in batches), prompts)


def _sample_prompts(plan: Plan, bot: str) -> int:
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
