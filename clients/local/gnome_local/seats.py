"""The calls for a seat's commands, and the moves of the built-in bots."""

from collections.abc import Iterator
from itertools import pairwise

from gnome_core.bots.builtin import bot_move
from gnome_core.engine import referee
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.json_shape.games import read_command, to_json, write_for_game
from gnome_core.json_shape.writer import Json
from gnome_core.log import lifecycle, statements
from gnome_core.log.records import Signed
from gnome_core.refusal import Refusal, malformed
from gnome_core.values import Command, Seat
from gnome_local import requests
from gnome_local.calls import Call


def submit_command(call: Call, request: requests.SubmitCommand) -> Iterator[Json]:
    seat = call.match.seat(call.token)
    _check_move(request)
    if not request.prompt_id:
        raise malformed("prompt_id is missing. It is the snapshot's prompt.id.")
    if request.signature and request.text is None:
        raise malformed("A signed command must be sent as text.")
    signed = _signed(request.signature, request.text or "")

    def make_steps(position: Position) -> list[Step]:
        if position.started and (position.over or request.prompt_id != position.prompt_id):
            note = _late_note(call, seat, request)
            raise Refusal("PROMPT_CLOSED", "", f"Prompt {request.prompt_id} is not open.", note)
        referee.check_may_answer(position, seat)
        command = referee.read_command(position, _move(request, position))
        referee.check_has_signature(position, seat, signed)
        return referee.play(position, seat, command, call.now, signed)

    seq = call.write(f"seat{seat}", make_steps)
    step = call.match.steps[seq - 1]
    text = step.position.terms.game.notation(step.entry.command) if request.text is None else request.text
    yield {"receipt": call.match.receipt(seq, statements.move(seat, request.prompt_id, text))}


def validate_command(call: Call, request: requests.Move) -> Iterator[Json]:
    seat, position = call.match.seat(call.token), call.match.position
    _check_move(request)
    try:
        referee.check_may_answer(position, seat)
        command = referee.validate(position, seat, _move(request, position))
    except Refusal as refusal:
        yield {"refusal": to_json(refusal)}
    else:
        yield {"legal": True, "text": position.terms.game.notation(command)}


def preview_command(call: Call, request: requests.Move) -> Iterator[Json]:
    viewer, position = call.match.viewer(call.token), call.match.position
    _check_move(request)
    preview = referee.preview(position, viewer, _move(request, position))
    yield {"preview": write_for_game(position.terms.game.id, preview)}


def resign_match(call: Call, request: requests.ResignMatch) -> Iterator[Json]:
    seat, signed = call.match.seat(call.token), _signed(request.signature, "resign")

    def make_steps(position: Position) -> list[Step]:
        referee.check_has_signature(position, seat, signed)
        return referee.play(position, seat, lifecycle.Resign(), call.now, signed)

    yield {"receipt": call.match.receipt(call.write(f"seat{seat}", make_steps), statements.resignation(seat))}


def play_bot(call: Call, request: requests.Request) -> Iterator[Json]:
    """This is no RPC. `host.ts` calls it for as long as a bot is prompted."""
    position = call.match.position
    if position.question and (bot := call.match.bot_to_move):
        move = bot_move(bot, position)
        call.match.append(referee.play(position, position.question.seat, move, call.now), {})
    yield {}


def _check_move(request: requests.Move) -> None:
    if request.text is None and request.command is None:
        raise malformed("The request has neither text nor command.")


def _move(request: requests.Move, position: Position) -> Command | str:
    return read_command(position.terms.game, request.command or {}) if request.text is None else request.text


def _signed(signature: str, text: str) -> Signed | None:
    return Signed(text, requests.hex_digits(signature, "signature", 64)) if signature else None


def _late_note(call: Call, seat: Seat, request: requests.SubmitCommand) -> dict[str, str]:
    """Returns the signed note of a late move, as a server does. A prompt that was never open has none."""
    prompt_id = request.prompt_id
    for before, step in pairwise(call.match.steps[prompt_id - 1 :]):
        if before.position.prompt_id != prompt_id:
            break
        if step.position.over or step.position.prompt_id != prompt_id:
            statement = statements.late_move(seat, prompt_id, call.now, request.text or "")
            note = call.match.receipt(step.entry.seq, statement)
            return {
                "arrived_at": str(call.now),
                "closed_by_seq": str(step.entry.seq),
                "closed_by_hash": step.entry.hash,
                "signature": note["signature"],
                "command_signature": note["commandSignature"],
            }
    return {}
