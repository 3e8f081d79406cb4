"""Plays many whole matches through the game's functions, with no log."""

import gnome_core as gnomes
from gnome_core.games.awakens import GAME
from tests.play import evolved


def passive(state, chance):
    return GAME.prompt(state).default


def greedy(state, chance):
    return GAME.greedy(GAME.view(state, state.active), GAME.choices(state), chance)


def outcomes(bot, seats, matches, **options):
    chance, initial = gnomes.QuickChance(seats), GAME.initial(GAME.read_options(options), seats)
    for _ in range(matches):
        state = evolved(GAME, initial, GAME.start(initial, chance))
        while GAME.prompt(state):
            state = evolved(GAME, state, GAME.decide(state, state.active, bot(state, chance), chance))
        yield GAME.outcome(state)


def percent_won(outcomes):
    won = [bool(outcome.winners) for outcome in outcomes]
    return 100 * sum(won) / len(won)
