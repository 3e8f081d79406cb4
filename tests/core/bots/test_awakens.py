"""Tests the danger model against chances worked out on paper, and the bots that use it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.bots.builtin import BotInput, find_bot
from gnome_core.games.awakens import GAME, Spot
from gnome_core.games.awakens.board import Board, Monster, Picnic, Trap, Wall, roads, spots
from gnome_core.games.awakens.danger import BREACH, CONTENT, TRAPPED, DangerModel
from gnome_core.games.awakens.movement import Obstacles, Stop
from gnome_core.games.awakens.state import Playing

START = gnomes.new_match("awakens", seed=0).state


def behind_a_trap(count):
    """Returns a board with monsters on b0 and a trap on a0."""
    monsters = tuple(Monster(number, Spot(2, 0)) for number in range(1, count + 1))
    return Board(4, (Spot(4, 5),), traps=(Trap(Spot(1, 0), 2),), monsters=monsters)


@pytest.mark.parametrize(("count", "breaches"), [(1, 0), (2, 1 / 3 / 4), (3, (1 / 3 + 5 / 9) / 4)])
def test_a_trap_stops_only_the_first_monster(count, breaches):
    """A third of the outcomes go inwards and spring the trap. Once it is sprung, a quarter reach Gnomoha."""
    model = DangerModel(behind_a_trap(count), START.options, 0, lambda spot: 0)
    assert model.total() / model.outcomes / BREACH == pytest.approx(breaches, abs=0.001)


@given(st.permutations(spots(4)), st.lists(st.sampled_from(roads(4)), max_size=12), st.booleans())
def test_the_danger_model_agrees_with_the_movement_rules(places, walled, exact):
    picnics, traps = tuple(map(Picnic, places[:8])), tuple(Trap(spot, 2) for spot in places[8:14])
    board = Board(4, picnics=picnics, traps=traps, walls=tuple(Wall(road, 1) for road in walled))
    future_danger = {spot: 10 * place for place, spot in enumerate(places)}
    model = DangerModel(board, replace(START.options, exact_picnics=exact), 0, future_danger.get)
    for start in places[14:]:
        expected = 0
        for direction in START.options.arrow_die:
            for steps in (1, 2, 3, 4):
                move = Obstacles(board, exact).walk(start, direction, steps)
                ends = {Stop.GNOMOHA: BREACH, Stop.PICNIC: CONTENT}
                expected += ends.get(move.stop) or future_danger[move.end] // (
                    TRAPPED if move.stop is Stop.TRAP else 1
                )
        assert model.danger(start) == expected


@pytest.mark.parametrize(
    ("bot", "count", "walls"), [("greedy", 2, False), ("greedy", 5, True), ("search", 2, True)]
)
def test_when_a_trap_is_backed_up_with_a_wall(bot, count, walls):
    card = GAME.parse("discard wall-1").card
    state = replace(
        START,
        board=behind_a_trap(count),
        phase=Playing((card.colour,)),
        active=0,
        round=8,
        hands=((card,), ()),
    )
    turn = BotInput(GAME.view(state, 0), GAME.choices(state), GAME.prompt(state).default)
    text = GAME.notation(find_bot(bot)(GAME, turn, gnomes.QuickChance(0)))
    assert text in (("play wall-1 gnomoha a0", "play wall-1 a0 b0") if walls else ("end",))
