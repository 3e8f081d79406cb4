"""An honest host without a server, and a dishonest one who rewrites its logs."""

import copy
import json
from functools import cache
from hashlib import sha256

import gnome_core as gnomes
from gnome_core.engine import referee
from gnome_core.engine.position import first_position
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.log import hashes, lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import write_log
from gnome_core.log.records import HOST, Clock, OnTimeout, SeedSource, Signed
from gnome_core.log.signatures import Signer, end_message, move_message
from gnome_core.options.resolve import resolve

NAMES = ("Ada", "Bo", "Cy", "Di")
START = 1_800_000_000_000
CLOCK = Clock(bank_ms=60_000, increment_ms=1000, grace_ms=2000, on_timeout=OnTimeout.DEFAULT)
SHORT = {"sweet": {"deals": 1}}
"""These options shorten a game that would play on at length after its seats resign."""


def secret(text):
    return sha256(text.encode()).digest()


HOST_KEY, OTHER_KEY = Signer(secret("host")), Signer(secret("someone else"))


class Hosted:
    """A seeded match as a server would log it. The seats in `keyed` sign their commands."""

    def __init__(self, game, seed="hosted", *, keyed=(0, 1, 2, 3), clock=CLOCK, names=NAMES, **terms):
        rules = gnomes.find_game(game, terms.pop("rules", None))
        seats, self.seed = rules.seat_counts[0], secret(seed)
        options = resolve(rules, seats, None, terms.pop("options", SHORT.get(game)))
        terms = {"match_id": "final", "host_key": HOST_KEY.public_key, "clock": clock} | terms
        header = write_header(rules, seats, options, self.seed, SeedSource.HOST, **terms)
        self.position = first_position(read_terms(header, self.seed, gnomes.find_game))
        self.game, self.steps, self.now = rules, [], START
        self.keys = {seat: Signer(secret(f"seat {seat}")) for seat in keyed}
        self._chance = gnomes.QuickChance(seed)
        for seat in range(seats):
            key = self.keys[seat].public_key if seat in self.keys else None
            entropy = secret(f"entropy {seat}").hex()
            self.do(seat, lifecycle.Join(names[seat], entropy, self.position.terms.header_hash.hex(), key))

    def do(self, by, command, after=500, signed=None):
        self.now += after
        self.steps += referee.play(self.position, by, command, self.now, signed)
        self.position = self.steps[-1].position
        return self

    def move(self, command=None, after=1500):
        """Plays the command, or by default a random one."""
        position = self.position
        if command is None:
            choices = self.game.choices(position.state)
            command = choices[self._chance.below(len(choices))]
        seat = position.question.seat
        return self.do(
            seat, command, after, self.sign(seat, position.prompt_hash, self.game.notation(command))
        )

    def moves(self, count, after=1500):
        for _ in range(count):
            if self.position.question:
                self.move(after=after)
        return self

    def time_out(self):
        deadline = self.position.deadline
        return self.do(HOST, lifecycle.Timeout(deadline), deadline + 1 - self.now)

    def resign(self, seat):
        return self.do(
            seat, lifecycle.Resign(), signed=self.sign(seat, self.position.terms.header_hash, "resign")
        )

    def finish(self):
        """Seats resign until the match is over."""
        for seat in range(len(self.position.names)):
            if not self.position.over and seat not in self.position.conceded:
                self.resign(seat)
        return self

    def sign(self, seat, hash, text):
        key = self.keys.get(seat)
        return key and Signed(text, key.sign(move_message(hash.hex(), seat, text)))

    def at(self, seq):
        """Returns a copy as it stood after that entry, from which play can go on."""
        earlier = copy.copy(self)
        earlier.steps, earlier.position = self.steps[:seq], self.steps[seq - 1].position
        earlier.now, earlier._chance = earlier.position.at, gnomes.QuickChance(seq)
        return earlier

    def first(self, fits):
        """Returns the `seq` of the first entry that fits."""
        return next(step.entry.seq for step in self.steps if fits(step.entry))

    def receipt(self, seq=None):
        entry = self.steps[-1 if seq is None else seq - 1].entry
        return HOST_KEY.receipt(self.position.terms.header.match_id, entry.seq, entry.hash)

    @property
    def log(self):
        position, terms = self.position, self.position.terms
        signature = HOST_KEY.sign(end_message(terms.header.match_id, position.seq, position.hash.hex()))
        return write_log(terms.header_bytes, (canon(step.entry) for step in self.steps), self.seed, signature)


@cache
def eventful(game, keyed=(0,)):
    """Returns a short timed match with a pause, a time-out and a resignation.

    It is cached, so play on only from a copy that `at` makes.
    """
    match = Hosted(game, keyed=keyed, meta={"table": 7}).moves(8)
    match.do(HOST, lifecycle.Pause("lunch")).do(HOST, lifecycle.Resume("back"), after=3_600_000)
    return match.moves(3).time_out().moves(6).finish()


def is_move(entry):
    return not isinstance(entry.command, lifecycle.SharedCommand)


class Forgery:
    """A log as plain JSON, to change at will. `records[n]` is entry n, and `records[0]` the header."""

    def __init__(self, log):
        self.records = [json.loads(line) for line in log.split(b"\n") if line]
        self.header, self.closing = self.records[0], self.records[-1]

    def __getitem__(self, seq):
        return self.records[seq]

    def renumber(self):
        for seq, entry in enumerate(self.records[1:-1], 1):
            entry["seq"] = seq
        return self

    def reread_header(self):
        """Pretends that the seats joined with the changed header."""
        for entry in self.records[1:-1]:
            if "header_hash" in (entry["command"] or ()):
                entry["command"]["header_hash"] = sha256(canon(self.header)).hexdigest()
        return self

    def as_it_is(self):
        return b"".join(canon(record) + b"\n" for record in self.records)

    def sealed(self, key=HOST_KEY):
        """Returns the log with its whole chain rebuilt, and signed again if it was signed."""
        seed, hash = bytes.fromhex(self.closing["seed"]), hashes.header_hash(canon(self.header))
        for seq, entry in enumerate(self.records[1:-1], 1):
            entry.pop("hash", None)
            hash = hashes.entry_hash(hash, seed, seq, canon(entry))
            entry["hash"] = hash.hex()
        if "signature" in self.closing:
            ending = end_message(self.header.get("match_id"), len(self.records) - 2, hash.hex())
            self.closing["signature"] = key.sign(ending)
        return self.as_it_is()


def places(value, path=()):
    """Yields the path to everything inside a JSON value, and what is there."""
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*path, key), part
        yield from places(part, (*path, key))


def holder(value, path):
    """Returns the object or list that holds the end of the path."""
    for key in path[:-1]:
        value = value[key]
    return value


def found(log, receipts=(), host_key=None):
    """Returns the verdict, with the fault's entry and kind if there is a fault."""
    report = gnomes.verify(log, receipts, host_key)
    return (report.verdict, report.fault.seq, report.fault.kind) if report.fault else report.verdict
