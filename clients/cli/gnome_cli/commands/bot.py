"""`gnomes bot` checks a program bot, or connects one to a tournament as a remote entrant."""

import asyncio
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from gnome_api.v1.match_pb2 import ON_TIMEOUT_FORFEIT
from gnome_api.v1.tournament_pb2 import Assignment
from gnome_cli import server_flags
from gnome_cli.arguments import add_json, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament.definition_file import cannot_run
from gnome_cli.tournament.progress import say
from gnome_client import AsyncClient
from gnome_client.programs.player import PlayReport, ProgramPlayer
from gnome_client.programs.process import Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_client.programs.runner import play_assignments
from gnome_core import find_game, game_ids
from gnome_core.game import AnyGame
from gnome_core.text.phrases import counted, printable, quoted
from gnome_core.values import Value
from gnome_server import server
from gnome_server.logging_setup import configure_logging

_STDERR_LINES = 10
_ADVICE = {
    "out of time": "End each answer with a newline and flush it: output to a pipe is held back until you do.",
    "it exited": "Keep reading lines until standard input ends.",
    "it gave": "Answer with the `text` of one of snapshot.prompt.choices, and nothing else.",
    "it wrote": "Write one line for each line read. Anything else belongs on standard error.",
    "it flooded": "Write one line for each line read. Anything else belongs on standard error.",
}


class GameCheck(Value):
    """The result of checking the bot in one game. The fields are keys of the --json output."""

    game: str
    ok: bool
    answers: int
    slowest_ms: int
    resigned: bool
    problems: tuple[str, ...]
    stderr: str


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)
    check = actions.add_parser("check", help="play a match of each game, and say what the bot gets wrong")
    check.add_argument("--game", action="append", metavar="GAME", help="may be repeated; default: all")
    check.add_argument(
        "--rules", type=whole(1), metavar="N", help="the rules revision of each game; default: the newest"
    )
    check.add_argument(
        "--seconds",
        type=whole(1, 3600),
        default=5,
        metavar="N",
        help="the time limit for each answer; default: %(default)s",
    )
    connect = actions.add_parser("connect", help="play a remote entrant's matches with a program bot")
    connect.add_argument("server", metavar="ADDR", help="the server, as HOST:PORT")
    connect.add_argument("--token", help="the entrant's token, from the host; default: $GNOMES_TOKEN")
    connect.add_argument(
        "--stderr",
        type=Path,
        default="bot.stderr",
        metavar="DIR",
        help="the folder for the bot's standard error; default: %(default)s",
    )
    connect.add_argument(
        "--patience",
        type=whole(0),
        default=600,
        metavar="N",
        help="seconds to wait for the server; default: %(default)s",
    )
    server_flags.add_access(connect)
    for action in (check, connect):
        add_json(action)
        action.add_argument(
            "command", nargs="+", metavar="COMMAND", help="after --, the bot and its arguments"
        )


def run(args: Namespace) -> int:
    if problem := cannot_run(command := tuple(args.command), Path()):
        raise UsageError(f"The bot cannot be started: {problem}")
    if args.action == "connect":
        return asyncio.run(_connect(command, args))
    configure_logging("warning")
    games = [find_game(id, args.rules) for id in args.game or game_ids()]
    with TemporaryDirectory() as folder:
        checks = asyncio.run(_check(Program(command), games, args.seconds, Path(folder) / "check.db"))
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
    problems = _problems(report, seconds)
    stderr = "\n".join(process.stderr_tail.decode(errors="replace").splitlines()[-_STDERR_LINES:])
    slowest_ms = round(1000 * report.slowest_seconds)
    return GameCheck(game.id, not problems, report.answers, slowest_ms, report.resigned, problems, stderr)


def _problems(report: PlayReport, seconds: int) -> tuple[str, ...]:
    found = [f"It answered {quoted(answer)}, which was refused: {why}" for answer, why in report.refused]
    if reason := report.forfeit:
        what = f"it gave no answer within {seconds} s" if report.timeouts else reason
        found.append(f"It forfeited after {counted(report.answers, 'answer')}: {what}.")
        found += [advice for prefix, advice in _ADVICE.items() if reason.startswith(prefix)]
    return tuple(dict.fromkeys(found))


def _describe(check: GameCheck) -> str:
    lines = list(check.problems)
    if check.resigned:
        lines.append("It resigned, so the rest of the match was not tried.")
    if check.ok:
        verdict = f"ok. {counted(check.answers, 'answer')}, the slowest in {check.slowest_ms:,} ms."
    else:
        verdict = "failed."
        if check.stderr:
            lines += ["Its standard error ended with:", *(f"  {line}" for line in check.stderr.splitlines())]
    return "\n  ".join([f"{check.game}: {verdict}", *map(printable, lines)])


async def _connect(command: tuple[str, ...], args: Namespace) -> int:
    if not (token := server_flags.given_token(args)):
        raise UsageError("Give the token that the host sent you, in --token or GNOMES_TOKEN.")
    played: list[dict[str, object]] = []

    def program_for(seat: Assignment) -> Program:
        return Program(command, stderr=args.stderr / f"{seat.match_id}-seat{seat.seat}.txt")

    def on_played(seat: Assignment, report: PlayReport) -> None:
        played.append(
            {"match": seat.number, "match_id": seat.match_id, "seat": seat.seat, "forfeit": report.forfeit}
        )
        ending = (
            f"forfeited: {report.forfeit}" if report.forfeit else f"gave {counted(report.answers, 'answer')}"
        )
        say(f"Match {seat.number}, seat {seat.seat}: {seat.entrant} {ending}.")

    say(f"Waiting for matches from {args.server}.")
    async with server_flags.connect_async(args, patience=args.patience) as client:
        await play_assignments(client, token, program_for, on_played)
    if args.json:
        print_json({"seats": played})
    else:
        print(f"The tournament is over. The bot played {counted(len(played), 'seat')}.")
    return 0
