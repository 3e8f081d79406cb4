"""`gnomes bot check` plays a program through a real server, and says what it gets wrong."""

import asyncio
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from gnome_api.v1.match_pb2 import ON_TIMEOUT_FORFEIT
from gnome_cli import program_limits
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_client import AsyncClient
from gnome_client.programs.player import PlayReport, ProgramPlayer
from gnome_client.programs.process import BotProcess, Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_core import find_game, game_ids
from gnome_core.game import AnyGame
from gnome_core.text.phrases import counted, printable, quoted
from gnome_core.values import Value
from gnome_server import server
from gnome_server.logging_setup import configure_logging

_STDERR_LINES = 10
_ONE_LINE = "Write one line for each line read. Anything else belongs on standard error, or after a #."
_ADVICE = {
    "it exited": "Keep reading lines until standard input ends.",
    "it gave": "Answer with the `text` of one of snapshot.prompt.choices, and nothing else.",
    "it wrote": _ONE_LINE,
    "it flooded": _ONE_LINE,
}
_FLUSH = "End each answer with a newline and flush it: output to a pipe is held back until you do."
_SLOW_START = (
    "It had not read its first line, so it is slow to start. "
    "Allow it longer with --startup here, and with `startup` in a tournament file."
)


class GameCheck(Value):
    """The result of checking the bot in one game. The fields are keys of the --json output."""

    game: str
    ok: bool
    answers: int
    slowest_ms: int
    thinking_ms: int
    peak_memory_bytes: int
    resigned: bool
    problems: tuple[str, ...]
    stderr: str


def run(command: tuple[str, ...], args: Namespace) -> int:
    limits, folder = program_limits.from_flags(args), Path.cwd()
    if limits.sandbox and (problem := program_limits.hidden_by(limits.sandbox, command, folder, folder)):
        raise UsageError(f"The bot cannot be started: {problem}")
    if sys.platform != "win32":  # Even a start-up time of zero shows whether the bot reads its input.
        limits = replace(limits, startup_seconds=limits.startup_seconds or 0)
    configure_logging("warning")
    games = [find_game(id, args.rules) for id in args.game or game_ids()]
    program = Program(command, folder, limits=limits)
    with TemporaryDirectory() as scratch:
        checks = asyncio.run(_check(program, games, args.seconds, Path(scratch) / "check.db"))
    ok = all(each.ok for each in checks)
    if args.json:
        print_json({"ok": ok, "games": checks})
    else:
        print(*map(_describe, checks), sep="\n")
    return 0 if ok else 1


async def _check(program: Program, games: list[AnyGame], seconds: int, db: Path) -> list[GameCheck]:
    async with (
        server.serving(await server.open_store(str(db))) as own,
        AsyncClient(own.address, receipts=False) as client,
    ):
        with closing(Reaper()) as reaper:
            return [await _check_game(client, program, game, seconds, reaper) for game in games]


async def _check_game(
    client: AsyncClient, program: Program, game: AnyGame, seconds: int, reaper: Reaper
) -> GameCheck:
    bots = ["", *["greedy"] * (game.seat_counts[0] - 1)]
    clock = {"grace_ms": 1000 * seconds, "on_timeout": ON_TIMEOUT_FORFEIT}
    created = await client.create_match(game.id, rules=game.revision, bots=bots, clock=clock)
    async with start_program(program, reaper) as process:
        seat = await client.join(created.match_id, created.invites[0], "your bot", sign=False)
        report = await ProgramPlayer(client, seat, process).play()
        unread = bool(process.input_pipe and process.input_pipe.has_unread())
    problems = _problems(report, seconds)
    if report.timeouts:
        problems += (_explain_silence(process, unread),)
    return GameCheck(
        game=game.id,
        ok=not problems,
        answers=report.answers,
        slowest_ms=round(1000 * report.slowest_seconds),
        thinking_ms=round(1000 * process.usage.thinking_seconds),
        peak_memory_bytes=process.usage.peak_memory,
        resigned=report.resigned,
        problems=problems,
        stderr="\n".join(process.stderr.tail.decode(errors="replace").splitlines()[-_STDERR_LINES:]),
    )


def _problems(report: PlayReport, seconds: int) -> tuple[str, ...]:
    found = [f"It answered {quoted(answer)}, which was refused: {why}" for answer, why in report.refused]
    if reason := report.forfeit:
        what = f"it gave no answer within {seconds} s" if report.timeouts else reason
        found.append(f"It forfeited after {counted(report.answers, 'answer')}: {what}.")
        found += [advice for prefix, advice in _ADVICE.items() if reason.startswith(prefix)]
    return tuple(dict.fromkeys(found))


def _explain_silence(process: BotProcess, unread: bool) -> str:
    """`unread` is whether input was waiting at the time-out. Since then, the input has been closed."""
    if unread:
        return "It had stopped reading its input." if process.usage.answers else _SLOW_START
    if process.has_unasked_output():
        return f"It had an answer, but no whole line came while its input was open. {_FLUSH}"
    return f"It was either still thinking, or had not sent its answer. {_FLUSH}"


def _describe(check: GameCheck) -> str:
    lines = list(check.problems)
    if check.resigned:
        lines.append("It resigned, so the rest of the match was not tried.")
    if check.ok:
        verdict = f"ok. {counted(check.answers, 'answer')}, the slowest in {check.slowest_ms:,} ms."
        if check.peak_memory_bytes:
            verdict += f" Its memory peaked at {check.peak_memory_bytes / 2**20:,.0f} MB."
    else:
        verdict = "failed."
        if check.stderr:
            lines += ["Its standard error ended with:", *(f"  {line}" for line in check.stderr.splitlines())]
    return "\n  ".join([f"{check.game}: {verdict}", *map(printable, lines)])
