"""`gnomes play` starts, joins or resumes a match in the terminal, or plays a person's tournament."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

import msgspec
from rich.prompt import Confirm

from gnome_cli import arguments, server_flags
from gnome_cli.errors import UsageError
from gnome_cli.play import lineup
from gnome_cli.play.backend import Backend
from gnome_cli.play.entrant import Entrant
from gnome_cli.play.lineup import GUEST, HUMAN
from gnome_cli.play.local import LocalBackend
from gnome_cli.play.remote import RemoteBackend, SavedSeats, join
from gnome_cli.play.save_file import SaveFile, new_file
from gnome_cli.play.session import Session
from gnome_cli.play.terminal import Terminal
from gnome_core import Refusal, Status, find_game, load, new_match
from gnome_core.bots.builtin import BOTS
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import listed, printable
from gnome_server.wire.games import wire_for

_BALANCED = "balanced"
_NEW_MATCH_FLAGS = ("game", "rules", "seats", "scenario", "army", "option", "bots", "seed", "private")


def configure(parser: ArgumentParser) -> None:
    arguments.add_match_flags(parser, needs_game=False)  # A resumed or joined match already has its game.
    parser.add_argument(
        "--bots",
        metavar="A,B",
        help=f"the other players: {', '.join(BOTS)}, {HUMAN} (at this keyboard) or {GUEST} (invited to a"
        f" server). One name fills every seat but yours; name {HUMAN} among several to pick your seat."
        " Default: greedy",
    )
    parser.add_argument("--names", "--name", metavar="A,B", help="of the people at this keyboard")
    parser.add_argument("--seed", metavar="S", help="the same seed and moves give the same cards and dice")
    parser.add_argument("--save", metavar="FILE", help="keep the match here; default: your data folder")
    parser.add_argument("--private", action="store_true", help="keep a new match on a server from onlookers")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", metavar="FILE", help="play on from a saved match")
    existing.add_argument("--join", nargs=2, metavar=("MATCH", "INVITE"), help="take a seat on a server")
    existing.add_argument(
        "--token",
        help="play your matches of a tournament: the token or the link from its host; default: $GNOMES_TOKEN",
    )
    server_flags.add_server(parser, default=None)


def run(args: Namespace) -> int:
    _check_flags(args)
    terminal = Terminal()
    with ExitStack() as connection:
        if _is_entrant(args):
            Entrant(args, connection, terminal).attend()
            return 0
        file = SaveFile(Path(args.resume)) if args.resume and not args.save else new_file(args.save)
        start = _resume if args.resume else _join if args.join else _create
        backend = start(args, connection)
        is_over = Session(backend, file, terminal).run(introduce=not args.resume)
        while is_over and terminal.interactive and backend.people and terminal.confirm("Play again?"):
            file, backend = new_file(None), backend.rematch()
            is_over = Session(backend, file, terminal).run(introduce=False)
    return 0


def _is_entrant(args: Namespace) -> bool:
    """GNOMES_TOKEN counts only if nothing else was asked for, since other commands read it too."""
    if args.token is not None:
        return True
    return bool(
        args.server and not (args.game or args.resume or args.join) and server_flags.given_token(args)
    )


def _check_flags(args: Namespace) -> None:
    if not (args.game or args.resume or args.join or _is_entrant(args)):
        raise UsageError("Name a game, or give --resume, --join or --token. See `gnomes play --help`.")
    if args.resume == "-":
        raise UsageError("--resume needs a file, since the moves come from standard input.")
    if args.join and not args.server:
        raise UsageError("--join needs --server.")
    if args.token is not None and not args.server:
        raise UsageError("--token needs --server. Ask the host for the gRPC address, which a link lacks.")
    fixed: tuple[str, ...] = _NEW_MATCH_FLAGS if args.join else ()
    if args.resume:
        fixed = (*_NEW_MATCH_FLAGS, "names")
    elif _is_entrant(args):
        fixed = (*_NEW_MATCH_FLAGS, "names", "save")
    if given := ["GAME" if flag == "game" else f"--{flag}" for flag in fixed if getattr(args, flag)]:
        raise UsageError(f"That match is set up already, so leave out {listed(given)}.")
    if args.private and not args.server:
        raise UsageError("--private is for a match on a server, so give --server.")


def _create(args: Namespace, connection: ExitStack) -> Backend:
    players = lineup.read_players(args.bots)
    args.seats = args.seats or lineup.seats_wanted(find_game(args.game, args.rules), players)
    if _wants_balanced(args):
        args.scenario = _BALANCED
    game, seats, options = arguments.read_match_flags(args, 0)
    seated = lineup.assign_seats(players, seats)
    names = lineup.seat_names(seated, args.names)
    if not args.server:
        if GUEST in seated:
            raise UsageError(f"A {GUEST} joins through a server, so give --server.")
        match = new_match(game.id, seats, seed=args.seed, options=options, names=names, rules=game.revision)
        return LocalBackend(match, seated)
    client = connection.enter_context(server_flags.connect(args))
    bots = [player if player in BOTS else "" for player in seated]
    packed = wire_for(game).options.pack(options)
    created = client.create_match(
        game.id, seats, options=packed, seed=args.seed, bots=bots, rules=game.revision, private=args.private
    )
    tickets = []
    for seat, (player, invite) in enumerate(zip(seated, created.invites, strict=True)):
        if player == HUMAN:
            tickets.append(client.join(created.match_id, invite, names[seat]).ticket)
        elif player == GUEST:
            flags = ["--server", args.server, "--join", created.match_id, invite]
            command = shlex.join(["gnomes", "play", *flags])
            print(f"The guest in seat {seat} joins with:\n  {printable(command)}")
    spectator_token = "" if tickets else created.spectator_token
    against_bots = len(tickets) == 1 and GUEST not in seated
    saved = SavedSeats(args.server, created.match_id, tuple(tickets), spectator_token, against_bots)
    return RemoteBackend(client, saved)


def _wants_balanced(args: Namespace) -> bool:
    """Offers a game's scenario `balanced`, but only to a person who has chosen no rules of their own."""
    if args.scenario or args.option or args.rules or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    if _BALANCED not in find_game(args.game).scenarios:
        return False
    print(f'The scenario "{_BALANCED}" has house numbers that play better than the defaults.')
    try:
        return Confirm.ask("Play it?", default=True)
    except EOFError:
        return False


def _join(args: Namespace, connection: ExitStack) -> Backend:
    client = connection.enter_context(server_flags.connect(args))
    match_id, invite = (each.strip() for each in args.join)
    ticket = join(client, match_id, invite, (args.names or "").strip())
    return RemoteBackend(client, SavedSeats(args.server, match_id, (ticket,)))


def _resume(args: Namespace, connection: ExitStack) -> Backend:
    data = arguments.read_file(args.resume)
    try:
        saved = msgspec.json.decode(decoded(data), type=SavedSeats)
    except (msgspec.DecodeError, Refusal):
        return _load(args, data)
    args.server = args.server or saved.server
    try:
        return RemoteBackend(connection.enter_context(server_flags.connect(args)), saved, resumed=True)
    except ValueError:
        raise UsageError(f"{args.resume}: a key or token in it is damaged.") from None


def _load(args: Namespace, data: bytes) -> Backend:
    try:
        match = load(data)
    except Refusal as refusal:
        raise UsageError(f"{args.resume}: {refusal}") from None
    if args.server:
        raise UsageError(f"{args.resume} is a log, not a seat on a server, so leave out --server.")
    if match.status is not Status.PLAYING:
        raise UsageError(f"{args.resume}: the match is {match.status}. `gnomes replay` shows it.")
    return LocalBackend(match, lineup.players_of(match.names), narrate_after=match.seq)
