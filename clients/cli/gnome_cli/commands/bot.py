"""`gnomes bot`."""

import asyncio
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from gnome_api.v1.match_pb2 import ON_TIMEOUT_FORFEIT
from gnome_api.v1.tournament_pb2 import Assignment
from gnome_cli import server_flags
from gnome_cli.arguments import add_json, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament.definition_file import cannot_run
from gnome_cli.tournament.progress import say
from gnome_client import AsyncClient
from gnome_client.programs.player import Bridge, Conduct
from gnome_client.programs.process import Program, running
from gnome_client.programs.reaper import Reaper
from gnome_client.tournament import attend, play_program
from gnome_core import GAME_IDS, find_game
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


class Finding(Value):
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
        "--seconds", type=whole(1, 3600), default=5, metavar="N", help="for each answer; default: %(default)s"
    )
    bridge = actions.add_parser("connect", help="play a remote entrant's matches with a program bot")
    bridge.add_argument("server", metavar="ADDR", help="the server, as HOST:PORT")
    bridge.add_argument("--token", help="the entrant's, from the host; default: $GNOMES_TOKEN")
    bridge.add_argument(
        "--stderr",
        type=Path,
        default="bot.stderr",
        metavar="DIR",
        help="keeps the bot's; default: %(default)s",
    )
    bridge.add_argument(
        "--patience",
        type=whole(0),
        default=600,
        metavar="N",
        help="seconds to wait for the server; default: %(default)s",
    )
    server_flags.add_access(bridge)
    for action in (check, bridge):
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
    games = [find_game(id) for id in args.game or GAME_IDS]
    with TemporaryDirectory() as folder:
        findings = asyncio.run(_check(Program(command), games, args.seconds, Path(folder) / "check.db"))
    ok = all(each.ok for each in findings)
    if args.json:
        print_json({"ok": ok, "games": findings})
    else:
        print(*map(_told, findings), sep="\n")
    return 0 if ok else 1


async def _check(program: Program, games: list[AnyGame], seconds: int, db: Path) -> list[Finding]:
    async with (
        server.serving(await server.open_store(str(db))) as own,
        AsyncClient(own.address, receipts=False) as client,
    ):
        with closing(Reaper()) as reaper:
            return [await _trial(client, program, game, seconds, reaper) for game in games]


async def _trial(
    client: AsyncClient, program: Program, game: AnyGame, seconds: int, reaper: Reaper
) -> Finding:
    bots = ["", *["greedy"] * (game.seat_counts[0] - 1)]
    clock = {"grace_ms": 1000 * seconds, "on_timeout": ON_TIMEOUT_FORFEIT}
    created = await client.create_match(game.id, bots=bots, clock=clock)
    async with running(program, reaper) as bot:
        seat = await client.join(created.match_id, created.invites[0], "your bot", sign=False)
        conduct = await Bridge(client, seat, bot).play()
    problems = _problems(conduct, seconds)
    stderr = "\n".join(bot.stderr_tail.decode(errors="replace").splitlines()[-_STDERR_LINES:])
    slowest_ms = round(1000 * conduct.slowest_seconds)
    return Finding(game.id, not problems, conduct.answers, slowest_ms, conduct.resigned, problems, stderr)


def _problems(conduct: Conduct, seconds: int) -> tuple[str, ...]:
    found = [f"It answered {quoted(answer)}, which was refused: {why}" for answer, why in conduct.refused]
    if reason := conduct.forfeit:
        what = f"it gave no answer within {seconds} s" if conduct.timeouts else reason
        found.append(f"It forfeited after {counted(conduct.answers, 'answer')}: {what}.")
        found += [advice for opening, advice in _ADVICE.items() if reason.startswith(opening)]
    return tuple(dict.fromkeys(found))


def _told(finding: Finding) -> str:
    resigned = ["It resigned, so the rest of the match was not tried."] * finding.resigned
    if finding.ok:
        answers = counted(finding.answers, "answer")
        verdict = f"{finding.game}: ok. {answers}, the slowest in {finding.slowest_ms:,} ms."
        return "\n  ".join([verdict, *resigned])
    stderr = [f"  {line}" for line in finding.stderr.splitlines()]
    lines = [*finding.problems, *resigned, *["Its standard error ended with:"] * bool(stderr), *stderr]
    return f"{finding.game}: failed.\n" + indent("\n".join(map(printable, lines)), "  ")


async def _connect(command: tuple[str, ...], args: Namespace) -> int:
    if not (token := server_flags.given_token(args)):
        raise UsageError("Give the token that the host sent you, in --token or GNOMES_TOKEN.")
    played: list[dict[str, object]] = []

    async def play(seat: Assignment) -> None:
        file = args.stderr / f"{seat.match_id}-seat{seat.seat}.txt"
        conduct = await play_program(client, seat, Program(command, stderr=file), reaper)
        played.append(
            {"match": seat.number, "match_id": seat.match_id, "seat": seat.seat, "forfeit": conduct.forfeit}
        )
        ending = (
            f"forfeited: {conduct.forfeit}"
            if conduct.forfeit
            else f"gave {counted(conduct.answers, 'answer')}"
        )
        say(f"Match {seat.number}, seat {seat.seat}: {seat.entrant} {ending}.")

    say(f"Waiting for matches from {args.server}.")
    async with server_flags.connect_async(args, patience=args.patience) as client:
        with closing(Reaper()) as reaper:
            await attend(client, token, play)
    if args.json:
        print_json({"seats": played})
    else:
        print(f"The tournament is over. The bot played {counted(len(played), 'seat')}.")
    return 0
