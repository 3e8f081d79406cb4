"""Tests that play whole battles."""

import re
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games.wars import GAME, FigureOrder, Orders, Point, events
from gnome_core.games.wars.state import Ordering
from gnome_core.games.wars.table import terrain
from gnome_core.games.wars.table.geometry import touches
from tests.core.games.test_harness import moments_of
from tests.core.games.wars.battles import EVENT_KINDS, greedy_wins, random_battles
from tests.core.games.wars.harness import check_pieces
from tests.core.games.wars.table import table
from tests.core.games.wars.worst import worst_cases
from tests.play import finished


@pytest.mark.slow
def test_random_battles_end_and_fire_every_kind_of_event():
    seen = set()
    # Battle 18 is the first in which a unit stands firm, and 94 the first in which one is left out.
    for opening, happened in random_battles([*range(16), 18, 94]):
        seen |= set(map(type, happened))
        for shown in filter(None, (GAME.show(event, None) for event in happened)):
            assert GAME.narrate(shown, opening, ["Ada", "Bo", "Cy", "Di"]).isprintable()
        shown = [each for each in happened if GAME.show(each, None)]
        story = GAME.story(shown, opening, ["Ada", "Bo", "Cy", "Di"])
        assert len(story) == len(shown)
        assert not re.search(r"[0-9],[0-9]|\(rolls", " ".join(story))
    assert EVENT_KINDS - seen == set()


@pytest.mark.slow
@pytest.mark.parametrize("seat", [0, 1])
def test_greedy_beats_random_nine_times_in_ten(seat):
    assert greedy_wins(seat, 20) >= 18


@pytest.mark.slow
def test_greedy_uses_priests_guns_and_bears():
    used = {type(event) for seed in "abc" for event in finished("wars", seed, "greedy").events()}
    assert {events.FigureTreated, events.CanisterFired, events.ShellFired, events.ChargeRolled} <= used


@given(st.data())
def test_any_exact_orders_are_refused_or_leave_a_valid_state(data):
    moments = [each for each in moments_of("wars", "skirmish", "a") if isinstance(each.state.phase, Ordering)]
    match = data.draw(st.sampled_from(moments))
    seat, step, orders = match.prompt.seat, st.integers(-700, 700), []
    for figure in data.draw(st.lists(st.sampled_from(match.state.free(match.state.phase.unit)), max_size=3)):
        legs = data.draw(st.lists(st.tuples(step, step), max_size=2))
        path = tuple(Point(figure.at.x + dx, figure.at.y + dy) for dx, dy in legs)
        orders.append(
            FigureOrder(figure.id, path, data.draw(st.none() | st.integers(0, 37)), data.draw(st.booleans()))
        )
    command = Orders(tuple(orders))
    refusal, objections = match.validate(seat, command), match.preview(seat, command).refusals
    assert [each.message for each in objections[:1]] == ([refusal.message] if refusal else [])
    if not refusal:
        check_pieces(match.submit(seat, command).state)


def test_a_recorded_battle_still_verifies():
    assert gnomes.verify(Path(__file__).with_name("honey-farm.jsonl").read_bytes()).valid


def test_the_map_shows_terrain_figures_and_whose_turn_it_is():
    drawn = gnomes.new_match("wars", seed="map", scenario="honey-farm", names=["Ada", "Bo"]).render()
    rows = "".join(line for line in drawn.splitlines() if line.endswith("|"))
    assert set("ABCde012$+&~=#:/") <= set(rows)
    assert "Ada (west): score 0" in drawn
    assert "Objective 0: Farmhouse at 35,18, held by Bo" in drawn


def test_the_map_places_the_gun_and_the_targets_that_exact_orders_need():
    state = table("artilleryman 10,8; gun 10,10", "regular 30,30 10,20")
    assert GAME.render(GAME.view(state, 0), ["Ada", "Bo"], False).splitlines()[-3:] == [
        "  artilleryman 0 at 10,8; gun at 10,10",
        "Nearest targets:",
        "  regular 2 at 10,20; regular 1 at 30,30",
    ]


@pytest.mark.slow
def test_two_thousand_barriers_are_not_all_tried_for_every_step_and_shot(monkeypatch):
    tried = count()
    monkeypatch.setattr(terrain, "touches", lambda *ends: next(tried) >= 0 and touches(*ends))
    for name, state, text in islice(worst_cases(), 4):
        before = next(tried)
        GAME.decide(state, GAME.prompt(state).seat, GAME.parse(text), gnomes.QuickChance(1))
        assert 0 < next(tried) - before < 500_000, name
