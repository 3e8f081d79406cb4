"""Seats' names are shown as written, told apart, and lined up."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

import gnome_core as gnomes
from gnome_core.text.names import columns, fitted
from gnome_core.text.phrases import printable, quoted

PERSIAN = "علی\u200cرضا"
AS_WRITTEN = [
    PERSIAN,
    "山田\u3000太郎",
    "Jean\xa0Luc",
    "สม\u200bชาย",
    "ශ්\u200dරී",
    "ᠬᠠᠷ\u180eᠠ",
    "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    "\U0001fae9",
]


def named(game, seats, *names):
    return gnomes.new_match(game, seats, names=[*names, *"WXYZ"][:seats], seed="names")


def shown(*names):
    return named("sweet", 4, *names).names[: len(names)]


def test_seats_with_one_name_are_numbered_and_the_log_keeps_what_was_given():
    match = gnomes.new_match("sweet", 4, names=(given := ["Ada", "Ada", "Ada ", PERSIAN]))
    assert match.names == gnomes.load(match.save()).names == ("Ada", "Ada (2)", "Ada (3)", PERSIAN)
    assert [player["name"] for player in match.snapshot(None)["players"]] == list(match.names)
    assert [json.loads(line)["command"]["name"] for line in match.save().splitlines()[1:5]] == given


@pytest.mark.parametrize("twin", ["zoë", "Zoe\u0308", "Zo\u200dë", "\uff3aoë", "Zoë\u3164", "Zoë\ufe0f"])
def test_a_name_that_only_looks_the_same_is_numbered_too(twin):
    assert shown("Zoë", twin) == ("Zoë", f"{twin} (2)")


def test_nobody_can_take_a_number_or_an_empty_seats_name():
    assert shown("Ada (2)", "Ada", "Ada") == ("Ada (2)", "Ada", "Ada (3)")
    assert shown("Seat 1", "", "\u200d\u3164") == ("Seat 1 (2)", "Seat 1", "Seat 2")


@pytest.mark.parametrize("name", AS_WRITTEN)
def test_a_name_in_any_script_is_shown_as_written(name):
    assert shown(name) == (name,)


def test_controls_of_the_terminal_and_of_direction_are_escaped():
    controls = (
        "\0\x1b\x7f\x85\x9b\u061c\u200e\u200f\u2028\u2029\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2069"
    )
    assert printable(controls).isascii()
    assert printable(controls).isprintable()


def test_a_quoted_mistake_shows_what_cannot_be_seen():
    assert quoted("draw\u200b") == r'"draw\u200b"'


@pytest.mark.parametrize(("game", "next_column"), [("sweet", "jokers"), ("awakens", "(you)")])
def test_columns_line_up_after_wide_and_combining_characters(game, next_column):
    def start_of_column(name):
        text = named(game, 3, name).render(0)
        return cell_len(text[: text.index(next_column)].rpartition("\n")[2])

    assert len(set(map(start_of_column, ["Ada", "山田太郎", "Zoe\u0308", PERSIAN, "🍄", "長" * 30]))) == 1


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_shortened_name_keeps_its_number(game):
    assert "… (2)" in named(game, 3, *["Alexander the Very Great Indeed"] * 2).render(0)


@given(st.lists(st.text(max_size=20) | st.sampled_from(["Ada", "Ada (2)", "Seat 3"]), min_size=4, max_size=4))
def test_any_names_end_up_distinct_and_fit_their_column(names):
    assert len(set(found := shown(*names))) == 4
    assert all(printable(name) == name and columns(fitted(name, 16)) == 16 for name in found)
