"""The properties that must be true of any bytes at all, and real samples to start from."""

import copy
import gzip
import json
from functools import cache, partial

import gnome_core as gnomes
from gnome_core.engine.referee import read_command
from gnome_core.log.canonical import codec_for
from gnome_core.log.json_records import read_records
from gnome_core.text.phrases import printable
from tests.core.audit.hosts import Forgery, Hosted, holder, is_move, places

NUMBERS = (0, 1, -1, 2, 3, 7, 99, 100, 1000, 10**6, 2**31, 2**53 - 1, 1 - 2**53)


def check_printable(text):
    assert printable(text) == text


def check_report(log):
    if fault := gnomes.verify(log).fault:
        check_printable(fault.message + fault.expected + fault.found)


def check_reader(data):
    """Any file gets a report, and what was read reads the same from its canonical form."""
    check_report(data)
    try:
        records = [record[1:] for record in read_records(data)]
    except gnomes.Refusal:
        return
    assert all(json.loads(line) == value for value, line in records)
    assert [record[1:] for record in read_records(b"".join(line + b"\n" for _, line in records))] == records


def logs():
    log = Hosted("sweet", names=["Zoë 🍄", "\u2028", '"']).at(2).log
    array = json.dumps(Forgery(log).records, indent=1)
    return [log, gzip.compress(log), array.encode(), array.encode("utf-16"), b'{"a":[1,-2,true,null]}\n']


@cache
def played(game):
    return Hosted(game, keyed=(), clock=None).moves(40)


def check_notation(game, data):
    """Text is refused, or is a command that survives being written down and can be judged at any moment."""
    match = played(game)
    try:
        command = read_command(match.position, data.decode(errors="surrogateescape"))
    except gnomes.Refusal as refusal:
        check_printable(refusal.message)
        return
    assert codec_for(match.game).well_formed(match.game.parse(match.game.notation(command))) == command
    for position in (step.position for step in match.steps if step.position.question):
        try:
            match.game.check(position.state, position.question.seat, command)
        except gnomes.Refusal:
            continue
        match.game.decide(position.state, position.question.seat, command, gnomes.QuickChance(0))


def moves(game):
    match = played(game)
    return [match.game.notation(step.entry.command).encode() for step in match.steps if is_move(step.entry)]


@cache
def fields(game):
    """Lists the fields of the header and the commands, which are what reaches a game's code."""
    every = places(Forgery(played(game).log).records[:-1])
    return [(path, value) for path, value in every if path[1:2] in [("options",), ("command",), ("by",)]]


def check_resealed(game, data):
    """Each four bytes put a number, or another field's value, in some field. A host then seals the log."""
    forgery, known = Forgery(played(game).log), fields(game)
    for start in range(0, min(len(data) - 3, 24), 4):
        path, value = known[int.from_bytes(data[start : start + 2]) % len(known)]
        alike = [other for _, other in known if type(other) is type(value)]
        choices = [*NUMBERS, *alike] if type(value) is int else [*alike, None, type(value)()]
        try:
            other = choices[int.from_bytes(data[start + 2 : start + 4], "little") % len(choices)]
            holder(forgery.records, path)[path[-1]] = copy.deepcopy(other)
        except (LookupError, TypeError):  # An earlier change took the field away.
            continue
    check_report(forgery.reread_header().sealed())


TARGETS = {"reader": (check_reader, logs)}
for id in gnomes.GAME_IDS:
    TARGETS[f"notation-{id}"] = (partial(check_notation, id), partial(moves, id))
    TARGETS[f"resealed-{id}"] = (
        partial(check_resealed, id),
        lambda: [bytes(range(n, n + 8)) for n in range(9)],
    )
