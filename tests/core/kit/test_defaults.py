"""What a game gets from `BaseGame` when it writes only its rules."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core import kit
from gnome_core.games import registered
from gnome_core.kit.default_notation import notation, parse
from gnome_core.testing import check_game
from tests.play import play_on
from tests.plugins import nim_module

nim = nim_module()


@pytest.fixture(autouse=True)
def _nim():
    with registered(nim.GAME):
        yield


class Suit(kit.Word):
    HEARTS = "hearts"
    ODD = "Odd One"


class Square(kit.Value):
    x: int
    y: int


class Place(kit.Command, tag="place_piece"):
    suit: Suit
    label: str | None
    squares: tuple[Square, ...]
    flipped: bool = False


class Wait(kit.Command, tag="wait"):
    pass


numbers = st.integers(-(2**53) + 1, 2**53 - 1)
labels = st.none() | st.text() | st.sampled_from(["null", "true", "12", "a-b"])
squares = st.lists(st.builds(Square, numbers, numbers), max_size=3).map(tuple)


@given(st.builds(Place, st.sampled_from(Suit), labels, squares, st.booleans()) | st.just(Wait()))
def test_any_command_is_written_on_one_line_and_read_back(command):
    assert notation(command).isprintable()
    assert parse(notation(command), Place | Wait) == command


def test_simple_fields_are_plain_words_in_any_case():
    command = Place(Suit.HEARTS, None, (Square(1, -2),))
    assert notation(command) == 'place-piece hearts null [{"x":1,"y":-2}] false'
    assert parse('\ufeff PLACE_PIECE  Hearts, NULL [{"x": 1, "y": -2}]\r\n', Place | Wait) == command


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The command is empty. Expected take."),
        ("tak 1", 'Did you mean "take"?'),
        ("take", "Write this command as: take COUNT"),
        ("take 1 2", "too many words"),
        ("take 1.5", "Write this command as: take COUNT"),
        ("take " + "[" * 50_000, "Write this command as: take COUNT"),
        ("take " + "9" * 5000, "Write this command as: take COUNT"),
        ("take 7", '"take 7" is not legal now. Expected take 1'),
    ],
    ids=range(8),
)
def test_a_mistyped_move_is_refused_with_advice(text, message):
    assert message in gnomes.new_match("nim", seed=1).validate(0, text).message


def test_events_and_views_are_put_into_words():
    match = gnomes.new_match("nim", seed=1, names=["North", "South"], options={"stones": 2}).submit(
        0, "take 2"
    )
    assert match.narrate(after=2)[:2] == ("North took: count 2.", "North won.")
    assert match.render().splitlines()[:2] == ["Players: 0 North, 1 South", "Stones: 0"]


def wins(bot, against):
    matches = (gnomes.new_match("nim", seed=seed, options={"stones": 12}) for seed in range(60))
    return [play_on(match, [bot, against]).outcome.winners for match in matches].count((0,))


def test_the_default_greedy_bot_beats_random_from_either_seat():
    assert wins("random", "greedy") < 20
    assert wins("greedy", "random") > 40


@pytest.mark.slow
def test_the_default_search_bot_sees_the_reply_that_greedy_does_not():
    """Leaving three stones or fewer lets the other seat win at once on four rolls of six, or more."""
    matches = [gnomes.new_match("nim", seed=seed, options={"stones": 8}) for seed in range(40)]
    assert max(match.suggest("greedy").count for match in matches) >= 5
    assert max(match.suggest("search").count for match in matches) < 5


class Heap(kit.Value):
    stones: int


class HiddenDie(nim.Nim):
    schema = kit.Schema(nim.Options, nim.Take, nim.Events, nim.Took | nim.Won, Heap)


class HiddenDieWithView(HiddenDie):
    def view(self, state, viewer):
        return Heap(state.stones)


def test_the_defaults_never_show_what_the_schema_does_not_list():
    with registered(HiddenDie()):
        match = gnomes.new_match("nim", seed=1)
        assert not [event for event in match.events(0) if isinstance(event, nim.Rolled)]
        with pytest.raises(NotImplementedError, match=r"must write view\(\)"):
            match.view(0)


def test_a_game_with_secrets_and_no_resample_has_bots_and_is_warned_that_leaks_go_unchecked():
    with registered(game := HiddenDieWithView()):
        assert play_on(gnomes.new_match("nim", seed=1), ["search", "greedy"]).outcome
    with pytest.warns(UserWarning, match="leaks were not checked"):
        check_game(game)


class NoSetUp(nim.Nim):
    start = kit.BaseGame.start

    def initial(self, options, seats):
        return nim.State(options.stones, limit=3)


def test_a_game_with_no_set_up_prompts_nobody_until_every_seat_has_joined():
    with registered(NoSetUp()):
        match = gnomes.new_match("nim", seed=1)
        assert (match.at(1).prompt, match.prompt.id, match.prompt.seat) == (None, 2, 0)
        assert match.at(1).validate(0, "take 1").code == "NOT_STARTED"
