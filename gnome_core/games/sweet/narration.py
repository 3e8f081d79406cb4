"""Describes each event in a sentence."""

from collections.abc import Sequence
from typing import assert_never

from gnome_core.games.sweet import events
from gnome_core.games.sweet.events import ShownEvent
from gnome_core.games.sweet.state import State
from gnome_core.text.phrases import counted, listed


def narrate(event: ShownEvent, initial: State, names: Sequence[str]) -> str:
    match event:
        case events.TurnEnded():
            return f"{names[event.seat]} ends the turn."
        case events.DiscardsTaken(seat, taken, discarded):
            return f"{names[seat]} takes {listed(taken)}, and discards {listed(discarded)}."
        case events.DrawSeen(seat, count, cards):
            return f"{names[seat]} draws {listed(cards) if cards else counted(count, 'card')}."
        case events.CombinationLaid(seat, combination):
            return f"{names[seat]} lays {listed(combination.cards)} as {combination.declaration}."
        case events.CombinationAllowed():
            return f"{names[event.seat]} does not block."
        case events.CombinationBlocked(blocker, card):
            return f"{names[blocker]} blocks with {card}."
        case events.CombinationStood(seat, _, points):
            return f"The combination stands: {counted(points, 'point')} for {names[seat]}."
        case events.CombinationDiscarded(seat, kept, discarded):
            return f"{names[seat]} keeps {kept or 'nothing'}; {listed(discarded)} go to the discard pile."
        case events.GiftSeen(seat, receiver, count, cards):
            given = listed(cards) if cards else counted(count, "card")
            return f"{names[seat]} holds more than seven, and gives {given} to {names[receiver]}."
        case events.ExcessDiscarded(seat, cards):
            return f"{names[seat]} holds more than seven, and discards {listed(cards)}."
        case events.ElementPicked(seat, element):
            return f"{names[seat]} picks {element} as jokers."
        case events.DealSeen(deal, starter, hand, upturned):
            opening = (
                f"Deal {deal} of {initial.options.deals}: {names[starter]} starts; {upturned} is face up."
            )
            return f"{opening} You hold {listed(hand)}." if hand else opening
        case events.DealEnded(deal, closer, scores):
            why = "The draw pile is empty" if closer is None else f"{names[closer]} closes"
            totals = ", ".join(f"{name} {score}" for name, score in zip(names, scores, strict=True))
            return f"{why}, and deal {deal} ends: {totals}."
        case events.SeatWithdrew():
            return f"{names[event.seat]} plays the defaults from now on, and ranks last."
        case _:
            assert_never(event)
