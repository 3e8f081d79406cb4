"""Tests of scenario files, and of typed options from untrusted callers."""

import re
from collections import Counter

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Options, Point, events
from gnome_core.games.wars.options import Placement
from tests.core.games.wars.table import events_of, scenario, table

SKIRMISH = GAME.scenarios["skirmish"]


def options_of(text):
    return gnomes.new_match("wars", scenario=gnomes.read_toml(text)).header.options


def mistake(**arguments):
    with pytest.raises(gnomes.Refusal) as caught:
        gnomes.new_match("wars", **arguments)
    assert caught.value.code == "BAD_OPTION"
    return caught.value.message


def test_the_default_is_the_skirmish_and_it_is_symmetric():
    options = gnomes.new_match("wars").header.options
    assert options == options_of(SKIRMISH)

    def turned(point):
        return Point(options.width - point.x, options.depth - point.y)

    for red, blue in zip(options.units[:3], options.units[3:], strict=True):
        assert [replace(each, at=turned(each.at)) for each in red.figures] == list(blue.figures)
    lines = {(each.kind, frozenset((each.start, each.end))) for each in options.barriers}
    assert lines == {(kind, frozenset(map(turned, ends))) for kind, ends in lines}
    assert len(gnomes.new_match("wars", scenario="battle").state.figures) == 100


def test_options_without_units_change_the_skirmish_and_others_inherit_nothing():
    default = gnomes.new_match("wars").header.options
    for options in ({"Turns": 2}, Options(turns=2)):
        assert gnomes.new_match("wars", options=options).header.options == replace(default, turns=2)
    bare = gnomes.new_match("wars", scenario=scenario("regular 1,1")).header.options
    assert (bare.barriers, bare.objectives) == ((), ())
    assert gnomes.new_match("wars", options=bare).header.options == bare


@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: re.sub(
            r"\b(width|kind|stone wall|russian-infantry|bear-rider|south)\b", lambda m: m[0].upper(), text
        ),
        lambda text: text.replace("width = 36", 'width = " 36 IN"').replace("[18, 3]", '[18.00, "3in"]'),
        lambda text: text.replace("[18, 3]", '"18, 3"').replace("depth = 36", "depth = '36\"'"),
    ],
)
def test_a_file_reads_alike_however_it_is_written(change):
    assert options_of(change(SKIRMISH)) == options_of(SKIRMISH)


def test_floats_from_python_are_read_as_written():
    assert gnomes.new_match("wars", options={"honey": [(0.29, 12.5)]}).state.honey == (Point(29, 1250),)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("width", "widht", 'widht: no such key. Did you mean "width"?'),
        ('"fence"', '"fense"', 'barriers[2].kind: "fense" is not allowed here. Did you mean "fence"?'),
        ('"howitzer"', '"howitser"', 'units[2].roster: "howitser" is not defined. Did you mean "howitzer"?'),
        (
            "bear-rider",
            "bear-ryder",
            'rosters[0].figures: "bear-ryder" is not defined. Did you mean "bear-rider"?',
        ),
        ("bear-rider = 2", "bear-rider = 5", "units[1].figures: 5 of bear-rider, and a unit may have 4."),
        ("bear-rider", "regular", "units[1].figures: bears share a unit with neither"),
        ("width = 36", "width = 145", "width: must be from 24in to 144in, not 145in."),
        ("[18, 3]", "[18.001, 3]", "units[0].at[0]: expected inches with at most two decimals"),
        ("[18, 3]", "[18, nan]", "units[0].at[1]: expected inches"),
        ("[18, 3]", "[18, 1]", "units[0]: officer 6 at 14.5,0.3 is not wholly on the table."),
        ("[18, 3]", "[18, 13.7]", "stands on a stone wall."),
        ("[18, 3]", "[18, 29]", "is in contact with"),
        ("[18, 3]", "[7, 3]", "overlaps"),
        (", at = [18, 3]", "", "units[0].at: missing"),
        ("at = [31, 2]", "at = [31, 2], positions = [[28, 2], [31, 2], [34, 2]]", "units[1].at: give the"),
        ("[22, 13]", "[37, 13]", "barriers[0].points[1]: 37,13 is off the table, which is 36in by 36in."),
        ("[[25, 9]]", "[[25, 10]]", "buildings[0].doors[0]: 25,10 is on no side of the building."),
        ("[[25, 9]]", "[[23.5, 9]]", "buildings[0].doors[0]: an opening is 2in wide"),
        ("side = 1", "side = 0", "units"),
        ('"north"', '"south"', "edges: expected two different edges"),
        ("Red Bears", "red rifles", 'units[1].name: "red rifles" is used twice.'),
        ("Red Bears", "Red\\u001b[2J", "units[1].name"),
        ("turns = 5", "turns = 101", "turns: must be at most 100"),
    ],
)
def test_a_mistake_names_its_key(old, new, message):
    assert message in mistake(scenario=gnomes.read_toml(SKIRMISH.replace(old, new)))


def test_too_many_figures_or_barriers_are_refused():
    crowd = [{"name": f"U{i}", "side": i % 2, "figures": {"regular": 91}, "at": [9, 9]} for i in range(11)]
    assert mistake(scenario={"units": crowd}) == "units: there are 1,001 figures, and the limit is 1,000."
    zigzag = {"kind": "fence", "points": [[1, 1], [2, 2]] * 1001}
    assert "there are 2,001, and the limit is 2,000" in mistake(
        options={"barriers": [zigzag], "buildings": []}
    )


def test_typed_options_are_checked_by_the_game_itself():
    good = gnomes.new_match("wars").header.options
    first = good.units[0]
    for changes in (
        {"turns": 10**9},
        {"turns": None},
        {"width": 0},
        {"title": "\x1b[2J"},
        {"profiles": ()},
        {"weapons": ()},
        {"honey": (Point(-1, 0),)},
        {"barriers": good.barriers * 200},
        {"units": (replace(first, figures=()), *good.units[1:])},
        {"units": (replace(first, side=2), *good.units[1:])},
        {"units": (replace(first, figures=(Placement("regular", Point(1, 1)),) * 1001),)},
    ):
        with pytest.raises(gnomes.Refusal, match=": "):
            GAME.initial(replace(good, **changes), 2)


def test_w38_the_built_in_infantry_and_a_nation_from_a_file():
    options = gnomes.new_match("wars").header.options
    counts = Counter(each.profile for each in options.units[0].figures)
    assert counts == {"officer": 1, "priest": 1, "rifleman": 6, "sickle-and-hammer": 2, "grenadier": 2}
    nation = {
        "weapons": [{"name": "Crossbow", "dice": 3, "bands": [{"to": "40in", "needs": 2}]}],
        "profiles": [{"name": "Archer", "weapon": "crossbow", "move": 14}],
    }
    state = table("archer 10,2", "regular 10,45", **nation)
    assert events_of(events.ShotFired, state, "orders 0 to 10,10 then fire 1")[0].hits == 3


def test_w38_a_weapon_replaces_a_built_in_one_whatever_its_letter_case():
    state = table(
        "rifleman 10,2", "regular 10,45", weapons=[{"name": "Rifle", "bands": [{"to": 48, "needs": 2}]}]
    )
    assert events_of(events.ShotFired, state, "orders 0 fire 1")[0].hits == 1


def test_a_key_that_is_misplaced_under_a_heading_is_explained():
    text = GAME.scenarios["bombardment"].replace("turns = 8\n", "") + "Turns = 8\n"
    assert mistake(scenario=gnomes.read_toml(text)).startswith(
        "rosters[0].Turns: this key is for the whole scenario, so it goes above"
    )
