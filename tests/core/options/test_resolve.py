import pytest

import gnome_core as gnomes
from gnome_core.games import sweet

CLEAN = 'game = "sweet"\ndeals = 2\nteams = true\n\n[points]\nwild_gnome = 4\n'
MEANT = sweet.Options(
    last_draw_ends_at_once=True,
    wild_kind_counts=True,
    deals=2,
    teams=True,
    stall_turns=8,
    points=sweet.Points(wild_gnome=4),
)


def options_of(file, **options):
    return gnomes.new_match("sweet", 4, scenario=gnomes.read_toml(file), **options).header.options


@pytest.mark.parametrize(
    "file",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        'Game = " Sweet "\nDEALS = "2"\nteams = "Yes"\nPoints.Wild-Gnome = 4.0',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(file):
    assert options_of(file) == options_of(CLEAN) == MEANT


def test_options_override_the_scenario_key_by_key():
    assert options_of(CLEAN, options={"Points": {"joker": 9}}).points == sweet.Points(joker=9, wild_gnome=4)
    overridden = options_of(CLEAN, options=sweet.Options(deals=5))
    assert (overridden.deals, overridden.teams) == (5, True)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("[points]\njokre = 1", 'points.jokre: no such key. Did you mean "joker"?'),
        ("deals = 0", "deals: must be at least 1, not 0."),
        ("deals = 2.5", 'deals: expected a whole number, found "2.5".'),
        ("deals = true", "deals: expected a whole number"),
        ("deals = 1e999999999", "deals: expected a whole number"),
        ("deals = 1\nDeals = 2", "deals: given twice."),
        ('teams = "ture"', 'Did you mean "true"?'),
        ("points = 3", "points: expected a table"),
        ('game = "wars"', 'game: the scenario is for "wars"'),
        ("\ndeals = ", "line 2"),
        (b"\n\ndeals = '\xff'", "Line 3 is not text"),
        pytest.param("a = " + "[" * 100_000, "nested deeper", id="brackets"),
        pytest.param("a." * 100_000 + "a = 1", "nested deeper", id="dots"),
        pytest.param("#" * (2**20 + 1), "larger than the limit", id="large"),
    ],
)
def test_a_mistake_names_its_place(file, message):
    with pytest.raises(gnomes.Refusal) as caught:
        options_of(file)
    assert message in caught.value.message


@pytest.mark.parametrize(
    "options", [sweet.Options(deals=10**6), sweet.Options(deals=1.5), sweet.Options(first_seat=3)]
)
def test_typed_options_are_checked_too(options):
    with pytest.raises(gnomes.Refusal, match=r"^(deals|first_seat): "):
        gnomes.new_match("sweet", 3, options=options)
