"""The `gnomes tournament` command. The server is slow to import, so only actions that need it do so."""

import asyncio
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from gnome_cli.arguments import add_json, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.server_flags import add_access
from gnome_cli.tournament import formatting
from gnome_cli.tournament.definition_file import BadFile, Source, read_source
from gnome_core.text.phrases import counted, printable
from gnome_core.tournament.draw import read_beacon
from gnome_core.tournament.pairing import estimates

_ACTIONS = {
    "run": "play a tournament file; the same command resumes it",
    "check": "check a tournament file, and say how large and how long the tournament is",
    "seal": "print a commitment to the plan and a secret seed, to publish before `run --beacon`",
    "verify": "check every log in a results folder, and recount the standings",
    "status": "show where a tournament stands",
    "invite": "show the remote entrants' tokens and the people's links",
    "enter": "add a late entrant, or a new version of one",
    "pause": "start no more matches until it is resumed",
    "resume": "continue after a pause",
    "withdraw": "take an entrant out, keeping its results",
    "disqualify": "take an entrant out, and put it last in every match that it played",
    "amend": "replace the result of a match",
    "replay": "set a match's result aside, and have it played again",
    "finish": "end a ladder, once the matches already paired have been played",
}
_REASON = "for the log, which anyone may read"


class _Flatten(Action):
    """Gives the same flat list for "3 2 1" as for "3,2,1"."""

    def __call__(self, parser: ArgumentParser, args: Namespace, lists: Any, flag: str | None = None) -> None:
        setattr(args, self.dest, [number for each in lists for number in each])


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)
    for name, text in _ACTIONS.items():
        action = actions.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        if name in ("run", "check", "seal"):
            action.add_argument("file", metavar="FILE.toml")
        if name == "run":
            _add_run(action)
        elif name == "seal":
            action.add_argument("--server", metavar="ADDR", help="the server that will host it")
            _add_database(action)
        elif name == "verify":
            _add_verify(action)
        elif name == "enter":
            _add_enter(action)
        elif name != "check":
            _add_operator_action(action, name)
        if name in ("run", "invite", "enter"):
            action.add_argument(
                "--web-url", metavar="URL", help="where people reach the page, for their links"
            )
        add_json(action)


def run(args: Namespace) -> int:
    if args.action == "check":
        return _check(args.file, args.json)
    if args.action == "verify":
        from gnome_cli.tournament import verification

        return verification.run(args)
    source = _read_checked(args.file) if args.action in ("run", "seal") else None
    from gnome_cli.tournament import entering, invites, location, rulings, seal
    from gnome_server import event_loop
    from gnome_server.logging_setup import configure_logging

    configure_logging("warning")
    if source and args.action == "seal":
        event_loop.run(seal.seal(source, args), location.named_database(args))
        return 0
    if source:
        return _run(source, args)
    actions = {"status": rulings.status, "invite": invites.invite, "enter": entering.enter}
    event_loop.run(actions.get(args.action, rulings.record_ruling)(args), location.named_database(args))
    return 0


def _add_run(parser: ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the logs, standings and a page there")
    parser.add_argument(
        "--replays", type=whole(0), metavar="N", help="write replays of the last N matches only; default: all"
    )
    parser.add_argument("--beacon", metavar="TEXT", help="the public value that starts a sealed tournament")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--port", type=whole(0, 65535), metavar="P", help="on 127.0.0.1; default: a free one")
    where.add_argument("--server", metavar="ADDR", help="use this server, and start none")
    parser.add_argument("--web-port", type=whole(0, 65535), metavar="P", help="serve the web page there too")
    _add_database(parser)


def _add_verify(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="what `run --out` wrote")
    parser.add_argument("--host-key", metavar="HEX", help="the key that the host was known to have")
    parser.add_argument("--commitment", metavar="HEX", help="what the host published before the draw")
    parser.add_argument("--beacon", metavar="TEXT", help="the public value that the host had announced")
    parser.add_argument("--earlier", type=Path, metavar="DIR", help="the results that the entrants came from")
    parser.add_argument(
        "--receipts",
        action="append",
        default=[],
        metavar="FILE",
        help="a file or folder of the entrants' receipts; may be repeated",
    )


def _add_enter(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE NAME [options] (--bot BOT | --remote | --person | -- COMMAND...)"
    parser.add_argument("tournament", metavar="FILE", help="the tournament's file")
    parser.add_argument("name", type=printable, metavar="NAME", help="a new name, or an entrant's own")
    # With "*", argparse would settle on no command as soon as it met a flag.
    command = parser.add_argument("command", nargs="+", metavar="COMMAND", help="a program, after --")
    command.required = False
    parser.add_argument("--bot", help="a built-in bot")
    parser.add_argument("--remote", action="store_true", help="a bot that connects with a token")
    parser.add_argument("--person", action="store_true", help="someone who plays from a link")
    about = "where the command runs; default: the entrant's folder so far, or the file's"
    parser.add_argument("--folder", type=Path, metavar="DIR", help=about)
    parser.add_argument("--army", metavar="NAME|FILE", help="a late entrant's army")
    parser.add_argument("--reason", type=printable, default="", help=_REASON)
    parser.add_argument("--server", metavar="ADDR", help="the server that hosts it")
    _add_database(parser)


def _add_operator_action(parser: ArgumentParser, action: str) -> None:
    parser.add_argument("tournament", nargs="?", metavar="TOURNAMENT", help="its file, name or id")
    if action == "invite":
        parser.add_argument("entrant", nargs="?", metavar="NAME", help="print only this entrant's token")
    if action in ("withdraw", "disqualify"):
        parser.add_argument("entrant", metavar="NAME")
    if action in ("amend", "replay"):
        parser.add_argument("--match", type=whole(1), required=True, metavar="N", help="its number")
    if action == "amend":
        parser.add_argument(
            "--ranks",
            type=_numbers(1),
            action=_Flatten,
            nargs="+",
            metavar="N",
            help="by seat, with 1 for the best",
        )
        parser.add_argument(
            "--scores", type=_numbers(-(10**9)), action=_Flatten, nargs="+", metavar="N", help="by seat"
        )
    if action == "finish":
        parser.add_argument("--reason", type=printable, default="the host ended it", help=_REASON)
    elif action not in ("status", "invite"):
        parser.add_argument("--reason", type=printable, required=True, help=_REASON)
    parser.add_argument("--server", metavar="ADDR", help="the server that hosts it")
    _add_database(parser)


def _add_database(parser: ArgumentParser) -> None:
    parser.add_argument("--db", metavar="PATH|URL", help="default: $GNOMES_DB, or the file's name with .db")
    parser.add_argument("--token", help="the operator's, for --server; default: $GNOMES_TOKEN")
    add_access(parser)


def _numbers(minimum: int) -> Callable[[str], list[int]]:
    return lambda text: [whole(minimum, 10**9)(each) for each in text.replace(",", " ").split()]


def _read_checked(name: str) -> Source:
    source = read_source(name)
    source.check_programs()
    if any(source.definition.commands):
        from gnome_cli.tournament.sandbox_check import check_limits

        check_limits(source)
    for note in source.warnings():
        print(printable(f"{name}: {note}"), file=sys.stderr)
    return source


def _check(name: str, as_json: bool) -> int:
    try:
        source = _read_checked(name)
        source.check_new()
    except BadFile as bad:
        if as_json:
            print_json({"valid": False, "key": bad.refusal.details["field"], "message": bad.refusal.message})
        else:
            print(printable(str(bad)))
        return 1
    plan = source.definition.plan
    matches, longest = estimates.matches(plan), estimates.longest(plan)
    if as_json:
        facts = {"name": plan.name, "game": plan.game, "format": plan.format, "entrants": len(plan.entrants)}
        sizes = {"rounds": plan.rounds, "matches": matches, "longest_seconds": -(-longest.ms // 1000)}
        print_json({"valid": True, **facts, **sizes, "prompts_allowed_for": longest.prompts})
        return 0
    print(f"{plan.name}: {plan.game}, {plan.format}, {counted(len(plan.entrants), 'entrant')}.")
    if not plan.rounds:
        print("It goes on until `gnomes tournament finish`.")
        return 0
    size = f"{counted(plan.rounds, 'round')} and {counted(matches, 'match', 'matches')}"
    print(f"{size}, unless the test stops it sooner." if plan.sprt else f"{size}.")
    pace = f"playing {plan.concurrency:,} at a time"
    proviso = f", if no match has more than {longest.prompts:,} prompts" if longest.prompts else ""
    print(f"The clocks allow at most {formatting.duration(longest.ms)}, {pace}{proviso}.")
    return 0


def _run(source: Source, args: Namespace) -> int:
    from gnome_cli.tournament import location, programs, run, usage
    from gnome_server import event_loop

    if args.beacon is not None:
        args.beacon = read_beacon(args.beacon)
    if args.server and args.web_port is not None:
        raise UsageError("--web-port is for a server that `run` starts. Give it to `gnomes serve` instead.")
    db = location.named_database(args)
    if any(source.definition.commands) and not event_loop.can_start_programs(sys.platform, db):
        raise UsageError(
            "On Windows, programs cannot run beside PostgreSQL. Use --server and --token instead."
        )
    try:
        summary = event_loop.run(run.run(source, args), db)
    except (KeyboardInterrupt, asyncio.CancelledError):
        print("Stopped. The same command resumes it.", file=sys.stderr)
        return 130
    used = programs.used(source, summary)
    if args.json:
        print_json(asdict(summary) | {"programs": used} if used else summary)
        return 0
    formatting.print_summary(summary)
    if used:
        print()
        usage.print_usage(used)
    if args.out:
        print("\n" + printable(f"The logs and standings are in {args.out}. Open {args.out / 'index.html'}."))
    return 0
