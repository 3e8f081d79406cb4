"""`gnomes bot replay` feeds a logged match to a program, and shows where it now answers otherwise."""

import asyncio
import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from gnome_cli.arguments import read_file
from gnome_cli.disputes.log_input import report_fault, start_verification
from gnome_cli.output import print_json
from gnome_client.programs.process import BotFailed, BotProcess, Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_core.audit.verifier import Verification
from gnome_core.engine import referee
from gnome_core.engine.position import Position
from gnome_core.json_shape import updates
from gnome_core.log import lifecycle
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import counted, printable
from gnome_core.values import Seat, Value


class Difference(Value):
    """The fields are keys of the --json output."""

    at: int
    """The program was asked after this entry, so `gnomes replay --at` shows what it saw."""
    logged: str
    answered: str
    refusal: str
    """This says why the new answer is illegal. It is empty if the answer is legal."""


@dataclass(frozen=True)
class _Turn:
    position: Position
    line: str
    logged: str | None
    """This is empty if the seat failed to answer, and None if the match moved on for some other reason."""


def run(command: tuple[str, ...], args: Namespace) -> int:
    verification = start_verification(args.log, read_file(args.log))
    process, differences, failure = asyncio.run(_replay(Program(command), verification, args))
    if report_fault(args.log, verification):
        return 2
    answers = process.usage.answers
    stderr = process.stderr.last_lines()
    if args.json:
        print_json({"answers": answers, "differences": differences, "failure": failure})
    else:
        assert verification.position
        lines = [
            f"Seat {args.seat} was {verification.position.names[args.seat]}.",
            *map(_describe, differences),
        ]
        if answers or not failure:
            lines.append(f"{counted(answers, 'answer')}, {_count(differences)}.")
        if failure:
            lines += [f"The program failed: {failure}.", *(f"  {line}" for line in stderr)]
        print(*map(printable, lines), sep="\n")
    return 1 if differences or failure else 0


async def _replay(
    program: Program, verification: Verification, args: Namespace
) -> tuple[BotProcess, list[Difference], str]:
    differences, failure = [], ""
    with closing(Reaper()) as reaper:
        async with start_program(program, reaper) as process:
            try:
                for turn in _turns(verification, args.seat):
                    answer = await asyncio.wait_for(process.ask(turn.line), args.seconds)
                    if difference := _compare(turn, args.seat, answer):
                        differences.append(difference)
            except BotFailed as failed:
                failure = str(failed)
            except TimeoutError:
                failure = f"it gave no answer within {args.seconds} s"
    return process, differences, failure


def _turns(verification: Verification, seat: Seat) -> Iterator[_Turn]:
    """Yields each prompt of the seat once, even if the match was paused while it was open."""
    events: list[dict[str, Any]] = []
    asked: tuple[Position, str] | None = None
    for _, step in verification.transitions():
        position, entry = step.position, step.entry
        position.check_viewer(seat)
        if asked and (position.prompt_id != asked[0].prompt_id or position.over or seat in position.conceded):
            yield _Turn(*asked, _logged(position, entry, seat))
            asked = None
        prompted = bool(position.question and position.question.seat == seat and not position.owes_default)
        update = updates.update(step, seat, with_prompt=prompted, include_text=False)
        events += update["events"]
        if prompted and not asked and position.paused_at is None:
            asked, events = (position, json.dumps(update | {"events": events}, separators=(",", ":"))), []


def _compare(turn: _Turn, seat: Seat, answer: str) -> Difference | None:
    position, refusal = turn.position, ""
    if answer.lower() == "resign":
        answer = "resign"
    else:
        try:
            answer = position.terms.game.notation(referee.validate(position, seat, answer))
        except Refusal as refused:
            refusal = refused.message
    if turn.logged is None or turn.logged == answer:
        return None
    return Difference(position.seq, turn.logged, answer[:200], refusal)


def _logged(position: Position, entry: AnyEntry, seat: Seat) -> str | None:
    if entry.by != seat:
        return "" if isinstance(entry.command, lifecycle.Timeout) or seat in position.conceded else None
    if isinstance(entry.command, lifecycle.Resign):
        return "resign"
    return position.terms.game.notation(entry.command)


def _describe(each: Difference) -> str:
    logged = f'played "{each.logged}"' if each.logged else "gave no answer"
    refusal = f" That is illegal: {each.refusal}" if each.refusal else ""
    return f'After entry {each.at} the seat {logged}. The program answers "{each.answered}".{refusal}'


def _count(differences: list[Difference]) -> str:
    return f"{len(differences):,} of them different" if differences else "all as in the log"
