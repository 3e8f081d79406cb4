"""The tournament's reducer. A state is the fold of `evolve` over the log, starting from `initial`."""

from bisect import bisect_left
from collections import Counter
from fractions import Fraction
from typing import assert_never

from msgspec.structs import replace

from gnome_core.tournament import events
from gnome_core.tournament.formats import format_of, shares_seeds
from gnome_core.tournament.pairing.seating import rotated
from gnome_core.tournament.plan import Plan
from gnome_core.tournament.scoring import points
from gnome_core.tournament.state import Fixture, LoggedRuling, Result, Round, SeedGroup, TournamentState


def initial(plan: Plan, seed: bytes, sealed: bool = False) -> TournamentState:
    return _with_samples(TournamentState(plan, seed, awaits_beacon=sealed), Counter())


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
    for index, table in enumerate(paired.tables):
        for game in range(plan.games_per_pairing):
            number = first + len(fixtures)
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
    fixture = replace(_next_fixture(state, number), entrants=started.entrants, started=True)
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
    return _settle(
        state, replace(fixture, ending=ending, result=result), playing[:index] + playing[index + 1 :]
    )


def _add_replacement(state: TournamentState, aborted: Fixture) -> TournamentState:
    """An aborted match is played again under a new number. It keeps its seed only if that is shared."""
    number, round = len(state.fixtures) + 1, state.rounds[aborted.round - 1]
    again = replace(aborted, number=number, started=False)
    if aborted.seed_group is None:
        again = replace(again, seed_label=f"again/{number}")
    else:
        group = state.seed_groups[aborted.seed_group]
        group = SeedGroup((*group.matches, number), group.pending + 1)
        state = replace(state, seed_groups=state.seed_groups.put(aborted.seed_group, group))
    rounds = state.rounds.put(aborted.round - 1, replace(round, matches=(*round.matches, number)))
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
            return replace(
                state, withdrawn=state.withdrawn | {entrant}, disqualified=state.disqualified | {entrant}
            )
        case events.Amended(number, ranks, scores):
            fixture = state.fixture(number)
            result = Result(ranks, scores, bool(fixture.result and fixture.result.any_winner), ())
            fixtures = state.fixtures.put(number - 1, replace(fixture, result=result, amended=True))
            return _advance_sprt(_with_samples(replace(state, fixtures=fixtures), Counter()))
        case _:
            assert_never(ruling)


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
