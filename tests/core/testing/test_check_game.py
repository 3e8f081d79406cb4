"""The harness passes a sound game, and names the fault in each unsound one."""

from itertools import count
from typing import Any

import pytest

import gnome_core as gnomes
from gnome_core import kit
from gnome_core.games import sweet
from gnome_core.games.sweet.events import CardsDrawn, DealSeen, Dealt, DrawSeen
from gnome_core.testing import check_game
from tests.plugins import nim_module

nim = nim_module()


def test_nim_passes_without_being_registered_and_is_not_left_registered():
    states = []
    check_game(nim.GAME, invariant=states.append)
    assert len(states) > 10
    assert "nim" not in gnomes.game_ids()


def test_both_revisions_of_a_game_pass():
    for game in nim_module(with_revision_2=True).REVISIONS:
        check_game(game, setups=[{}, {"options": {"stones": 1}}])


class StateWithHistory(nim.State):
    history: Any = ()


class Mutable(nim.Nim):
    def initial(self, options, seats):
        return StateWithHistory(options.stones, history=(1, ([],)))


class Floating(nim.Nim):
    def initial(self, options, seats):
        return StateWithHistory(options.stones, history=0.5)


class OneLabel(nim.Nim):
    def roll(self, seat, stones, chance):
        return super().roll(seat, 0, chance)


class Impure(nim.Nim):
    calls = count()

    def roll(self, seat, stones, chance):
        return kit.replace(rolled := super().roll(seat, stones, chance), die=self.stamped(rolled.die))

    def stamped(self, die):
        return kit.replace(die, modifier=next(self.calls))


class Lenient(nim.Nim):
    def check(self, state, seat, command):
        kit.check_turn(self.prompt(state), seat)


class AnyoneMoves(nim.Nim):
    def check(self, state, seat, command):
        super().check(state, state.seat, command)


class BadDefault(nim.Nim):
    def prompt(self, state):
        return (question := super().prompt(state)) and kit.replace(question, default=nim.Take(0))


class QuitterWins(nim.Nim):
    def concede(self, state, seat):
        return (nim.Won(seat),)


class NoOutcome(nim.Nim):
    def outcome(self, state):
        return None


class Wide(nim.Nim):
    def render(self, view, names, colour):
        return " ".join(names)


class Deaf(nim.Nim):
    def parse(self, text):
        return nim.Take(1)


class Uncited(nim.Nim):
    rulebook = "- **N1 H** Take some stones."

    def prompt(self, state):
        return (question := super().prompt(state)) and kit.replace(question, rule="N1")


class Leaky(type(sweet.GAME)):
    def show(self, event, viewer):
        if isinstance(event, CardsDrawn):
            return DrawSeen(event.seat, len(event.cards), event.cards)
        return super().show(event, viewer)


class LeakyDeal(type(sweet.GAME)):
    def show(self, event, viewer):
        if isinstance(event, Dealt) and viewer is None:
            return DealSeen(event.deal, event.starter, event.hands[0], event.upturned)
        return super().show(event, viewer)

    def start(self, state, chance):
        (dealt,) = super().start(state, chance)
        cards = [*dealt.pile, dealt.upturned]
        cards.remove(upturned := min(cards))
        return (kit.replace(dealt, upturned=upturned, pile=tuple(cards)),)


class Unlisted(nim.Nim):
    schema = kit.replace(nim.GAME.schema, shown=nim.Took | nim.Won)

    def show(self, event, viewer):
        return event


class BadScenario(nim.Nim):
    scenarios = {"huge": "stones = 999"}  # noqa: RUF012


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        (Mutable, r"state\.history\[1\]\[0\] is a list"),
        (Floating, r"state\.history is a float"),
        (OneLabel, "Two commands use the chance label 'stones/0'"),
        (Impure, "The log does not verify"),
        (Lenient, "is legal but not listed"),
        (AnyoneMoves, "move out of turn"),
        (BadDefault, "the default is not a choice"),
        (QuitterWins, "resigns, and still wins"),
        (NoOutcome, "nobody is prompted, but there is no outcome"),
        (Wide, "wider than 80 columns"),
        (Deaf, "is not parsed as"),
        (Uncited, r"Rolled\.rules must cite the rulebook"),
        (Leaky, "tell more than the view"),
        (LeakyDeal, "After entry 0, for a spectator, the events tell more than the view"),
        (Unlisted, "Rolled, which is not in schema.shown"),
        (BadScenario, "'huge' is refused. stones: must be at most 200"),
    ],
)
def test_each_fault_is_named_with_its_seed(game, problem):
    with pytest.raises(AssertionError, match=problem) as raised:
        check_game(game())
    assert "with the seed '0'" in raised.value.__notes__[0]
    assert gnomes.find_game("sweet") is sweet.GAME


def test_a_shared_enum_member_cannot_be_changed():
    with pytest.raises(AttributeError):
        gnomes.new_match("sweet", seed=1).state.hands[0][0].element = sweet.Element.FIRE
