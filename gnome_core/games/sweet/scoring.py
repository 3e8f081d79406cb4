"""Points and ranks (S20, S29 to S32)."""

from gnome_core.games.sweet.combinations import Combination
from gnome_core.games.sweet.options import Points
from gnome_core.games.sweet.state import Finished, State
from gnome_core.values import Outcome, Seat


def deal_scores(
    points: Points, laid: tuple[tuple[Combination, ...], ...], closer: Seat | None
) -> tuple[int, ...]:
    return tuple(
        sum(points.of(combination.declaration) for combination in owned) + points.closing * (seat == closer)
        for seat, owned in enumerate(laid)
    )


def side(seat: Seat, teams: bool) -> tuple[Seat, ...]:
    """The seats whose points count for this one (S30)."""
    return (seat % 2, seat % 2 + 2) if teams else (seat,)


def outcome(state: State) -> Outcome | None:
    if not isinstance(state.phase, Finished):
        return None
    sides = [side(seat, state.options.teams) for seat in range(state.seats)]
    totals = tuple(sum(deal[member] for deal in state.scores for member in members) for members in sides)
    out = [any(member in state.withdrawn for member in members) for members in sides]
    merits = [-1 if gone else total for gone, total in zip(out, totals, strict=True)]
    ranks = tuple(1 + sum(other > merit for other in merits) for merit in merits)
    winners = tuple(seat for seat, rank in enumerate(ranks) if rank == 1 and not out[seat])
    return Outcome(ranks, totals, winners, "deals_played")
