"""`gnomes demo` has bots play each game through a real server, and verifies the logs."""

import asyncio
import secrets
import webbrowser
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill, indent
from typing import Any

from gnome_api.v1.match_pb2 import Update
from gnome_cli.arguments import add_json, add_rules
from gnome_cli.commands.verify import describe_report
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, use_colour
from gnome_cli.remote_bot import remote_bot
from gnome_client import AsyncClient, AsyncSeat
from gnome_core import Receipt, Report, find_game, game_ids, verify
from gnome_core.game import AnyGame
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.phrases import counted
from gnome_files import write_atomically
from gnome_server import event_loop, server
from gnome_server.logging_setup import configure_logging
from gnome_server.wire.updates import receipts as receipt_converter

_NAMES = ("Bramble", "Clover", "Fern", "Moss")
_FIRST_EVENTS, _LAST_EVENTS = 16, 6
# On the web page a bot pauses before each move so that people can follow, and longer after many events.
_PAUSE_SECONDS, _SECONDS_PER_EVENT, _MAX_PAUSE_SECONDS = 0.7, 0.2, 3.0


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("games", nargs="*", metavar="GAME", help="default: all of them")
    add_rules(parser)
    parser.add_argument(
        "--logs", type=Path, metavar="DIR", help="keep the logs there, and the receipts in DIR/receipts"
    )
    parser.add_argument("--full", action="store_true", help="narrate the middle of each match too")
    parser.add_argument("--web", action="store_true", help="watch in a browser; needs the `web` extra")
    add_json(parser)


def run(args: Namespace) -> int:
    games = [find_game(id, args.rules) for id in args.games or game_ids()]
    configure_logging("warning")
    if args.web:
        if args.logs or args.full or args.json:
            raise UsageError("--web does not go with --logs, --full or --json. The page can save a log.")
        with TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
            event_loop.run(_serve_page(games, Path(folder) / "demo.db"))
        return 0
    if args.logs:
        args.logs.mkdir(parents=True, exist_ok=True)
    say: Callable[[str], Any] = (lambda _: None) if args.json else print
    with TemporaryDirectory() as folder:
        reports = event_loop.run(_demo(games, Path(folder) / "demo.db", args, say))
    if args.json:
        print_json({"matches": reports})
    elif args.logs:
        say(f"The logs are in {args.logs}. Try `gnomes verify` and `gnomes replay` on them.")
    else:
        say("Next: `gnomes demo --logs DIR` keeps the logs, and `gnomes --help` lists the rest.")
    return 0 if all(reports) else 1


async def _demo(games: list[AnyGame], db: Path, args: Namespace, say: Callable[[str], Any]) -> list[Report]:
    async with (
        server.serving(await server.open_store(str(db))) as running,
        AsyncClient(running.address, receipts=args.logs / "receipts" if args.logs else False) as client,
    ):
        say(f"A gRPC server is listening on {running.address}, with a SQLite store.\n")
        reports = []
        for game in games:
            heading = f"{game.title}: {counted(game.seat_counts[0], 'bot')} playing over gRPC"
            say(paint(heading, Ink.BOLD, use_colour()))
            match_id, receipts = await _play(client, game, args.full, say)
            log = await client.export_log(match_id)
            if args.logs:
                write_atomically(args.logs / f"{game.id}-{match_id}.jsonl", log)
            reports.append(verify(log, receipts, running.host.signer.public_key))
            say(f"Exported the log and ran every move again: {reports[-1].verdict}")
            say(indent("\n".join(describe_report(reports[-1])), "  ") + "\n")
        return reports


async def _serve_page(games: list[AnyGame], db: Path) -> None:
    """Serves the page until Ctrl-C, with a live match of each game, and opens the first."""
    async with (
        server.serving(await server.open_store(str(db)), web_port=0) as running,
        AsyncClient(running.address, receipts=False) as client,
        asyncio.TaskGroup() as players,
    ):
        links = []
        for game in games:
            match_id, seats = await _seat_bots(client, game)
            links.append(f"{running.web_url}/#/match/{match_id}")
            print(f"{game.title}: {links[-1]}")
            for seat in seats:
                players.create_task(_play_slowly(seat, game))
        print(f"Play them yourself at {running.web_url}\nCtrl-C stops the server.", flush=True)
        await asyncio.to_thread(webbrowser.open, links[0])
        await asyncio.Event().wait()


async def _play_slowly(seat: AsyncSeat, game: AnyGame) -> None:
    decide = remote_bot(game, "greedy", secrets.token_bytes(8))

    async def decide_slowly(update: Update) -> Any:
        pause = _PAUSE_SECONDS + _SECONDS_PER_EVENT * len(update.events)
        await asyncio.sleep(min(pause, _MAX_PAUSE_SECONDS))
        return decide(update)

    await seat.play(decide_slowly)


async def _seat_bots(client: AsyncClient, game: AnyGame) -> tuple[str, list[AsyncSeat]]:
    created = await client.create_match(game.id, rules=game.revision)
    invited = zip(created.invites, chain(_NAMES, repeat("")), strict=False)  # Further seats go by number.
    return created.match_id, [await client.join(created.match_id, *each) for each in invited]


async def _play(
    client: AsyncClient, game: AnyGame, full: bool, say: Callable[[str], Any]
) -> tuple[str, list[Receipt]]:
    match_id, seats = await _seat_bots(client, game)
    async with asyncio.TaskGroup() as players:
        for seat in seats:
            players.create_task(seat.play(remote_bot(game, "greedy", secrets.token_bytes(8))))
        players.create_task(_narrate(client, match_id, full, say))
    say("\n" + indent((await client.get_match(match_id)).snapshot.text, "  ") + "\n")
    return match_id, [receipt_converter.unpack(receipt) for seat in seats for receipt in seat.evidence]


async def _narrate(client: AsyncClient, match_id: str, full: bool, say: Callable[[str], Any]) -> None:
    lines: list[str] = []
    async for update in client.watch(match_id):
        story = [event.story for event in update.events if event.story]
        for text in story or [event.text for event in update.events]:
            lines.append(
                fill(text, 100, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
            )
            if full or len(lines) <= _FIRST_EVENTS:
                say(lines[-1])
    rest = [] if full else lines[_FIRST_EVENTS:]
    if len(rest) > _LAST_EVENTS:
        rest[:-_LAST_EVENTS] = [f"  … {counted(len(rest) - _LAST_EVENTS, 'more line')}, which --full shows …"]
    for line in rest:
        say(line)
