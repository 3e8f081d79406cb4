"""`gnomes scenario`."""

import json

import pytest

import gnome_core as gnomes
from gnome_cli.main import main

BUILT_IN = [(id, name) for id in gnomes.GAME_IDS for name in gnomes.find_game(id).scenarios]


@pytest.fixture
def check(tmp_path, capsys):
    def run(text, *flags):
        (tmp_path / "mine.toml").write_text(text)
        code = main(["scenario", "check", str(tmp_path / "mine.toml"), *flags])
        return code, "".join(capsys.readouterr())

    return run


def test_list_names_every_games_scenarios(capsys):
    assert main(["scenario", "list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["scenarios"]
    assert [(each["game"], each["name"]) for each in listed] == BUILT_IN


@pytest.mark.parametrize(("game", "name"), BUILT_IN)
def test_check_accepts_what_show_prints(game, name, check, capsys):
    assert main(["scenario", "show", name.upper(), "--game", game]) == 0
    code, output = check(capsys.readouterr().out, "--json")
    assert (code, json.loads(output)["game"]) == (0, game)


@pytest.mark.parametrize(
    ("text", "flags", "game", "seats"),
    [
        ("Teams = true", (), "sweet", 4),
        ("Width = 40", (), "wars", 2),
        ("buildings = []", (), "wars", 2),
        ('GAME = "Sweet"', (), "sweet", 3),
        ("", ("--game", "wars"), "wars", 2),
    ],
)
def test_the_game_and_the_seats_are_worked_out(check, text, flags, game, seats):
    report = json.loads(check(text, "--json", *flags)[1])
    assert (report["valid"], report["game"], report["seats"]) == (True, game, seats)


def test_a_mistake_exits_with_1_and_an_unreadable_file_with_2(check):
    code, output = check("width = 40\ndepht = 30", "--json")
    assert (code, json.loads(output)["key"]) == (1, "depht")
    assert json.loads(check('game = "wars."', "--json")[1])["key"] == "game"
    assert check('game = "sweet"', "--game", "wars")[0] == 1
    for text, message in (
        ("width = ", "not valid TOML"),
        ("```toml\nwidth = 40\n```", "Markdown"),
        ("", "Cannot tell which game"),
    ):
        code, output = check(text)
        assert (code, message in output) == (2, True)
    assert main(["scenario", "show", "skirmsh"]) == main(["scenario", "check", "absent.toml"]) == 2


def test_draw_shows_the_table(check):
    assert "Objective 1: Crossroads at 18,18" in check("width = 40", "--draw")[1]


def test_an_army_is_listed_shown_checked_and_priced(check, capsys):
    assert main(["scenario", "list", "--json"]) == 0
    assert [each["name"] for each in json.loads(capsys.readouterr().out)["armies"]] == [
        "russian",
        "swiss",
        "german",
    ]
    assert main(["scenario", "show", "Swiss"]) == 0
    text = capsys.readouterr().out
    assert json.loads(check(text, "--json")[1])["cost"] == 300
    code, said = check(text.replace('game = "wars"', "").replace("marksman = 6", "marksmen = 6"))
    assert code == 1
    assert 'units[0].figures: "marksmen" is not defined. Did you mean "marksman"?' in said
    assert check(text, "--rules", "1")[0] == 1


def test_army_flags_become_the_option_in_side_order(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text('name = "Mine"\nunits = [{ name = "Foot", roster = "regulars" }]')
    flags = ["--army", str(tmp_path / "mine.toml"), "--army", "german", "--bots", "passive", "--matches", "1"]
    assert main(["simulate", "wars", *flags, "--logs", str(tmp_path / "logs")]) == 0
    (log,) = (tmp_path / "logs").iterdir()
    assert [each.name for each in gnomes.load(log.read_bytes()).header.options.armies] == ["Mine", "German"]
    assert main(["simulate", "sweet", *flags]) == 2
    assert "has no armies" in capsys.readouterr().err


def test_an_army_is_told_from_a_scenario_and_a_missing_cost_is_pointed_out(tmp_path, capsys):
    file = tmp_path / "mob.toml"
    army = 'name = "Mob"\nprofiles = [{ name = "lout" }]\nunits = [{ name = "Mob", figures = ["lout"] }]'
    file.write_text(army)
    assert main(["scenario", "check", str(file)]) == 0
    assert 'No cost is given for "lout"' in capsys.readouterr().out
    assert main(["simulate", "wars", "--scenario", str(file)]) == 2
    assert "this file is an army" in capsys.readouterr().err
    file.write_text(army.replace('["lout"]', '["lout"], at = [3, 3]'))
    assert main(["scenario", "check", str(file)]) == 1
    assert "units[0].at: no such key" in capsys.readouterr().out
