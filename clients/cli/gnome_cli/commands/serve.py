"""`gnomes serve`."""

import asyncio
import signal
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from gnome_cli.arguments import whole
from gnome_server import server
from gnome_server.logs import configure_logging

DEFAULT_DB = "gnomes.db"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: %(default)s")
    parser.add_argument(
        "--port",
        type=whole(0, 65535),
        default=50051,
        metavar="P",
        help="0 picks a free one; default: %(default)s",
    )
    parser.add_argument(
        "--db", default=DEFAULT_DB, metavar="PATH", help="made if missing; default: %(default)s"
    )
    parser.add_argument(
        "--web-port", type=whole(0, 65535), metavar="P", help="serve browsers too; 0 picks a free port"
    )
    parser.add_argument(
        "--cors-origin", action="append", default=[], metavar="O", help="admit a frontend from this origin"
    )
    parser.add_argument(
        "--log-level", default="info", type=str.lower, choices=("debug", "info", "warning", "error")
    )


def run(args: Namespace) -> int:
    configure_logging(args.log_level)
    server.run(_serve(args))
    return 0


async def _serve(args: Namespace) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    store, origins = await server.open_store(args.db), [each.rstrip("/") for each in args.cors_origin]
    async with server.serving(
        store, args.host, args.port, web_port=args.web_port, cors_origins=origins
    ) as running:
        print(f"listening on {running.address}", flush=True)
        if running.web_url:
            print(f"web page at {running.web_url}", flush=True)
        await stop.wait()
