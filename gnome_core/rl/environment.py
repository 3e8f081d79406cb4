"""One agent-environment cycle for every game that has an encoding."""

import secrets
from collections.abc import Mapping
from itertools import chain
from operator import index
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import logger, spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from gnome_core.creation import new_match
from gnome_core.encoding import Encodes
from gnome_core.games import find_game, game_ids
from gnome_core.match import Match
from gnome_core.refusal import Code, Refusal, bad_option, malformed
from gnome_core.text.phrases import hint, listed, quoted
from gnome_core.values import Command, Seat, Value

Observation = dict[str, NDArray[Any]]

_RENDER_MODES = ("ansi", "human")


class Environment(AECEnv[str, Observation, SupportsIndex | None]):  # type: ignore[misc]
    """`env` makes one. Seat N is the agent "player_N", and every episode is a real match with a log."""

    def __init__(self, sample: Match, render_mode: str | None) -> None:
        """`sample` is any match with the right game, seats and options."""
        game, header = sample.game, sample.header
        if not isinstance(game, Encodes):
            others = listed(id for id in game_ids() if isinstance(find_game(id), Encodes))
            raise bad_option("game", f"{game.title} has no environment. These have one: {others}.")
        if render_mode not in (None, *_RENDER_MODES):
            advice = hint(str(render_mode), _RENDER_MODES)
            raise bad_option("render_mode", f"there is no mode {quoted(render_mode)}. {advice}")
        self.metadata = {
            "name": f"gnome_{game.id}_v{game.revision}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(header.seats)]
        self.agents: list[str] = []
        self._header = header
        self._encoding = game.encoding(header.options, header.seats)
        self._match: Match | None = None
        self._legal: dict[int, Command] = {}
        self._seed, self._episode = secrets.token_hex(32), 0
        self.layout: dict[str, slice] = {}
        """Where each named feature lies in an observation."""
        self._make_spaces(sample.view(0))

    @property
    def match(self) -> Match:
        """The episode so far, to export, narrate or ask for a suggestion. It holds every seat's secrets."""
        if self._match is None:
            raise Refusal(Code.NOT_STARTED, "", "There is no episode yet: call reset() first.")
        return self._match

    @property
    def legal_actions(self) -> dict[int, Command]:
        """The selected agent's legal actions, each with the command that it stands for."""
        return dict(self._legal)

    def action_for(self, command: Command | str) -> int:
        """Returns the action that plays a command, or its text, at this step."""
        match = self.match
        if refusal := match.validate(match.prompt.seat if match.prompt else 0, command):
            raise refusal
        # Some commands can be written in several ways, so compare it in the form that notation gives.
        wanted = match.game.parse(command if isinstance(command, str) else match.game.notation(command))
        return next(action for action, choice in self._legal.items() if choice == wanted)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes the later episodes too. `options` is ignored, because `env` has fixed the spaces."""
        self._seed, self._episode = (self._seed, self._episode + 1) if seed is None else (str(seed), 0)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        text = f"{self._seed}/{self._episode}" if self._episode else self._seed
        header = self._header
        game, seats, rules = header.game, header.seats, header.rules
        self._enter(new_match(game, seats, seed=text, options=header.options, names=self.agents, rules=rules))

    def observe(self, agent: str) -> Observation:
        seat, prompt = self._seat(agent), self.match.prompt
        features = self._encoding.features(self.match.view(seat))
        mask = np.zeros(self._encoding.actions, np.int8)
        if prompt and prompt.seat == seat:
            mask[list(self._legal)] = 1
        values = np.fromiter(chain.from_iterable(feature.values for feature in features), np.float32)
        return {"observation": values, "action_mask": mask}

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask forbids raises Refusal, and changes nothing."""
        if prompt := self.match.prompt:
            self._enter(self.match.submit(prompt.seat, self._command(action)))
        elif self.agents:
            self._was_dead_step(action)
        else:
            raise Refusal(Code.MATCH_OVER, "", "The episode is over: call reset().")

    def render(self) -> str | None:
        """Draws the selected agent's view. The mode "ansi" returns it, and "human" prints it."""
        if self.render_mode is None:
            logger.warn("There is nothing to render, since env() was given no render_mode.")
            return None
        text = self.match.render(self._seat(self.agent_selection) if self.match.prompt else None)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _make_spaces(self, view: Value) -> None:
        highs: list[int] = []
        for feature in self._encoding.features(view):
            self.layout[feature.name] = slice(len(highs), len(highs) + len(feature.values))
            highs += [max(feature.maximum, 1)] * len(feature.values)
        high, actions = np.array(highs, np.float32), self._encoding.actions
        # Each agent has spaces of its own, because a space holds the generator that it samples with.
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, high), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def _seat(self, agent: str) -> Seat:
        if agent not in self.possible_agents:
            message = f"There is no agent {quoted(agent)}. {hint(str(agent), self.possible_agents)}"
            raise Refusal(Code.NO_SUCH_SEAT, "", message)
        return self.possible_agents.index(agent)

    def _command(self, action: SupportsIndex | None) -> Command:
        try:
            number = index(action)  # type: ignore[arg-type]
        except TypeError:
            raise malformed(f"An action is a whole number, not {quoted(repr(action))}.") from None
        if number not in self._legal:
            message = f"Action {quoted(number)} is not in the action mask of {self.agent_selection}."
            raise Refusal(Code.NOT_ALLOWED, "", message)
        return self._legal[number]

    def _enter(self, match: Match) -> None:
        self._match, self._legal = match, {}
        if prompt := match.prompt:
            choices = match.choices
            actions = self._encoding.number(match.view(prompt.seat), choices)
            self._legal = dict(zip(actions, choices, strict=True))
            self.agent_selection = self.possible_agents[prompt.seat]
        elif outcome := match.outcome:
            for seat, agent in enumerate(self.agents):
                self.rewards[agent] = float(self._encoding.reward(outcome, seat))
                self.terminations[agent] = True
                self.infos[agent] = {"score": outcome.scores[seat], "won": seat in outcome.winners}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()


def env(
    game: str,
    seats: int | None = None,
    *,
    options: Value | Mapping[str, object] | None = None,
    scenario: str | Mapping[str, object] | None = None,
    render_mode: str | None = None,
    rules: int | None = None,
) -> Environment:
    """Returns a PettingZoo AEC environment. `render_mode` is "ansi" or "human". See `new_match` too."""
    sample = new_match(game, seats, seed=0, options=options, scenario=scenario, rules=rules)
    return Environment(sample, render_mode)
