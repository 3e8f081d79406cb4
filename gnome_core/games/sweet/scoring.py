"""Points and ranks (S20, S29 to S32)."""

from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.options import Points
from gnome_core.games.sweet.state import Finished, State
from gnome_core.values import Outcome, Seat


def deal_scores(
    points: Points, laid: tuple[tuple[Combination, ...], ...], closer: Seat | None
) -> tuple[int, ...]:
    scores = [sum(points.of(combination.declaration) for combination in owned) for owned in laid]
    if closer is not None:
        scores[closer] += points.closing
    return tuple(scores)


def side(seat: Seat, teams: bool) -> tuple[Seat, ...]:
    """Returns the seats whose points count for this one: itself, and its partner if it has one (S30)."""
    return (seat % 2, seat % 2 + 2) if teams else (seat,)


def outcome(state: State) -> Outcome | None:
    if not isinstance(state.phase, Finished):
        return None
    sides = [side(seat, state.options.teams) for seat in range(state.seats)]
    totals = tuple(sum(deal[member] for deal in state.scores for member in members) for members in sides)
    out = [any(member in state.withdrawn for member in members) for members in sides]
    rank_keys = [-1 if gone else total for gone, total in zip(out, totals, strict=True)]
    ranks = tuple(1 + sum(other > key for other in rank_keys) for key in rank_keys)
    winners = tuple(seat for seat, rank in enumerate(ranks) if rank == 1 and not out[seat])
    return Outcome(ranks, totals, winners, "deals_played")
