"""The tournament's reducer. A state is the fold of `evolve` over the log, starting from `initial`."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from itertools import product
from typing import assert_never

from msgspec.structs import replace

from gnome_core.games import find_game
from gnome_core.tournament import events
from gnome_core.tournament.armies import with_typed_army
from gnome_core.tournament.formats import format_of, shares_seeds
from gnome_core.tournament.pairing.seating import rotated
from gnome_core.tournament.plan import Entrant, Plan
from gnome_core.tournament.scoring import ladder, points
from gnome_core.tournament.state import (
    Fixture,
    LoggedRuling,
    Record,
    Result,
    Round,
    SeedGroup,
    TournamentState,
    Version,
)
from gnome_core.values import put


def initial(plan: Plan, seed: bytes, sealed: bool = False) -> TournamentState:
    state = TournamentState(plan, seed, awaits_beacon=sealed)
    return _with_samples(_with_first_versions(state, plan.entrants), Counter())


def evolve(state: TournamentState, event: events.TournamentEvent) -> TournamentState:
    """Returns the state after the event. Whether the event is allowed is for the decider to check.

    Raises LookupError if the event starts a match out of turn, or ends one that is not being played.
    """
    state = replace(state, seq=state.seq + 1)
    match event:
        case events.MatchStarted():
            return _start_match(state, event)
        case events.MatchEnded():
            return _end_match(state, event)
        case events.RoundPaired():
            return _add_round(state, event)
        case events.Walkover():
            return _walk_over(state, event.match)
        case events.Finished():
            return replace(state, finished=True)
        case events.BeaconMixed(beacon):
            return replace(state, seed=state.secret(f"beacon/{beacon}"), awaits_beacon=False, beacon=beacon)
        case _:
            return _apply_ruling(_list_ruling(state, event), event)


def _list_ruling(state: TournamentState, event: events.Ruling | events.MatchEnded) -> TournamentState:
    replaced = state.fixture(event.match).result if isinstance(event, events.Amended) else None
    return replace(state, rulings=state.rulings.extend([LoggedRuling(state.seq, event, replaced)]))


def _add_round(state: TournamentState, paired: events.RoundPaired) -> TournamentState:
    plan, first = state.plan, len(state.fixtures) + 1
    fixtures: list[Fixture] = []
    groups: dict[str, list[int]] = {}
    one_seed, shared, group = format_of(plan).cooperative, shares_seeds(plan), None
    games = list(product(enumerate(paired.tables), range(plan.games_per_pairing)))
    if any(map(state.people, paired.tables)):
        # A person's second match waits for their first, and must not hold up the other tables meanwhile.
        games.sort(key=lambda each: each[1])
    for number, ((index, table), game) in enumerate(games, first):
        label = f"{paired.round}/{index}/{game // len(table) if plan.paired_seeds else game}"
        if one_seed:
            label = str(paired.round)
        if shared:  # Matches with one label are consecutive, so theirs is the latest group.
            groups.setdefault(label, []).append(number)
            group = len(state.seed_groups) + len(groups) - 1
        fixtures.append(Fixture(number, paired.round, rotated(table, game), label, group))
    round = Round(paired.tables, paired.byes, tuple(range(first, first + len(fixtures))))
    return replace(
        state,
        fixtures=state.fixtures.extend(fixtures),
        rounds=state.rounds.extend([round]),
        seed_groups=state.seed_groups.extend(SeedGroup(tuple(each), len(each)) for each in groups.values()),
    )


def _start_match(state: TournamentState, started: events.MatchStarted) -> TournamentState:
    number = started.match
    fixture = replace(
        _next_fixture(state, number), entrants=started.entrants, versions=started.versions, started=True
    )
    fixtures = state.fixtures.put(number - 1, fixture)
    return replace(state, fixtures=fixtures, next_match=number + 1, playing=(*state.playing, number))


def _walk_over(state: TournamentState, number: int) -> TournamentState:
    fixture = _next_fixture(state, number)
    seats = len(fixture.entrants)
    absent = tuple(seat for seat, entrant in enumerate(fixture.entrants) if entrant in state.withdrawn)
    result = Result((1,) * seats, (0,) * seats, False, absent, played=False)
    return _settle(replace(state, next_match=number + 1), replace(fixture, result=result), state.playing)


def _next_fixture(state: TournamentState, number: int) -> Fixture:
    if number != state.next_match:
        raise LookupError(f"Match {number} is not the next to start.")
    return state.fixtures[number - 1]


def _end_match(state: TournamentState, ending: events.MatchEnded) -> TournamentState:
    playing, result = state.playing, None
    index = bisect_left(playing, ending.match)
    if playing[index] != ending.match:
        raise LookupError(f"Match {ending.match} is not being played.")
    fixture = state.fixtures[ending.match - 1]
    if outcome := ending.outcome:
        forfeited = tuple([forfeit.seat for forfeit in ending.forfeits]) if ending.forfeits else ()
        result = Result(outcome.ranks, outcome.scores, bool(outcome.winners), forfeited)
    else:
        state = _add_replacement(_list_ruling(state, ending), fixture)
    fixture = replace(fixture, ending=ending, result=result)
    if result:
        state = replace(state, matches_played=state.matches_played + 1)
        if format_of(state.plan).rated:
            state = ladder.rate_match(state, fixture)
    return _settle(state, fixture, playing[:index] + playing[index + 1 :])


def _add_replacement(state: TournamentState, old: Fixture) -> TournamentState:
    """Adds the match again under a new number. It keeps its seed only if that is shared."""
    number, round = len(state.fixtures) + 1, state.rounds[old.round - 1]
    again = Fixture(number, old.round, old.entrants, old.seed_label, old.seed_group)
    if old.seed_group is None:
        again = replace(again, seed_label=f"again/{number}")
    else:
        group = state.seed_groups[old.seed_group]
        group = SeedGroup((*group.matches, number), group.pending + 1)
        state = replace(state, seed_groups=state.seed_groups.put(old.seed_group, group))
    rounds = state.rounds.put(old.round - 1, replace(round, matches=(*round.matches, number)))
    return replace(state, fixtures=state.fixtures.extend([again]), rounds=rounds)


def _settle(state: TournamentState, fixture: Fixture, playing: tuple[int, ...]) -> TournamentState:
    """Stores a match that is no longer pending, and brings its seed group and the SPRT up to date."""
    state = replace(state, fixtures=state.fixtures.put(fixture.number - 1, fixture), playing=playing)
    if fixture.seed_group is not None:
        state = _release_seed(state, fixture.seed_group)
    if state.plan.sprt and fixture.round == state.sprt_rounds + 1:
        state = _advance_sprt(state)
    return state


def _release_seed(state: TournamentState, index: int) -> TournamentState:
    group = state.seed_groups[index]
    groups = state.seed_groups.put(index, SeedGroup(group.matches, group.pending - 1))
    if group.pending > 1:
        return replace(state, seed_groups=groups)
    started = [number for number in group.matches if state.fixture(number).started]
    return replace(state, seed_groups=groups, revealable=state.revealable.extend(started))


def _apply_ruling(state: TournamentState, ruling: events.Ruling) -> TournamentState:
    match ruling:
        case events.Paused():
            return replace(state, paused=True)
        case events.Resumed():
            return replace(state, paused=False)
        case events.Withdrawn(entrant):
            return replace(state, withdrawn=state.withdrawn | {entrant})
        case events.Disqualified(entrant):
            withdrawn, disqualified = state.withdrawn | {entrant}, state.disqualified | {entrant}
            return ladder.rate_again(replace(state, withdrawn=withdrawn, disqualified=disqualified))
        case events.Amended(number, ranks, scores):
            fixture = state.fixture(number)
            result = Result(ranks, scores, bool(fixture.result and fixture.result.any_winner), ())
            return _recount(state, replace(fixture, result=result, amended=True))
        case events.Replayed(number):
            fixture = state.fixture(number)
            state = _add_replacement(replace(state, matches_played=state.matches_played - 1), fixture)
            return _recount(state, replace(fixture, result=None))
        case events.Entered():
            return _add_entrant(state, ruling.entrant)
        case events.Updated():
            return _add_version(state, ruling)
        case events.Closed():
            return replace(state, closed=True, paused=False)
        case _:
            assert_never(ruling)


def _recount(state: TournamentState, changed: Fixture) -> TournamentState:
    """Stores a match whose result has changed, and works out again all that was counted from it."""
    state = replace(state, fixtures=state.fixtures.put(changed.number - 1, changed))
    return ladder.rate_again(_advance_sprt(_with_samples(state, Counter())))


def _with_first_versions(state: TournamentState, entrants: tuple[Entrant, ...]) -> TournamentState:
    versions = state.versions.extend((Version(each, state.seq, len(state.rounds)),) for each in entrants)
    return replace(state, versions=versions, records=state.records.extend([(Record(),)] * len(entrants)))


def _add_entrant(state: TournamentState, logged: Entrant) -> TournamentState:
    plan = state.plan
    entrant = with_typed_army(find_game(plan.game, plan.rules), logged)
    plan = replace(plan, entrants=(*plan.entrants, entrant))
    return _with_first_versions(replace(state, plan=plan), (entrant,))


def _add_version(state: TournamentState, update: events.Updated) -> TournamentState:
    index = update.entrant
    entrant = replace(state.plan.entrants[index], kind=update.kind, bot=update.bot, hash=update.hash)
    version = Version(entrant, state.seq, len(state.rounds))
    return replace(
        state,
        plan=replace(state.plan, entrants=put(state.plan.entrants, index, entrant)),
        versions=state.versions.put(index, (*state.versions[index], version)),
        records=state.records.put(index, (*state.records[index], Record())),
    )


def _advance_sprt(state: TournamentState) -> TournamentState:
    """Rounds are sampled in the order paired, not the order finished, or quick wins would count first."""
    while state.plan.sprt and not state.sprt_decided and state.sprt_rounds < len(state.rounds):
        share = _challenger_share(state, state.rounds[state.sprt_rounds])
        if share is None:
            break
        samples = Counter(dict(state.sprt_samples))
        samples[share] += 1
        state = _with_samples(state, samples)
    return state


def _challenger_share(state: TournamentState, round: Round) -> Fraction | None:
    """Returns the share of its opponents that entrant 0 beat, or None if the round gives no sample yet."""
    if any(number >= state.next_match or number in state.playing for number in reversed(round.matches)):
        return None
    duels: list[Fraction] = []
    for fixture in map(state.fixture, round.matches):
        if fixture.played and 0 in fixture.entrants:
            places = state.places(fixture)
            own = places[fixture.entrants.index(0)]
            duels += [
                points.beats(own, places[seat]) for seat, who in enumerate(fixture.entrants) if who != 0
            ]
    return sum(duels, Fraction(0)) / len(duels) if duels else None


def _with_samples(state: TournamentState, samples: Counter[Fraction]) -> TournamentState:
    state = replace(state, sprt_samples=tuple(sorted(samples.items())), sprt_rounds=samples.total())
    status = state.sprt
    return replace(state, sprt_decided=status is not None and status.decided)
