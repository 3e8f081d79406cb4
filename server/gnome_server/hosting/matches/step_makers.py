"""Decides each command that the host is asked for. With its first arguments bound, each is a `StepMaker`."""

from collections.abc import Callable

from msgspec.structs import replace

from gnome_core.engine import referee
from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step
from gnome_core.log import lifecycle, records
from gnome_core.log.records import HOST, Signed
from gnome_core.refusal import Code, Refusal
from gnome_core.values import Command, Seat
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.log_size import check_not_padded
from gnome_server.hosting.tokens import wrong_token

Move = str | Callable[[Position], Command]
"""A move is text, or a function that is called once the game is known and the prompt is open."""


def join(seat: Seat, join: lifecycle.Join, position: Position, at: int) -> list[Step]:
    if position.joins[seat]:
        raise wrong_token("This invite has been used, and an invite works once.")
    # A tournament's match names its entrants. Another name is replaced, so nobody is locked out.
    command = referee.join_command(position, join)
    if name := records.entrant_name(position.terms.header, seat):
        command = replace(command, name=name)
    return referee.play(position, seat, command, at)


def move(
    seat: Seat, prompt_id: int, move: Move, signed: Signed | None, position: Position, at: int
) -> list[Step]:
    if position.started and (position.over or prompt_id != position.prompt_id):
        raise Refusal(HostCode.PROMPT_CLOSED, "", "")  # `MatchHost.submit` explains it, outside the lock.
    referee.check_may_answer(position, seat)
    command = referee.read_command(position, move if isinstance(move, str) else move(position))
    referee.check_has_signature(position, seat, signed)
    if signed:
        check_not_padded(position, command, signed.text)
    return referee.play(position, seat, command, at, signed)


def resignation(seat: Seat, signed: Signed | None, position: Position, at: int) -> list[Step]:
    referee.check_has_signature(position, seat, signed)
    return referee.play(position, seat, lifecycle.Resign(), at, signed)


def intervention(command: Command, as_owner: bool, position: Position, at: int) -> list[Step]:
    if as_owner and position.started:
        raise wrong_token("Once play has started, only the operator can abort a match.")
    return referee.play(position, HOST, position.terms.codec.well_formed(command), at)


def resumption(forfeit: lifecycle.Forfeit | None, position: Position, at: int) -> list[Step]:
    resumed = referee.advance(position, HOST, lifecycle.Resume("play can go on"), at)
    return [resumed, *(referee.play(resumed.position, HOST, forfeit, at) if forfeit else ())]


def abandonment(since: int, position: Position, at: int) -> list[Step]:
    if position.status is not Status.PLAYING or position.timers or position.at >= since:
        raise Refusal(Code.TOO_LATE, "", "The match has moved on.")
    return referee.play(position, HOST, lifecycle.Abort("it was abandoned"), at)
