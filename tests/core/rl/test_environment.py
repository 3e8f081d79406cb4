import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import gnome_core as gnomes
from gnome_core import rl
from gnome_core.encoding import Encodes
from tests.core.games.test_harness import KITS

ENCODED = [id for id in gnomes.GAME_IDS if isinstance(gnomes.find_game(id), Encodes)]
TABLES = {f"{id}-{name}": {"game": id, **table} for id in ENCODED for name, table in KITS[id].TABLES.items()}

every_table = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
every_game = pytest.mark.parametrize("id", ENCODED)


def started(*args, seed=1, **kwargs):
    env = rl.env(*args, **kwargs)
    env.reset(seed=seed)
    return env


def steps(env):
    """Yields before each step of an episode, which mixes random and greedy moves."""
    while env.match.prompt:
        yield env.agent_selection
        env.step(env.action_for(env.match.suggest("random" if env.match.seq % 3 else "greedy")))


def feature(env, agent, name):
    return env.observe(agent)["observation"][env.layout[name]].tolist()


def test_sweet_and_awakens_have_environments():
    assert {"sweet", "awakens"} <= set(ENCODED)


# PettingZoo exempts its own games with masks from these three by name.
@pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)
@every_table
def test_pettingzoos_own_tests_pass(table):
    env = rl.env(**table)
    for seat, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(seat)
    api_test(env, num_cycles=400)
    seed_test(lambda: rl.env(**table), num_cycles=30)


@every_game
def test_pettingzoos_render_test_passes(id):
    render_test(lambda render_mode: rl.env(id, render_mode=render_mode))


@every_table
def test_the_mask_and_the_choices_agree_one_to_one(table):
    env = started(**table)
    for agent in steps(env):
        observed, legal = env.observe(agent), env.legal_actions
        assert env.observation_space(agent).contains(observed)
        assert np.flatnonzero(observed["action_mask"]).tolist() == sorted(legal)
        assert list(legal.values()) == list(env.match.choices)
    assert gnomes.verify(env.match.export()).valid


@every_game
def test_each_action_plays_its_command_and_only_the_selected_agent_has_any(id):
    env = started(id)
    for agent, _ in zip(steps(env), range(8), strict=False):
        assert [each for each in env.agents if env.observe(each)["action_mask"].any()] == [agent]
        for action, command in list(env.legal_actions.items())[::40]:
            branch = deepcopy(env)
            branch.step(np.int64(action))
            assert branch.match == env.match.submit(env.match.prompt.seat, command)


@every_game
def test_an_observation_is_the_same_whatever_the_secrets(id):
    env, differed = started(id), 0
    game, header = env.match.game, env.match.header
    encoding = game.encoding(header.options, header.seats)
    for _ in zip(steps(env), range(40), strict=False):
        for seat, agent in enumerate(env.agents):
            twin = game.resample(env.match.view(seat), gnomes.QuickChance(seat))
            differed += twin != env.match.state
            numbers = [n for each in encoding.features(game.view(twin, seat)) for n in each.values]
            assert env.observe(agent)["observation"].tolist() == numbers
    assert differed


def test_sweet_shows_each_seat_its_own_hand_and_lists_the_seats_from_its_own():
    env = started("sweet")
    env.step(env.action_for("pick sea"))
    cards = list(type(env.match.view(0).hand[0]))
    for seat, agent in enumerate(env.agents):
        assert feature(env, agent, "hand") == [env.match.view(seat).hand.count(card) for card in cards]
    assert feature(env, "player_1", "active") == [1, 0, 0]
    assert feature(env, "player_1", "jokers") == [0] * 8 + [0, 0, 1, 0]
    assert feature(env, "player_1", "pile_size") == [80 - 3 * 5 - 1]


def test_an_action_of_sweet_always_means_the_same_command():
    env, meanings = started("sweet"), {}
    for _ in steps(env):
        assert all(meanings.setdefault(action, each) == each for action, each in env.legal_actions.items())
    assert len(meanings) > 200


def test_a_chase_in_awakens_moves_the_monster_in_the_same_row_of_the_observation():
    env, rows_by_action, renumbered = started("awakens", options={"breaches": 9}), {}, 0
    for agent in steps(env):
        rows = np.reshape(feature(env, agent, "monster_list"), (-1, 4 + 10 + 1))
        monsters = env.match.view().board.monsters
        assert [np.flatnonzero(row).tolist() for row in rows if row.any()] == [
            [each.spot.ring - 1, 4 + each.spot.spoke] + [14] * each.trapped for each in monsters
        ]
        for action, command in env.legal_actions.items():
            if hasattr(command, "monster"):
                row = [each.number for each in monsters].index(command.monster)
                assert rows_by_action.setdefault(action, row) == row
                renumbered += row != command.monster - 1
    assert renumbered


@pytest.mark.parametrize(
    ("id", "expected"),
    [
        ("sweet", lambda outcome, seat: 1 if seat in outcome.winners else -1),
        ("awakens", lambda outcome, seat: outcome.scores[seat]),
    ],
)
def test_the_reward_comes_at_the_end(id, expected):
    env, rewards = started(id), {}
    assert not any(env.last(observe=False)[1] for _ in steps(env))
    outcome = env.match.outcome
    for agent in env.agent_iter():
        _, rewards[agent], terminated, truncated, info = env.last()
        seat = env.possible_agents.index(agent)
        assert (terminated, truncated) == (True, False)
        assert info == {"score": outcome.scores[seat], "won": seat in outcome.winners}
        env.step(None)
    assert rewards == {agent: expected(outcome, seat) for seat, agent in enumerate(env.possible_agents)}
    with pytest.raises(gnomes.Refusal, match="call reset"):
        env.step(None)


def test_one_seed_settles_a_series_of_different_episodes():
    def series(seed):
        env = started("sweet", seed=seed)
        first = env.match
        env.reset()
        return first, env.match

    assert series(7) == series(7)
    assert len({*series(7), *series(8), *series(None), *series(None)}) == 8
    assert series(7)[0].state == gnomes.new_match("sweet", seed=7).state


@pytest.mark.parametrize("action", [0, -1, 10**30, None, 4.0, "4", [4]])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = started("sweet")
    before = env.match, env.agent_selection
    with pytest.raises(gnomes.Refusal, match=r"is not in the action mask|is a whole number"):
        env.step(action)
    assert (env.match, env.agent_selection) == before


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rl.env("swet"), 'Did you mean "sweet"'),
        (lambda: rl.env("wars"), "has no environment"),
        (lambda: rl.env("sweet", 2), "is for 3 or 4"),
        (lambda: rl.env("sweet", options={"deal": 1}), 'Did you mean "deals"'),
        (lambda: rl.env("sweet", render_mode="ascii"), "render_mode: there is no mode"),
        (lambda: rl.env("sweet").step(0), "call reset"),
        (lambda: started("sweet").observe("player_3"), "no agent"),
        (lambda: started("sweet").action_for("draw"), "pick an element"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(gnomes.Refusal, match=message):
        mistake()


def test_render_draws_the_selected_seats_view(capsys):
    env = started("sweet", render_mode="ansi")
    env.step(env.action_for("pick sea"))
    assert env.render() == env.match.render(1)
    assert not capsys.readouterr().out
    shown = started("sweet", render_mode="human")
    assert capsys.readouterr().out == shown.match.render(0) + "\n"
    with pytest.warns(UserWarning, match="no render_mode"):
        assert started("sweet").render() is None


def test_the_library_works_without_the_extra_and_says_how_to_get_it():
    program = """
import sys
sys.modules.update(numpy=None, gymnasium=None, pettingzoo=None)
import gnome_core as gnomes
for id in gnomes.GAME_IDS:
    gnomes.new_match(id).suggest("search:1")
import gnome_core.rl
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stderr.endswith("pip install '.[rl]'\n")
