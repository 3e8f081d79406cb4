"""The library's updates in JSON, against protobuf's `MessageToDict` for the same updates."""

import time
from copy import copy
from itertools import count

from google.protobuf.json_format import MessageToDict, ParseDict
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_api.v1.match_pb2 import Update
from gnome_core.engine.referee import Step
from tests.benchmarks.measure import Figure

UPDATES = 600


def bench_updates():
    """`MessageToDict` starts from a finished message, for which the rules have worked out a view and choices.

    The first figure likewise starts from those, though it still pays for notation and narration. The second
    is the whole call. Each update is made once, as a match is played, for the prompted seat.
    """
    for id in gnomes.GAME_IDS:
        seeds = count()
        ours, theirs = cpu_seconds(id, seeds, with_rules_done(copy(gnomes.find_game(id))))
        yield Figure(f"{id}: writing an update, against MessageToDict", ours / theirs, "times", at_most=0.2)
        ours, theirs = cpu_seconds(id, seeds, lambda match: match)
        yield Figure(f"{id}: the same, with its view and choices worked out too", ours / theirs, "times")
        yield Figure(f"{id}: an update, in all", ours * 1e6, "µs")


def with_rules_done(stand_in):
    """Returns a function that gives a match whose game answers `view` and `choices` from memory."""

    def prepare(match):
        view, choices = match.view(match.prompt.seat), tuple(match.choices)
        stand_in.view, stand_in.choices = lambda *_: view, lambda _: choices
        position = replace(match._position, terms=replace(match._position.terms, game=stand_in))
        return gnomes.Match(position, (Step(match.entries(match.seq - 1)[0], position), None))

    return prepare


def cpu_seconds(id, seeds, prepare):
    """Returns the mean time for one update, ours and then protobuf's, over whole matches."""
    ours = theirs = updates = 0
    while updates < UPDATES:
        match = gnomes.new_match(id, seed=next(seeds))
        while prompt := match.prompt:
            prepared = prepare(match)
            start = time.process_time()
            (update,) = prepared.updates(prompt.seat, match.seq - 1)
            ours += time.process_time() - start
            message = ParseDict(update, Update())
            start = time.process_time()
            MessageToDict(message, always_print_fields_with_no_presence=True)
            theirs += time.process_time() - start
            updates += 1
            match = match.submit(prompt.seat, match.suggest("random"))
    return ours / updates, theirs / updates
