"""`gnomes play`."""

import shlex
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

import msgspec

from gnome_cli import arguments, server_flags
from gnome_cli.errors import UsageError
from gnome_cli.play import lineup
from gnome_cli.play.lineup import GUEST, HUMAN
from gnome_cli.play.local import LocalTable
from gnome_cli.play.remote import RemoteTable, SavedSeats
from gnome_cli.play.save_file import SaveFile, new_file
from gnome_cli.play.session import Session
from gnome_cli.play.table import Table
from gnome_core import Refusal, Status, find_game, load, new_match
from gnome_core.bots.builtin import BOTS
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import listed, printable
from gnome_server.wire.games import wire_for

_FOR_A_NEW_MATCH = ("game", "seats", "scenario", "option", "bots", "seed")


def configure(parser: ArgumentParser) -> None:
    arguments.add_table(parser, needs_game=False)  # A match that is resumed or joined has its game already.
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
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", metavar="FILE", help="play on from a saved match")
    existing.add_argument("--join", nargs=2, metavar=("MATCH", "INVITE"), help="take a seat on a server")
    server_flags.add_server(parser, default=None)


def run(args: Namespace) -> int:
    _check_flags(args)
    file = SaveFile(Path(args.resume)) if args.resume and not args.save else new_file(args.save)
    with ExitStack() as connection:
        start = _resumed if args.resume else _joined if args.join else _created
        Session(start(args, connection), file).run()
    return 0


def _check_flags(args: Namespace) -> None:
    if not (args.game or args.resume or args.join):
        raise UsageError("Name a game, or give --resume or --join. See `gnomes play --help`.")
    if args.resume == "-":
        raise UsageError("--resume needs a file, since the moves come from standard input.")
    if args.join and not args.server:
        raise UsageError("--join needs --server.")
    settled = (*_FOR_A_NEW_MATCH, "names") if args.resume else _FOR_A_NEW_MATCH if args.join else ()
    if given := ["GAME" if flag == "game" else f"--{flag}" for flag in settled if getattr(args, flag)]:
        raise UsageError(f"That match is set up already, so leave out {listed(given)}.")


def _created(args: Namespace, connection: ExitStack) -> Table:
    players = lineup.read_players(args.bots)
    args.seats = args.seats or lineup.seats_wanted(find_game(args.game), players)
    game, seats, options = arguments.table(args, 0)
    seated = lineup.seated(players, seats)
    names = lineup.named(seated, args.names)
    if not args.server:
        if GUEST in seated:
            raise UsageError(f"A {GUEST} joins through a server, so give --server.")
        return LocalTable(new_match(game.id, seats, seed=args.seed, options=options, names=names), seated)
    client = connection.enter_context(server_flags.connect(args))
    bots = [player if player in BOTS else "" for player in seated]
    packed = wire_for(game).options.pack(options)
    created = client.create_match(game.id, seats, options=packed, seed=args.seed, bots=bots)
    tickets = []
    for seat, (player, invite) in enumerate(zip(seated, created.invites, strict=True)):
        if player == HUMAN:
            tickets.append(client.join(created.match_id, invite, names[seat]).ticket)
        elif player == GUEST:
            command = shlex.join(
                ["gnomes", "play", "--server", args.server, "--join", created.match_id, invite]
            )
            print(f"The guest in seat {seat} joins with:\n  {printable(command)}")
    return RemoteTable(client, SavedSeats(args.server, created.match_id, tuple(tickets)))


def _joined(args: Namespace, connection: ExitStack) -> Table:
    client = connection.enter_context(server_flags.connect(args))
    match_id, invite = (each.strip() for each in args.join)
    ticket = client.join(match_id, invite, (args.names or "").strip()).ticket
    return RemoteTable(client, SavedSeats(args.server, match_id, (ticket,)))


def _resumed(args: Namespace, connection: ExitStack) -> Table:
    data = arguments.read_file(args.resume)
    try:
        saved = msgspec.json.decode(decoded(data), type=SavedSeats)
    except (msgspec.DecodeError, Refusal):
        return _loaded(args, data)
    args.server = args.server or saved.server
    try:
        return RemoteTable(connection.enter_context(server_flags.connect(args)), saved, resumed=True)
    except ValueError:
        raise UsageError(f"{args.resume}: a key or token in it is damaged.") from None


def _loaded(args: Namespace, data: bytes) -> Table:
    try:
        match = load(data)
    except Refusal as refusal:
        raise UsageError(f"{args.resume}: {refusal}") from None
    if args.server:
        raise UsageError(f"{args.resume} is a log, not a seat on a server, so leave out --server.")
    if match.status is not Status.PLAYING:
        raise UsageError(f"{args.resume}: the match is {match.status}. `gnomes replay` shows it.")
    return LocalTable(match, lineup.players_of(match.names), told=match.seq)
