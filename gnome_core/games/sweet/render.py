"""Draws a view for a terminal."""

import re
from collections.abc import Sequence
from textwrap import fill
from typing import assert_never

from gnome_core.games.sweet import state
from gnome_core.games.sweet.cards import Card, Element
from gnome_core.games.sweet.view import View
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.names import fitted
from gnome_core.text.phrases import counted, listed
from gnome_core.values import Seat

_INKS = {Element.LIGHT: Ink.YELLOW, Element.FIRE: Ink.RED, Element.SEA: Ink.CYAN, Element.FOREST: Ink.GREEN}
_CARD = re.compile("|".join(Card))


def render(view: View, names: Sequence[str], colour: bool) -> str:
    heading = (
        f"Deal {view.deal} of {view.options.deals}, turn {view.turn}." if view.deal else "Not dealt yet."
    )
    lines = [f"{heading} Draw pile: {counted(view.pile_size, 'card')}.", ""]
    for seat in range(len(view.seats)):
        lines += _seat_lines(view, seat, names[seat])
    lines += ["", _wrapped("Discards, top first: ", ", ".join(reversed(view.discards)) or "none")]
    if view.viewer is not None:
        joker = view.seats[view.viewer].joker
        hand = [f"{card}*" if card.element is joker else card for card in view.hand]
        lines.append(_wrapped("Your hand (* joker): ", ", ".join(hand) or "empty"))
    lines += ["", _wrapped("", _waiting_for(view, names))]
    # Colour is added last, because wrapping would count its escape codes as letters.
    return _CARD.sub(lambda card: paint(card[0], _INKS[Card(card[0]).element], colour), "\n".join(lines))


def _seat_lines(view: View, seat: Seat, name: str) -> list[str]:
    each = view.seats[seat]
    this_deal = sum(view.options.points.of(laid.declaration) for laid in each.laid)
    score = f"{sum(each.scores)}" + (f" + {this_deal}" if len(each.scores) < view.deal else "")
    facts = [f"jokers {each.joker or '?':6}", counted(each.hand_size, "card"), f"score {score}"]
    if each.blocks_left is not None:
        facts.append(counted(each.blocks_left, "block"))
    if view.options.teams:
        facts.append(f"team {'AB'[seat % 2]}")
    if each.withdrawn:
        facts.append("out")
    marker = ">" if seat == view.active else " "
    lines = [_wrapped(f"{marker} {seat} {fitted(name, 16)}  ", "  ".join(facts))]
    return lines + [f"    {laid.declaration:12} {' '.join(laid.cards)}" for laid in each.laid]


def _waiting_for(view: View, names: Sequence[str]) -> str:
    active = names[view.active]
    match phase := view.phase:
        case state.Dealing():
            return "Waiting for every seat to join."
        case state.ChoosingElement():
            return f"{active} picks an element."
        case state.Opening():
            return f"{active} draws or takes from the discards."
        case state.Laying():
            return f"{active} lays a combination or ends the turn."
        case state.AwaitingBlock(combination, asked):
            laid = f"{listed(combination.cards)} as {combination.declaration}"
            return f"{active} has laid {laid}. {names[asked]} blocks or passes."
        case state.Salvaging(combination, block):
            return f"Blocked by {block}: {active} may keep {listed(combination.cards, 'or')}."
        case state.Finished():
            return "The match is over."
        case _:
            assert_never(phase)


def _wrapped(label: str, text: str) -> str:
    return fill(text, 80, initial_indent=label, subsequent_indent="  ", break_on_hyphens=False)
