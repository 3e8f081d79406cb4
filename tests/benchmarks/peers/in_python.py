"""One round of one Python peer, which prints how much it did in each second of CPU time."""

import random
import sys
import tempfile
import time

SECONDS = 1


def rate(work):
    work()
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        done += work()
    return done / spent


def open_spiel():
    """Chance nodes are played but not counted, as our dice and deals are not."""
    import pyspiel

    game = pyspiel.load_game("gin_rummy")

    def match():
        state, moves = game.new_initial_state(), 0
        while not state.is_terminal():
            moves += not state.is_chance_node()
            state.apply_action(random.choice(state.legal_actions()))
        return moves

    return rate(match)


def rlcard():
    """The game itself, without the environment's observation tensors."""
    from rlcard.games.gin_rummy import Game

    game = Game()

    def match():
        game.init_game()
        moves = 0
        while not game.is_over():
            game.step(random.choice(game.judge.get_legal_actions()))
            moves += 1
        return moves

    return rate(match)


def eventsourcing():
    from eventsourcing.application import Application
    from eventsourcing.domain import Aggregate, event

    class Table(Aggregate):
        def __init__(self):
            self.discards = []

        @event("Discarded")
        def discard(self, seat, cards):
            self.discards = [*self.discards[-40:], *cards]

    sys.modules[__name__].Table = Table  # Stored events name their class, which must be found again.
    for kind in (Table, Table.Created, Table.Discarded):
        kind.__qualname__ = kind.__qualname__.rpartition("<locals>.")[2]
    with tempfile.TemporaryDirectory() as folder:
        app = Application({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/db"})
        table = Table()
        for turn in range(10_000):
            table.discard(turn % 3, ["fire-bow-dagger", "sea-sword-shield"])
        app.save(table)
        return rate(lambda: app.repository.get(table.id).version)


random.seed(1)
print({"open_spiel": open_spiel, "rlcard": rlcard, "eventsourcing": eventsourcing}[sys.argv[1]]())
