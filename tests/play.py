"""Seeded play, for tests of every layer."""

from functools import cache

import gnome_core as gnomes


def play_on(match, bot="random", until=None):
    """Bots are reproducible from the match's seed. `bot` is one name, or one for each seat."""
    while match.prompt and match.seq != until:
        seat = match.prompt.seat
        match = match.submit(seat, match.suggest(bot if isinstance(bot, str) else bot[seat]))
    return match


@cache
def finished(game, seed="test", bot="random"):
    return play_on(gnomes.new_match(game, seed=seed), bot)


def evolved(game, state, events):
    for event in events:
        state = game.evolve(state, event)
    return state


def playout(game, state, chance):
    """Random play through the game's functions: yields (state, seat, command, events) for each move."""
    while question := game.prompt(state):
        choices = game.choices(state)
        command = choices[chance.below(len(choices))]
        events = game.decide(state, question.seat, command, chance)
        yield state, question.seat, command, events
        state = evolved(game, state, events)


class Loaded(gnomes.QuickChance):
    """Chance whose next `below` values are given. Once they are used up it is random."""

    def __init__(self, *values):
        super().__init__(0)
        self.values = list(values)

    def below(self, n):
        if not self.values:
            return super().below(n)
        assert 0 <= self.values[0] < n, f"{self.values[0]} is not below {n}"
        return self.values.pop(0)


def faces(*numbers):
    """Chance whose next dice show these faces."""
    return Loaded(*(number - 1 for number in numbers))
