"""`gnomes simulate`, checked against the logs that it writes and on a game whose result is known."""

import json
from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_cli.main import main
from gnome_core import kit
from gnome_core.games import registered


class Options(kit.Value):
    favoured: int = 0
    note: str = ""


class State(kit.Value):
    options: Options
    over: bool = False


class Finish(kit.Command, tag="finish"):
    pass


class Finished(kit.Event, tag="finished"):
    pass


class Rigged(kit.BaseGame):
    """The favoured seat wins whatever is played. If there is no such seat, the match is drawn."""

    id, title, seat_counts = "rigged", "Rigged", (2,)
    schema = kit.Schema(Options, Finish, Finished, Finished, State)

    def initial(self, options, seats):
        return State(options)

    def prompt(self, state):
        return None if state.over else kit.Question(0, "finish", "", Finish())

    def choices(self, state):
        return [] if state.over else [Finish()]

    def decide(self, state, seat, command, chance):
        return (Finished(),)

    def concede(self, state, seat):
        return (Finished(),)

    def evolve(self, state, event):
        return kit.replace(state, over=True)

    def outcome(self, state):
        winners = tuple(seat for seat in (0, 1) if seat == state.options.favoured)
        ranks = tuple(2 if winners and seat not in winners else 1 for seat in (0, 1))
        return kit.Outcome(ranks, (0, 0), winners, "won" if winners else "drawn") if state.over else None


@pytest.fixture
def simulate(capsys):
    def run(line, *flags):
        with registered(Rigged()):
            assert main(["simulate", "--seed", "1", *line.split(), *map(str, flags)]) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return run


def logs_in(folder):
    return [gnomes.load(path.read_bytes()) for path in sorted(folder.glob("*.jsonl"))]


def statistics_of(report):
    return {(each["topic"], each["name"]): each["value"] for each in report["statistics"]}


def test_shared_wins_are_split_and_sweet_counts_its_blocks_and_closes(simulate, tmp_path):
    report = simulate("sweet --seats 4 --option deals=1 --matches 12 --json --logs", tmp_path)
    played = logs_in(tmp_path)
    assert sum(seat["win_rate"] for seat in report["seats"]) > 1
    for number, seat in enumerate(report["seats"]):
        won = [1 / len(each.outcome.winners) for each in played if number in each.outcome.winners]
        low, high = seat["win_share_interval"]
        assert low <= seat["win_share"] == pytest.approx(sum(won) / 12)
        assert seat["win_share"] < high
    assert (report["endings"], report["draws"]) == ({"deals_played": 12}, 0)

    story = " ".join(line for each in played for line in each.narrate())
    found = statistics_of(report)
    assert found["Combinations blocked", "all"] == story.count(" blocks with ") / story.count(" lays ")
    assert found["Deals", "closed"] == story.count(" closes, ") / 12
    assert (
        found["Deals", "a given seat scores nothing"] == sum(m.outcome.scores.count(0) for m in played) / 48
    )


def test_a_team_keeps_its_whole_win_and_awakens_counts_its_losses(simulate, tmp_path):
    report = simulate("awakens --bots passive --option rounds=2 --matches 30 --json --logs", tmp_path)
    played = logs_in(tmp_path)
    assert report["endings"] == Counter(each.outcome.reason for each in played)
    assert [seat["win_share"] for seat in report["seats"]] == [report["endings"]["survived"] / 30] * 2
    lost = [each for each in played if not each.outcome.winners]
    from_lots = [each for each in lost if each.events()[-3].move.start in each.view().board.lots]
    causes = {name: value for (topic, name), value in statistics_of(report).items() if "Losses" in topic}
    assert causes["one roll from a lot"] == len(from_lots) / len(lost)
    assert sum(causes.values()) == pytest.approx(1)


def test_rotating_tells_the_seat_from_the_bot(simulate):
    assert "Add --rotate" in simulate("rigged --bots passive,random")
    report = simulate("rigged --bots passive,random --rotate --matches 20 --json")
    assert (report["seeds"], report["matches"], report["statistics"]) == (20, 40, [])
    assert [each["win_share"] for each in report["seats"] + report["bots"]] == [1, 0, 0.5, 0.5]
    assert {gap["topic"]: gap["noise"] for gap in report["gaps"]} == {
        "Wins by seat": False,
        "Wins by bot": True,
    }


def test_equal_bots_are_not_rotated_and_a_few_matches_prove_nothing(simulate):
    printed = simulate("rigged --rotate --matches 3")
    assert "3 matches" in printed
    assert "This may be noise" in printed


def test_a_variant_is_compared_with_the_first(simulate):
    report = simulate("rigged --vary favoured=0,1,2 --matches 10 --json")
    assert (report["matches"], report["draws"], report["endings"]) == (30, 10, {"drawn": 10, "won": 20})
    changes = [
        {each["name"]: each["difference"] for each in variant["changes"] if not each["noise"]}
        for variant in report["variants"]
    ]
    assert changes == [{}, {"seat 0": -1, "seat 1": 1}, {"seat 0": -1, "no winner": 1, "won": -1, "drawn": 1}]


def test_variants_share_their_seeds_and_may_be_lists(simulate, tmp_path):
    simulate(
        "awakens --bots passive --matches 1 --vary arrow_die=[in,clockwise],[out,clockwise] --logs", tmp_path
    )
    one, other = logs_in(tmp_path)
    assert one.view().board.lots == other.view().board.lots
    assert {each.header.options.arrow_die[0] for each in (one, other)} == {"in", "out"}


def test_the_report_is_one_file_in_which_users_text_stays_text(simulate, tmp_path):
    hostile = '"><script>\x1b'
    printed = simulate(
        "rigged --matches 10 --vary", f"note=a,{hostile}", "--seed", hostile, "--report", tmp_path / "r"
    )
    page = (tmp_path / "r").read_text()
    assert "&lt;script&gt;" in page
    assert "Matches by length" in page
    assert page.count("<svg") > 8
    assert [each for each in ("<script", "\x1b", "src=", "href=") if each in page] == []
    assert "\x1b" not in printed


PITCHED = ["simulate", "wars", "--scenario", "pitched", "--option", "turns=1", "--bots", "passive"]


def test_rotation_plays_each_army_on_each_side_and_credits_its_own_wins(tmp_path, capsys):
    (tmp_path / "few.toml").write_text('name = "Few"\nunits = [{ name = "Few", figures = { regular = 1 } }]')
    armies = ["--army", str(tmp_path / "few.toml"), "--army", "german", "--bots", "greedy"]
    assert (
        main([*PITCHED, *armies, "--rotate", "--matches=2", "--seed=1", "--json", f"--logs={tmp_path}"]) == 0
    )
    matches = [gnomes.load(each.read_bytes()) for each in tmp_path.glob("*.jsonl")]
    fielded = [tuple(army.name for army in each.header.options.armies) for each in matches]
    assert Counter(fielded) == {("Few", "German"): 2, ("German", "Few"): 2}
    won = sum(
        each.outcome.winners == (sides.index("German"),) for each, sides in zip(matches, fielded, strict=True)
    )
    shares = {each["army"]: each["win_share"] for each in json.loads(capsys.readouterr().out)["armies"]}
    assert shares["german"] == won / 4 > shares[str(tmp_path / "few.toml")]


@pytest.mark.parametrize("armies", [[], ["--army", "swiss", "--army", "german"]])
def test_a_varied_army_needs_one_opponent(armies, capsys):
    assert main([*PITCHED, *armies, "--vary", "army=russian,swiss"]) == 2
    assert "needs one --army" in capsys.readouterr().err
