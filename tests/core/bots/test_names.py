import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.bots.builtin import BOTS, bot_name, find_bot, is_slow


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" Greedy\r\n", "greedy"),
        ("SEARCH", "search"),
        ("search:1", "search:1"),
        (" Search : 0500 ", "search:500"),
        ("search:100000", "search:100000"),
    ],
)
def test_a_name_has_one_spelling(typed, name):
    assert bot_name(typed) == bot_name(name) == name


@pytest.mark.parametrize("budget", ["", "0", "100001", "-5", "1.5", "1e3", "²", "٣", "5:5", "9" * 5000])
def test_a_budget_out_of_bounds_is_refused(budget):
    with pytest.raises(gnomes.Refusal, match="a whole number from 1 to 100000"):
        bot_name(f"search:{budget}")


@pytest.mark.parametrize(
    ("typed", "message"),
    [("serch:5", 'Did you mean "search"'), ("greedy:5", "takes no budget"), ("", "no bot")],
)
def test_other_mistakes_are_named(typed, message):
    with pytest.raises(gnomes.Refusal, match=message):
        find_bot(typed)


@given(st.text(max_size=5) | st.text(max_size=8).map("search:{}".format))
def test_any_text_names_a_bot_or_is_refused_in_printable_words(typed):
    try:
        told = bot_name(typed)
    except gnomes.Refusal as refusal:
        told = refusal.message
    assert told.isprintable()


def test_only_search_is_slow():
    assert [name for name in (*BOTS, "search:20") if is_slow(name)] == ["search", "search:20"]
