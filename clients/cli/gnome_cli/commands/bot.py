"""`gnomes bot` checks a program bot, replays a match to it, or connects it as a remote entrant."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_cli import program_limits, server_flags
from gnome_cli.arguments import add_json, whole
from gnome_cli.bots import check, replay
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament.definition_file import cannot_run
from gnome_cli.tournament.progress import say
from gnome_client.programs.player import PlayReport
from gnome_client.programs.process import Program
from gnome_client.programs.runner import play_assignments
from gnome_core.text.phrases import counted
from gnome_server.gc_tuning import allow_many_connections


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)
    for name, add_flags, text in (
        ("check", _add_check, "play a match of each game, and say what the bot gets wrong"),
        ("replay", _add_replay, "feed a logged match to the bot, and show where it answers otherwise"),
        ("connect", _add_connect, "play a remote entrant's matches with a program bot"),
    ):
        add_flags(action := actions.add_parser(name, help=text))
        add_json(action)
        action.add_argument(
            "command", nargs="+", metavar="COMMAND", help="after --, the bot and its arguments"
        )


def _add_check(parser: ArgumentParser) -> None:
    parser.add_argument("--game", action="append", metavar="GAME", help="may be repeated; default: all")
    parser.add_argument(
        "--rules", type=whole(1), metavar="N", help="the rules revision of each game; default: the newest"
    )
    _add_seconds(parser, 5)
    program_limits.add_flags(parser)


def _add_replay(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a match's log")
    parser.add_argument("--seat", type=whole(0), required=True, metavar="N", help="the bot's seat, from 0")
    _add_seconds(parser, 30)
    parser.epilog = "The exit code is 1 if an answer differs or the bot fails, and 2 if the log is faulty."


def _add_seconds(parser: ArgumentParser, default: int) -> None:
    about = "the time limit for each answer; default: %(default)s"
    parser.add_argument("--seconds", type=whole(1, 3600), default=default, metavar="N", help=about)


def _add_connect(connect: ArgumentParser) -> None:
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


def run(args: Namespace) -> int:
    if problem := cannot_run(command := tuple(args.command), Path()):
        raise UsageError(f"The bot cannot be started: {problem}")
    if args.action == "connect":
        allow_many_connections()
        return asyncio.run(_connect(command, args))
    return check.run(command, args) if args.action == "check" else replay.run(command, args)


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
