"""Entrants who bring their own armies."""

import pytest

import gnome_core as gnomes
from gnome_core.tournament.definition.reader import read_definition
from tests.cli.tournament.hosts import tournament

GUARDS = 'name = "Guards"\nunits = [{ name = "Guards", figures = { regular = 4 } }]\n'
EVENT = """
game = "wars"
format = "round-robin"
scenario = "pitched"
options = { turns = 1 }
entrants = [
    { name = "Ada", bot = "passive", army = "guards.toml" },
    { name = "Bo", bot = "passive", Army = "swiss" },
    { name = "Cy", bot = "passive" },
]
"""


def test_an_army_follows_its_entrant_to_either_side_and_the_results_verify(tmp_path):
    (tmp_path / "event.toml").write_text(EVENT)
    (tmp_path / "guards.toml").write_text(GUARDS)
    tournament(tmp_path, "run", "event.toml", "--out", "out")
    matches = [gnomes.load(each.read_bytes()) for each in (tmp_path / "out").glob("*/*.jsonl")]
    fielded = {
        (match.names[side], side, army.name)
        for match in matches
        for side, army in enumerate(match.header.options.armies)
    }
    own = {(name, side, army) for name, army in (("Ada", "Guards"), ("Bo", "Swiss")) for side in (0, 1)}
    assert fielded == own | {("Cy", 0, "Russian"), ("Cy", 1, "German")}
    tournament(tmp_path, "verify", "out")


@pytest.mark.parametrize(
    ("keys", "army", "message"),
    [
        ({}, "swis", r'entrants\[1\].army: .*Did you mean "swiss"'),
        ({}, {"name": "A", "units": [{"name": "B", "roster": "howitser"}]}, r"\[1\].army.units\[0\].roster"),
        ({}, {"name": "A", "units": [{"name": "B", "figures": {"regular": 31}}]}, r'army: "A" costs 310'),
        ({"seats": 4}, "swiss", "only to tables of 2"),
        ({"scenario": "skirmish"}, "swiss", r"entrants\[0\].army: missing"),
        ({"scenario": "skirmish", "rules": 1}, "swiss", r"entrants\[1\].army: it needs rules revision 2"),
        ({"game": "sweet", "scenario": "balanced"}, "swiss", "has no armies"),
    ],
)
def test_an_army_that_cannot_play_is_refused_under_its_entrant(keys, army, message):
    entrants = [{"name": name, "bot": "passive"} for name in "abcd"]
    entrants[1]["army"] = army
    table = {"game": "wars", "format": "swiss", "scenario": "pitched", "entrants": entrants}
    with pytest.raises(gnomes.Refusal, match=message):
        read_definition(table | keys)
