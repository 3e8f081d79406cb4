"""Judges a command and seals its entry, for every game alike.

`Match`, the server and the verifier all go through `advance`, so they cannot disagree. It is also where
the game is handed its dice.
"""

from typing import assert_never

from msgspec.structs import replace

from gnome_core.caching import CacheBudget
from gnome_core.chance import Chance, SeededChance
from gnome_core.engine.position import Position
from gnome_core.engine.reducer import chance_key_with, evolve_all, with_entry
from gnome_core.game import AnyGame, Previews
from gnome_core.log import hashes, lifecycle, records, signatures
from gnome_core.log.canonical import canon, codec_for
from gnome_core.log.lifecycle import Join
from gnome_core.log.records import HOST, Actor, AnyEntry, Entry, OnTimeout, SeedSource, Signed
from gnome_core.refusal import Code, Refusal, check_turn, malformed
from gnome_core.text.notation import words
from gnome_core.values import Command, Event, Seat, Value, Viewer

Events = tuple[Event, ...]

_SHARED_COMMANDS = frozenset(lifecycle.SharedCommand.__args__)
_HOST_COMMANDS = frozenset(lifecycle.HostCommand.__args__)


class Step(Value):
    """An entry, and the position after it."""

    entry: AnyEntry
    position: Position


def read_move(position: Position, seat: Seat, move: Command | str) -> Command:
    """Returns a seat's move as a well-formed command. A move out of turn is refused before it is read."""
    check_may_answer(position, seat)
    return read_command(position, move)


def read_command(position: Position, move: Command | str) -> Command:
    game = position.terms.game
    if isinstance(move, str):
        if len(move) > records.MAX_TEXT_LENGTH:
            raise malformed(
                f"The command is longer than the limit of {records.MAX_TEXT_LENGTH:,} characters."
            )
        return _parsed(game, move)
    return _game_command(game, move)


@CacheBudget(megabytes=2).cache
def _parsed(game: AnyGame, text: str) -> Command:
    """The same texts come up again and again, and a signed one is read twice."""
    return _game_command(game, game.parse(text))


def _game_command(game: AnyGame, move: Command) -> Command:
    command = codec_for(game).well_formed(move)
    if type(command) in _SHARED_COMMANDS:
        raise malformed("This is not a move of the game.")
    return command


def validate(position: Position, seat: Seat, move: Command | str) -> Command:
    """Returns the seat's move as a command if it is legal now, and otherwise raises Refusal."""
    command = read_move(position, seat, move)
    position.terms.game.check(position.state, seat, command)
    return command


def preview(position: Position, viewer: Viewer, move: Command | str) -> Value:
    """Measures a whole or partial command from the viewer's view alone, in a game that offers previews."""
    game = position.terms.game
    position.check_viewer(viewer)
    view = game.view(position.state, viewer)
    if not isinstance(game, Previews):
        raise Refusal(Code.NOT_ALLOWED, "", f"{position.terms.game.title} has no previews: validate instead.")
    return game.preview(view, viewer, read_command(position, move))


def signed_message(position: Position, seat: Seat, command: Command, text: str) -> bytes:
    """Returns what a seat signs. A move quotes its prompt's hash, and a resignation quotes the header's."""
    quoted = position.terms.header_hash if isinstance(command, lifecycle.Resign) else position.prompt_hash
    return signatures.move_message(quoted.hex(), seat, text)


def join_command(position: Position, join: Join) -> Command:
    if isinstance(join.name, str) and len(join.name) > lifecycle.MAX_NAME_LENGTH:
        raise malformed(
            f"The name has {len(join.name):,} characters, and the limit is {lifecycle.MAX_NAME_LENGTH}."
        )
    return position.terms.codec.well_formed(join)


def check_over(position: Position) -> None:
    if not position.over:
        raise Refusal(Code.MATCH_NOT_OVER, "", "The log holds secrets until the match is over.")


def check_may_answer(position: Position, seat: Seat) -> None:
    _check_playing(position)
    _check_in_play(position, seat)
    check_turn(position.question, seat)


def advance(
    position: Position,
    by: Actor,
    command: Command,
    at: int | None = None,
    signed: Signed | None = None,
    chance: type[SeededChance] = SeededChance,
) -> Step:
    """Checks a well-formed command, decides its events and seals the entry. Raises Refusal.

    `at` is the time when the command arrived. `chance` is replaced only to trace the draws.
    """
    _check(position, by, command)
    if at is not None:
        _check_time(position, command, at)
    if signed is not None:
        _check_signed(position, by, command, signed)
    key = position.chance_key
    if isinstance(command, Join) and isinstance(by, int):
        key = chance_key_with(position, by, command)
    events = _decide(position, by, command, chance(key) if key else None)

    game = position.terms.game
    state = evolve_all(game, position.state, events)
    if key and (outcome := game.outcome(state)) is not None:
        events = (*events, lifecycle.Ended(outcome))

    entry = Entry(position.seq + 1, by, command, events, at, signed)
    hash = hashes.entry_hash(position.hash, position.terms.seed, entry.seq, canon(entry))
    return Step(replace(entry, hash=hash.hex()), with_entry(position, entry, state, hash))


def play(
    position: Position, by: Actor, command: Command, at: int | None = None, signed: Signed | None = None
) -> list[Step]:
    """Advances, and then plays the defaults of conceded seats until a seat in play is prompted.

    A server commits these steps together.
    """
    steps = [advance(position, by, command, at, signed)]
    while steps[-1].position.owes_default:
        steps.append(advance(steps[-1].position, HOST, lifecycle.Default(), at))
    return steps


def check_has_signature(position: Position, by: Actor, signed: Signed | None) -> None:
    """This is not part of `advance`, because a what-if branch of a hosted match has nobody's keys."""
    if signed is None and _public_key(position, by):
        raise Refusal(Code.BAD_SIGNATURE, "", f"Seat {by} joined with a key, so it must sign its commands.")


def _check(position: Position, by: Actor, command: Command) -> None:
    if (by == HOST) != (type(command) in _HOST_COMMANDS):
        who = "A seat" if by != HOST else "The host"
        raise Refusal(
            Code.NOT_ALLOWED, "", f'{who} may not give the command "{command.__struct_config__.tag}".'
        )
    if position.owes_default != isinstance(command, lifecycle.Default):
        need = "must come next" if position.owes_default else "is only for a seat that has conceded"
        raise Refusal(Code.NOT_ALLOWED, "", f"The host's default {need}.")
    if type(command) in _SHARED_COMMANDS:
        _check_shared(position, by, command)
    else:
        assert isinstance(by, int)
        check_may_answer(position, by)
        position.terms.game.check(position.state, by, command)


def _check_shared(position: Position, by: Actor, command: Command) -> None:
    _check_not_over(position)
    match command:
        case Join():
            _check_join(position, by, command)
        case lifecycle.Resign() | lifecycle.Forfeit():
            _check_playing(position)
            _check_in_play(position, command.seat if isinstance(command, lifecycle.Forfeit) else by)
        case lifecycle.Timeout(deadline):
            _check_playing(position)
            if deadline != position.deadline:
                raise Refusal(Code.BAD_TIME, "", f"The deadline was {position.deadline}, not {deadline}.")
        case lifecycle.Pause():
            _check_not_paused(position)
        case lifecycle.Resume() if position.paused_at is None:
            raise Refusal(Code.NOT_PAUSED, "", "The match is not paused.")


def _check_join(position: Position, seat: Actor, join: Join) -> None:
    _check_not_paused(position)
    position.check_seat(seat)
    if position.joins[int(seat)] is not None:
        raise Refusal(Code.SEAT_TAKEN, "", f"Seat {seat} has already joined.")
    source = position.terms.header.seed_source
    if join.entropy and source is not SeedSource.HOST:
        raise Refusal(Code.NOT_ALLOWED, "", f'A match whose seed source is "{source}" takes no entropy.')
    if join.entropy and join.header_hash is None:
        raise malformed("Entropy must come with the hash of the header that the seat read.")
    if join.header_hash not in (None, position.terms.header_hash.hex()):
        raise Refusal(Code.WRONG_HEADER, "", f"Seat {seat} read another header than this match's.")


def _check_not_over(position: Position) -> None:
    if position.over:
        raise Refusal(
            Code.MATCH_OVER, "", "The match was aborted." if position.aborted else "The match is over."
        )


def _check_not_paused(position: Position) -> None:
    if position.paused_at is not None:
        raise Refusal(Code.PAUSED, "", "The match is paused.")


def _check_playing(position: Position) -> None:
    _check_not_over(position)
    _check_not_paused(position)
    if not position.started:
        raise Refusal(Code.NOT_STARTED, "", "The match starts when every seat has joined.")


def _check_in_play(position: Position, seat: Actor) -> None:
    position.check_seat(seat)
    if seat in position.conceded:
        raise Refusal(Code.CONCEDED, "", f"Seat {seat} has resigned or forfeited.")


def _check_time(position: Position, command: Command, at: int) -> None:
    if at < position.at:
        raise Refusal(Code.BAD_TIME, "", f"Time runs backwards by {position.at - at:,} ms.")
    if (deadline := position.deadline) is None:
        return
    if isinstance(command, lifecycle.Timeout) and at <= deadline:
        raise Refusal(Code.BAD_TIME, "", f"The time-out came early, with {deadline - at:,} ms still to go.")
    if type(command) not in _SHARED_COMMANDS and at > deadline:
        raise Refusal(Code.TOO_LATE, "", f"The move came {at - deadline:,} ms after the deadline.")


def _check_signed(position: Position, by: Actor, command: Command, signed: Signed) -> None:
    if (key := _public_key(position, by)) is None:
        raise Refusal(Code.BAD_SIGNATURE, "", "Only a seat that has joined with a key can sign.")
    if not signatures.verifies(
        key, signed_message(position, int(by), command, signed.text), signed.signature
    ):
        raise Refusal(Code.BAD_SIGNATURE, "", f"Seat {by}'s key did not sign this text for this prompt.")
    if isinstance(command, lifecycle.Resign):
        is_the_same = words(signed.text) == ["resign"]
    else:
        is_the_same = read_command(position, signed.text) == command
    if not is_the_same:
        raise Refusal(Code.BAD_SIGNATURE, "", f"Seat {by} signed another command than this one.")


def _public_key(position: Position, by: Actor) -> str | None:
    join = position.joins[by] if isinstance(by, int) and 0 <= by < len(position.joins) else None
    return join.public_key if join else None


def _decide(position: Position, by: Actor, command: Command, chance: Chance | None) -> Events:
    game, state = position.terms.game, position.state
    if not isinstance(command, lifecycle.SharedCommand):
        assert chance
        return game.decide(state, int(by), command, chance)
    match command:
        case Join():
            return (lifecycle.Joined(), *(game.start(state, chance) if chance else ()))
        case lifecycle.Resign():
            return (lifecycle.Resigned(int(by)), *game.concede(state, int(by)))
        case lifecycle.Forfeit(seat, reason):
            return (lifecycle.Forfeited(seat, reason), *game.concede(state, seat))
        case lifecycle.Timeout() | lifecycle.Default():
            assert chance
            return _decide_unanswered(position, isinstance(command, lifecycle.Timeout), chance)
        case lifecycle.Pause(reason):
            return (lifecycle.Paused(reason),)
        case lifecycle.Resume(reason):
            return (lifecycle.Resumed(reason),)
        case lifecycle.Abort(reason):
            return (lifecycle.Aborted(reason),)
        case _:
            assert_never(command)


def _decide_unanswered(position: Position, timed_out: bool, chance: Chance) -> Events:
    game, clock, question = position.terms.game, position.terms.header.clock, position.question
    assert question
    seat = question.seat
    if timed_out and clock and clock.on_timeout is OnTimeout.FORFEIT:
        return (
            lifecycle.TimedOut(seat),
            lifecycle.Forfeited(seat, "out of time"),
            *game.concede(position.state, seat),
        )
    events = game.decide(position.state, seat, question.default, chance)
    return (lifecycle.TimedOut(seat), *events) if timed_out else events
