"""The library's updates in JSON, against protobuf's `MessageToDict` for the same updates."""

import time
from itertools import count

from google.protobuf.json_format import MessageToDict, ParseDict

import gnome_core as gnomes
from gnome_api.v1.match_pb2 import Update
from tests.benchmarks.measure import Figure


def bench_updates():
    """Each update is made once, as a match is played, for the seat that is prompted and so has choices.

    Our side is the whole call: the view, the choices, their text and the narration, as well as the JSON.
    Protobuf's side starts from a finished message.
    """
    for id in gnomes.GAME_IDS:
        ours = theirs = updates = 0
        for seed in count():
            match = gnomes.new_match(id, seed=seed)
            while prompt := match.prompt:
                start = time.process_time()
                (update,) = match.updates(prompt.seat, match.seq - 1)
                ours += time.process_time() - start
                message = ParseDict(update, Update())
                start = time.process_time()
                MessageToDict(message, always_print_fields_with_no_presence=True)
                theirs += time.process_time() - start
                updates += 1
                match = match.submit(prompt.seat, match.suggest("random"))
            if updates >= 500:
                break
        yield Figure(f"{id}: an update in JSON", ours / updates * 1e6, "µs")
        yield Figure(f"{id}: an update in JSON, against MessageToDict", ours / theirs, "times", at_most=0.2)
