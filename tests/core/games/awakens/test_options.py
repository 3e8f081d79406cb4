import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games.awakens import GAME, Colour, Copies, Direction, Face, Options
from tests.core.games.awakens.harness import check_pieces
from tests.play import play_on


def options_of(**arguments):
    return gnomes.new_match("awakens", **arguments).header.options


def test_the_standard_scenario_spells_out_the_defaults():
    assert options_of(scenario="standard") == options_of()


def test_the_rulebook_s_example_can_be_played():
    scenario = gnomes.read_toml(re.search(r"```toml\n(.*?)```", GAME.rulebook, re.DOTALL)[1])
    match = play_on(gnomes.new_match("awakens", seed=1, scenario=scenario), "greedy")
    assert match.view().board.rings == 5
    assert gnomes.verify(match.export()).valid


def test_a_log_s_options_can_be_given_again_as_a_table():
    assert options_of(options=msgspec.json.decode(msgspec.json.encode(options_of()))) == options_of()


@pytest.mark.parametrize("face", ["blue+green", " Blue + GREEN ", "blue, green", ["blue", "green"]])
def test_a_colour_face_is_read_however_it_is_written(face):
    assert options_of(options={"colour_die": [face]}).colour_die == (Face((Colour.BLUE, Colour.GREEN)),)


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"rings": 1}, "rings"),
        ({"rings": 10**9}, "rings"),
        ({"rounds": 0}, "rounds"),
        ({"breaches": 0}, "breaches"),
        ({"arrow_die": []}, "arrow_die"),
        ({"arrow_die": ["in", "out"]}, "arrow_die"),
        ({"arrow_die": ["clockwise"] * 21}, "arrow_die"),
        ({"arrow_die": ["clockwise", "up"]}, "arrow_die[1]"),
        ({"colour_die": []}, "colour_die"),
        ({"colour_die": ["blue", "blue + red"]}, "colour_die[1].colours[1]"),
        ({"deck": []}, "deck"),
        ({"deck": [{"colour": "pink", "count": 0}]}, "deck"),
        ({"deck": [{"colour": "pink", "count": 300}] * 2}, "deck"),
        ({"deck": [{"colour": "pink", "number": 2}]}, "deck[0].number"),
        ({"deck": [{"colour": "blue"}]}, "deck[0].number"),
        ({"deck": [{"colour": "yellow", "number": 1}]}, "deck[0].direction"),
        ({"deck": [{"colour": "green", "number": 1, "direction": "in"}]}, "deck[0].direction"),
    ],
)
def test_an_impossible_option_is_refused_by_name(options, field):
    with pytest.raises(gnomes.Refusal) as caught:
        options_of(options=options)
    assert (caught.value.code, caught.value.details["field"]) == ("BAD_OPTION", field)


@pytest.mark.parametrize(
    "fields",
    [{"rings": 10**9}, {"rounds": 0}, {"colour_die": ()}, {"deck": (Copies(Colour.PINK, count=10**12),)}],
)
def test_initial_bounds_typed_options_by_itself(fields):
    with pytest.raises(gnomes.Refusal, match=next(iter(fields))):
        GAME.initial(Options(**fields), 2)


COPIES = (
    st.builds(Copies, st.just(Colour.YELLOW), st.integers(1, 9), st.sampled_from(Direction))
    | st.builds(Copies, st.sampled_from([Colour.BLUE, Colour.GREEN]), st.integers(1, 9))
    | st.just(Copies(Colour.PINK))
)


@given(
    seats=st.integers(2, 4),
    rings=st.integers(2, 12),
    arrows=st.lists(st.sampled_from(Direction), max_size=5),
    deck=st.lists(COPIES, min_size=1, max_size=14),
    exact=st.booleans(),
    bot=st.sampled_from(["random", "greedy"]),
)
def test_any_components_give_a_match_that_ends(seats, rings, arrows, deck, exact, bot):
    arrow_die = (*arrows, Direction.CLOCKWISE)
    options = Options(rounds=2, exact_picnics=exact, rings=rings, arrow_die=arrow_die, deck=tuple(deck))
    match = play_on(gnomes.new_match("awakens", seats, seed=rings, options=options), bot)
    check_pieces(match.state)
    assert match.outcome
