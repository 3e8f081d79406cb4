"""`gnomes bot check` plays a program through a real server, and says what it gets wrong."""

import asyncio
import secrets
import sys
from argparse import Namespace
from contextlib import closing, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from gnome_cli import program_limits
from gnome_cli.bots.advice import advice_for
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_client import AsyncClient, AsyncSeat
from gnome_client.programs.input_pipe import InputPipe
from gnome_client.programs.link import SeatLink
from gnome_client.programs.player import PlayReport, ProgramPlayer
from gnome_client.programs.process import BotProcess, Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_core import find_game, game_ids
from gnome_core.game import AnyGame
from gnome_core.log.records import Clock, OnTimeout
from gnome_core.options.resolve import resolve
from gnome_core.text.phrases import counted, printable, quoted
from gnome_core.values import Value
from gnome_server import server
from gnome_server.hosting.matches.creation import NewMatch
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.logging_setup import configure_logging
from gnome_server.store.interface import RequestKey

_FLUSH = "End each answer with a newline and flush it: output to a pipe is held back until you do."
_SLOW_START = (
    "It had not read its first line, so it is slow to start. "
    "Allow it more time with --startup here, and with `startup` in a tournament file."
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
            checks = []
            for game in games:
                match_id = await _create_match(own.host, game, seconds, program.limits.startup_seconds)
                seat = await client.join(
                    match_id, own.host.tokens.invite(match_id, 0), "your bot", sign=False
                )
                checks.append(await _check_game(client, seat, program, game, seconds, reaper))
            return checks


async def _create_match(host: MatchHost, game: AnyGame, seconds: int, startup_seconds: float) -> str:
    """This does not go through the API, which cannot give a seat time to start."""
    seats = game.seat_counts[0]
    new = NewMatch(
        game,
        seats,
        resolve(game, seats, None, None),
        bots=("", *["greedy"] * (seats - 1)),
        clock=Clock(0, 0, 1000 * seconds, OnTimeout.FORFEIT),
        meta={"startup_ms": (round(1000 * startup_seconds), *[0] * (seats - 1))},
    )
    key = secrets.token_bytes(16)
    return (await host.create(RequestKey(key, key), new)).match_id


async def _check_game(
    client: AsyncClient, seat: AsyncSeat, program: Program, game: AnyGame, seconds: int, reaper: Reaper
) -> GameCheck:
    with nullcontext() if sys.platform == "win32" else closing(InputPipe()) as pipe:
        async with start_program(program, reaper, pipe) as process:
            report = await ProgramPlayer(SeatLink(seat), process).play()
            unread = bool(pipe and pipe.has_unread())
    problems = _problems(report, seconds)
    if report.timeouts:
        problems += (_explain_silence(process, unread),)
    return GameCheck(
        game=game.id,
        ok=not problems,
        answers=process.usage.answers,
        slowest_ms=round(1000 * process.usage.slowest_seconds),
        thinking_ms=round(1000 * process.usage.thinking_seconds),
        peak_memory_bytes=process.usage.peak_memory,
        resigned=report.resigned,
        problems=problems,
        stderr="\n".join(process.stderr.last_lines()),
    )


def _problems(report: PlayReport, seconds: int) -> tuple[str, ...]:
    found = [f"It answered {quoted(answer)}, which was refused: {why}" for answer, why in report.refused]
    if reason := report.forfeit:
        what = f"it gave no answer within {seconds} s" if report.timeouts else reason
        found.append(f"It forfeited after {counted(report.answers, 'answer')}: {what}.")
        found += advice_for(reason)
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
