"""A program bot that searches, with nothing but the library's public API.

For each sample it guesses the hidden cards, and plays each candidate from that guess to the end of the game.
It keeps the heuristic's move unless the samples show that another is clearly better.
"""

import argparse
import json
import random
import statistics
import sys
import time
from contextlib import suppress
from itertools import count

import gnome_core as gnomes

CANDIDATES = 3
MIN_SAMPLES = 5

parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
parser.add_argument("game", help="loaded before the first line is read, so that it counts as start-up")
parser.add_argument("--rules", type=int, help="the match's rules revision; default: the newest")
parser.add_argument("--seconds", type=float, default=0.5, help="the most to spend on one move")
args = parser.parse_args()
game = gnomes.find_game(args.game, args.rules)


def playout(state, seat, command, chance, deadline):
    """Returns the seat's final score, less the mean of all the scores unless the game is cooperative."""
    mover = seat
    while time.monotonic() < deadline:
        for event in game.decide(state, mover, command, chance):
            state = game.evolve(state, event)
        if outcome := game.outcome(state):
            return outcome.scores[seat] - (0 if game.cooperative else statistics.mean(outcome.scores))
        mover = game.prompt(state).seat
        command = game.greedy(game.view(state, mover), game.choices(state), chance)
    raise TimeoutError


def search(view, seat, choices, deadline):
    heuristic = game.greedy(view, choices, gnomes.QuickChance(0))
    others = [each for each in choices if each != heuristic]
    gains = {each: [] for each in random.sample(others, min(len(others), CANDIDATES - 1))}
    with suppress(TimeoutError):
        for sample in count() if gains else ():
            # Every candidate gets the same guess and the same dice, so that luck cancels out.
            guess = game.resample(view, gnomes.QuickChance(f"guess {sample}"))
            baseline = playout(guess, seat, heuristic, gnomes.QuickChance(sample), deadline)
            for command, found in gains.items():
                found.append(playout(guess, seat, command, gnomes.QuickChance(sample), deadline) - baseline)
    sure_gains = {heuristic: 0} | {
        command: statistics.mean(found) - 2 * statistics.stdev(found) / len(found) ** 0.5
        for command, found in gains.items()
        if len(found) >= MIN_SAMPLES
    }
    best = max(sure_gains, key=sure_gains.get)
    if best != heuristic:
        print(f"# {game.notation(best)} beats {game.notation(heuristic)} by {sure_gains[best]:.1f}")
    return best


for line in sys.stdin:
    snapshot = json.loads(line)["snapshot"]
    prompt, seconds = snapshot["prompt"], args.seconds
    if "deadline" in prompt:  # Spend at most a twentieth of the time that is left.
        seconds = min(seconds, (int(prompt["deadline"]) - int(snapshot["clocks"]["serverTime"])) / 20_000)
    view = gnomes.view_from_json(snapshot["view"])
    choices = [game.parse(choice["text"]) for choice in prompt["choices"]]
    print(game.notation(search(view, prompt["seat"], choices, time.monotonic() + seconds)), flush=True)
