import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnome_core import Refusal, read_toml
from gnome_core.games import registered
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.pairing import estimates
from tests.core.tournament.events import play, table
from tests.plugins import nim_module

REMOTE = [{"name": "a", "bot": "greedy"}, {"name": "far", "remote": True}]
THREE = table(3)["entrants"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"format": "swis"}, 'format: "swis" is not allowed here. Did you mean "swiss"?'),
        ({"round": 3}, 'round: no such key. Did you mean "rounds"?'),
        ({"game": "sweat"}, 'game: There is no game "sweat". Did you mean "sweet"?'),
        ({"tiebreaks": ["bucholz"]}, 'tiebreaks[0]: "bucholz" is not allowed here. Did you mean "buchholz"?'),
        ({"options": {"deal": 1}}, 'options.deal: no such key. Did you mean "deals"?'),
        ({"clock": {"bank": 1}}, 'clock.bank: no such key. Did you mean "bank_ms"?'),
        ({"clock": "none"}, "clock: expected seconds"),
        ({"clock": 0}, "clock: with neither bank_ms nor grace_ms"),
        ({"join_timeout": 0}, "join_timeout: must be above 0"),
        ({"startup": "soon"}, "startup: expected seconds"),
        ({"memory": 256}, 'memory: expected a size with its unit, such as "256MB"'),
        ({"memory": "256kB"}, "memory: must be from 1MB"),
        ({"processes": 0}, "processes: must be at least 1"),
        ({"scratch": "8MB"}, "scratch: applies only in the sandbox"),
        ({"sandbox": True, "sandbox_paths": [" "]}, "sandbox_paths[0]: expected a path"),
        ({"entrants": [*THREE, {"bot": "random", "folder": "a"}]}, "entrants[3].folder: only an entrant"),
        ({"seats": 2}, "seats: Gnome sweet Gnome is for 3 or 4"),
        ({"format": "league"}, "format: a league is for a cooperative game"),
        ({"game": "awakens"}, "format: "),
        ({"rules": 99}, 'rules: There is no rules revision 99 of "sweet" here, only 1 and 2.'),
        ({"rules": "new"}, "rules: expected a whole number"),
        ({"rounds": 65}, "rounds: a swiss has at most 64"),
        ({"points_by_rank": [3, 1, 0]}, "points_by_rank: a table of 4 needs 4 numbers"),
        ({"points_by_rank": [0, 1, 2, 3]}, "points_by_rank: the numbers must fall"),
        ({"sprt": {}}, 'sprt: a test needs format = "gauntlet"'),
        ({"format": "gauntlet", "sprt": {"elo1": -5}}, "sprt.elo1: must be above elo0"),
        ({"paired_seeds": True, "games_per_pairing": 3}, "games_per_pairing: with paired seeds"),
        ({"paired_seeds": True, "entrants": REMOTE + THREE}, 'paired_seeds: "far" is remote'),
        ({"format": "gauntlet", "entrants": REMOTE}, 'entrants[1].remote: "far" would hold several seats'),
        ({"entrants": THREE[:2]}, "entrants: this swiss needs at least 3, not 2"),
        ({"entrants": [*THREE, {"bot": "gredy"}]}, 'entrants[3].bot: there is no bot "gredy". Did you mean'),
        ({"entrants": [*THREE, {"name": "E0 ", "bot": "random"}]}, 'entrants[3].name: "E0" is already'),
        ({"entrants": [*THREE, {"name": "x"}]}, "entrants[3]: needs exactly one of"),
        ({"entrants": [*THREE, {"name": "x", "command": []}]}, "entrants[3].command: expected a list"),
        ({"entrants": [*THREE, {"name": "\x1b[2J", "remote": True}]}, "entrants[3].name: "),
        ({"entrants": [*THREE, {"bot": "random", "Rounds": 2}]}, "entrants[3].rounds: this key is for the"),
        (table(4097), "entrants: must be at most 4,096"),
        (table(4096, format="round-robin"), "entrants: this round-robin would have"),
    ],
)
def test_a_mistake_is_named_by_its_key(keys, message):
    with pytest.raises(Refusal) as caught:
        read_definition(table() | keys)
    assert str(caught.value).startswith(message)


VALUES = st.recursive(
    st.one_of(st.booleans(), st.integers(-2, 9), st.decimals(), st.text(max_size=4)),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["elo0", "deals", "bot"]), inner)
    ),
    max_leaves=5,
)
KEYS = """name rules format rounds seats clock options scenario points_by_rank tiebreaks sprt join_timeout
seed entrants game startup sandbox sandbox_paths memory processes scratch"""


@pytest.mark.slow
@settings(max_examples=120)
@given(st.sampled_from(KEYS.split()), VALUES)
def test_any_value_is_either_read_or_refused_by_key(key, value):
    try:
        found = read_definition(table(format="gauntlet") | {key: value}).plan.name
    except Refusal as refusal:
        found = refusal.details["field"]
    assert found.startswith(key) or found in ("tournament", str(value).strip())


def test_a_file_as_people_save_it_is_the_same_tournament():
    clean = 'game="sweet"\nformat="round-robin"\nclock="90+0.5"\n'
    clean += "".join(f'[[entrants]]\nbot="{bot}"\n' for bot in ("greedy", "random", "passive"))
    typed = (
        clean.replace("round-robin", " Round Robin").replace("bot=", "Bot = ").replace("greedy", "Greedy ")
    )
    typed = typed.replace('"90+0.5"', "{ Bank-MS = 90000, increment_ms = 500 }").replace("\n", "\r\n")
    assert read_definition(read_toml(typed.encode("utf-16"))) == read_definition(read_toml(clean))


def test_sandboxed_programs_play_a_match_on_each_core_and_resume_on_any_machine():
    small, large = (read_definition(table(sandbox=True), cores=cores) for cores in (2, 32))
    assert (small.plan.concurrency, large.plan.concurrency, small.digest) == (2, 32, large.digest)
    assert read_definition(table(sandbox=True, concurrency=5), cores=2).plan.concurrency == 5
    assert read_definition(table(), cores=2).plan.concurrency == 8


@pytest.mark.parametrize("size", ["512MB", " 512 mib", "512m", "0.5GB", "524288kB"])
def test_a_size_is_read_as_people_write_it(size):
    assert read_definition(table(memory=size)).limits.memory == 512 * 1024 * 1024


def test_options_that_need_four_seats_rule_out_tables_of_three():
    assert read_definition(table(7, options={"teams": True})).plan.sizes == (4,)


def test_allied_commanders_play_only_if_the_file_asks_for_their_seats():
    wars = table(8, game="wars", scenario="pitched", options={"armies": ["swiss", "german"]})
    assert read_definition(wars).plan.sizes == (2,)
    assert read_definition(wars | {"seats": 4}).plan.sizes == (4,)


def nim_for(*seat_counts):
    return registered(type("Other", (nim_module().Nim,), {"seat_counts": seat_counts})())


def test_a_competitive_format_leaves_out_a_games_table_of_one():
    with nim_for(3, 1, 2):
        assert read_definition(table(game="nim")).plan.sizes == (3, 2)
        with pytest.raises(Refusal, match="seats: a swiss needs tables of at least 2"):
            read_definition(table(game="nim", seats=1))


def test_a_game_for_one_seat_is_played_as_a_league():
    with nim_for(1):
        league = read_definition(table(2, game="nim", format="league", rounds=1)).plan
        assert play(league).played_tables() == [(0,), (1,)]
        with pytest.raises(Refusal, match='is for one seat, so its format is "league"'):
            read_definition(table(game="nim"))


def test_the_longest_duration_on_paper():
    """Three rounds of ten tables, eight at a time, take six batches of four banks and a minute to join."""
    entrants = [*table(37)["entrants"], *REMOTE]
    plan = read_definition(table(entrants=entrants, rounds=3)).plan
    assert (estimates.matches(plan), estimates.longest(plan)) == (30, estimates.Duration(6 * 180_000, None))


def test_time_for_each_prompt_makes_the_duration_an_allowance():
    longest = estimates.longest(read_definition(table(rounds=1, clock={"grace_ms": 1000})).plan)
    assert longest.ms == 1000 * longest.prompts > 500_000


def test_the_library_and_a_server_load_nothing_heavy_until_it_is_needed():
    program = """import sys, gnome_core
from gnome_core import *
assert "gnome_core.tournament" not in sys.modules
import gnome_server.server
assert not {"rustworkx", "openskill", "jinja2"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)
