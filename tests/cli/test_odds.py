"""Tests of `gnomes odds`."""

import json

import pytest

from gnome_cli.main import main


@pytest.mark.parametrize(
    ("line", "chances"),
    [
        ("shot Rifle 12in", {"down": "2/3"}),
        ("shot rifle 12.01", {"down": "1/2"}),
        ("shot rifle 30 --cover hard", {"down": "0"}),
        ("shot pistol 6 --cover Hard", {"down": "5/9"}),
        ("shot carbine 6 --moving --bear", {"hit": "1/2", "down": "1/4"}),
        ("shot egg 8", {"down": "1"}),
        ("shot egg 8 --opening", {"down": "1/2"}),
        ("shot long-rifle 42 --scenario bombardment", {"down": "1/3"}),
        ("shot machine-gun 12", {"down": "242/243"}),
        ("shot rifle 12 --target Rabbit-Lancer", {"hit": "2/3", "down": "4/9"}),
        ("shot rifle 12 --target bear-rider --army swiss", {"down": "1/3"}),
        ("melee rabbit-lancer halberdier", {"tie": "1/10"}),
        ("treatment priest", {"revived": "1/2"}),
        ("melee officer d6", {"win": "9/16", "tie": "1/8", "lose": "5/16"}),
        ("melee regular rifleman --close-order", {"win": "5/18", "lose": "7/12"}),
        ("melee rifleman regular --close-order", {"win": "5/12"}),
        ("melee D10+2 Sickle_and_Hammer", {"tie": "3/40"}),
        ("melee d6,d6 d8", {"win": "125/288"}),
        ("howitzer 24 --crew 1", {"explosion": "8053/839808", "4 hits": "1/16"}),
        ("howitzer 36 --scenario bombardment", {"direct": "1/3"}),
        ("howitzer 48.01", {"direct": "1/6"}),
        ("bears --honey", {"free": "25/36", "halted": "5/36", "honey": "1/6"}),
        ("bears --hold", {"free": "1"}),
    ],
)
def test_exact_chances(line, chances, capsys):
    assert main(["odds", *line.split(), "--json"]) == 0
    found = {row["outcome"]: row["exact"] for row in json.loads(capsys.readouterr().out)["odds"]}
    assert {outcome: found[outcome] for outcome in chances} == chances


def test_the_table_for_people(capsys):
    assert main(["odds", "howitzer", "10"]) == 0
    assert "explosion 18.444%" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "required"),
        ("shot rifel 3", 'Did you mean "rifle"'),
        ("shot pistol 13", "the pistol reaches 12in"),
        ("shot rifle far", "expected inches"),
        ("melee d6,d6 d6,d6", "W19"),
        ("treatment rifleman", "not a medic"),
        ("shot rifle 3 --army swis", 'Did you mean "swiss"'),
        ("melee d1 d6", "not a profile"),
        ("howitzer 24.01 --scenario bombardment", "dead zone"),
        ("howitzer 35.99 --scenario bombardment", "dead zone"),
    ],
)
def test_a_mistake_is_one_line(line, message, capsys):
    assert main(["odds", *line.split()]) == 2
    assert message in capsys.readouterr().err
