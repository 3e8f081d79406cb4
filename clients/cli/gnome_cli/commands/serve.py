"""`gnomes serve` runs a server. Each of its flags can also be given as an environment variable."""

import asyncio
import os
import signal
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from gnome_cli.arguments import whole
from gnome_cli.errors import UsageError
from gnome_core.text.phrases import listed, quoted
from gnome_server import event_loop, gc_tuning, server
from gnome_server.key_files import read_text
from gnome_server.logging_setup import configure_logging
from gnome_server.rpc.guards.access import Access, Tls
from gnome_server.settings import RATE_BEYOND_LOOPBACK, Settings

DEFAULT_DB = "gnomes.db"

_DEFAULTS = Settings()
_PORT = whole(0, 65535)
_YES, _NO = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def _one_of(*words: str) -> Callable[[str], str]:
    def convert(text: str) -> str:
        if text.lower() not in words:
            raise ArgumentTypeError(f"expected {listed(words, 'or')}, not {quoted(text)}")
        return text.lower()

    return convert


def _names(text: str) -> list[str]:
    return [name.rstrip("/").lower() for name in text.replace(",", " ").split()]


def _switch(text: str) -> bool:
    return _one_of(*_YES, *_NO)(text) in _YES


class Flag(NamedTuple):
    name: str
    metavar: str
    convert: Callable[[str], Any]
    default: Any
    help: str

    @property
    def variable(self) -> str:
        return f"GNOMES_{self.name.upper().replace('-', '_')}"

    def add_to(self, parser: Any) -> None:
        help = f"{self.help}; default: {self.default}" if self.default else self.help
        how: dict[str, Any] = {"action": "store_true"}
        if self.convert is not _switch:
            action = "extend" if self.convert is _names else "store"
            how = {"action": action, "type": self.convert, "metavar": self.metavar}
        parser.add_argument(f"--{self.name}", default=SUPPRESS, help=help, **how)

    def value(self, args: Namespace) -> Any:
        """Returns the flag's value if it was given, or else its variable's, or else the default."""
        if hasattr(args, attribute := self.name.replace("-", "_")):
            return getattr(args, attribute)
        if not (text := os.environ.get(self.variable, "").strip()):
            return self.default
        try:
            return self.convert(text)
        except ArgumentTypeError as error:
            raise UsageError(f"{self.variable}: {error}.") from None


DB = Flag("db", "PATH|URL", str, DEFAULT_DB, "a SQLite file, or postgresql://…")
FLAGS = {
    "where": (
        Flag("host", "H", str, "127.0.0.1", "the address of every port"),
        Flag("port", "P", _PORT, 50051, "gRPC's port; 0 picks a free one"),
        DB,
        Flag("web-port", "P", _PORT, None, "serve browsers too"),
        Flag("metrics-port", "P", _PORT, None, "serve /metrics and /healthz"),
        Flag("log-level", "L", _one_of("debug", "info", "warning", "error"), "info", "debug to error"),
    ),
    "access": (
        Flag("tls-cert", "FILE", Path, None, "the server's certificate chain, in PEM form"),
        Flag("tls-key", "FILE", Path, None, "its private key"),
        Flag("tls-client-ca", "FILE", Path, None, "admit only clients with a certificate from this CA"),
        Flag("api-key", "KEY", str, None, "what callers send as x-api-key; other users can see a flag"),
        Flag("api-key-file", "FILE", Path, None, "the same, from a file"),
        Flag("insecure", "", _switch, False, "listen beyond loopback without TLS or an API key"),
        Flag("cors-origin", "O", _names, (), "admit a frontend from this origin; may be repeated"),
        Flag("allow-host", "NAME", _names, (), "a proxy's name for a server on loopback; may be repeated"),
    ),
    "limits": (
        Flag("max-request-bytes", "N", whole(1024, 2**29), _DEFAULTS.request_bytes, "the size of a request"),
        Flag(
            "max-log-bytes",
            "N",
            whole(1024, _DEFAULTS.log_bytes),
            _DEFAULTS.log_bytes,
            "of a log sent in one",
        ),
        Flag(
            "max-rate",
            "N",
            whole(0),
            None,
            f"requests a second per caller; default: 0 (no limit) on loopback, else {RATE_BEYOND_LOOPBACK}",
        ),
        Flag("max-streams", "N", whole(1), _DEFAULTS.streams, "open streams"),
        Flag("max-matches", "N", whole(1), _DEFAULTS.unfinished_matches, "matches that are not over"),
        Flag("max-verifications", "N", whole(1), _DEFAULTS.verifications, "logs checked at once"),
        Flag("max-large-match-bytes", "N", whole(1), _DEFAULTS.large_match_bytes, "memory for large matches"),
        Flag("max-workers", "N", whole(2), _DEFAULTS.workers, "processes for costly work"),
        Flag("max-work-seconds", "N", whole(1), _DEFAULTS.work_ms // 1000, "for one job of a worker"),
        Flag("idle-seconds", "N", whole(1), _DEFAULTS.idle_ms // 1000, "until an unused match leaves memory"),
        Flag("expire-seconds", "N", whole(1), _DEFAULTS.expire_ms // 1000, "for a match's seats to join"),
        Flag("abandon-seconds", "N", whole(1), None, "abort a match with no clock and no move for this long"),
    ),
}


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Each flag has a variable, which the flag overrides: --web-port has GNOMES_WEB_PORT."
    for title, flags in FLAGS.items():
        group = parser.add_argument_group(title)
        for flag in flags:
            flag.add_to(group)


def run(args: Namespace) -> int:
    args = _with_variables(args)
    access = _access(args)
    # This is checked now, so that no database is created for a server that will not start.
    access.check_safe_on(args.host)
    configure_logging(args.log_level)
    gc_tuning.allow_many_connections()
    server.preload_games()
    event_loop.run(_serve(args, access), args.db)
    return 0


def _with_variables(args: Namespace) -> Namespace:
    flags = [flag for group in FLAGS.values() for flag in group]
    return Namespace(**{flag.name.replace("-", "_"): flag.value(args) for flag in flags})


def _access(args: Namespace) -> Access:
    tls = None
    if args.tls_cert and args.tls_key:
        tls = Tls(args.tls_cert, args.tls_key, args.tls_client_ca)
    elif args.tls_cert or args.tls_key or args.tls_client_ca:
        raise UsageError("TLS needs both --tls-cert and --tls-key.")
    if args.api_key and args.api_key_file:
        raise UsageError("The API key is given twice: by itself, and as a file.")
    key = read_text(args.api_key_file) if args.api_key_file else args.api_key
    if key is not None and not ((key := key.strip()) and key.isascii() and key.isprintable()):
        raise UsageError(f"{args.api_key_file or 'The API key'} must be one line of ASCII, and not empty.")
    return Access(key or "", tls, args.insecure, tuple(args.allow_host))


def _settings(args: Namespace) -> Settings:
    return Settings(
        request_bytes=args.max_request_bytes,
        log_bytes=args.max_log_bytes,
        rate=args.max_rate,
        streams=args.max_streams,
        unfinished_matches=args.max_matches,
        verifications=args.max_verifications,
        large_match_bytes=args.max_large_match_bytes,
        workers=args.max_workers,
        work_ms=args.max_work_seconds * 1000,
        idle_ms=args.idle_seconds * 1000,
        expire_ms=args.expire_seconds * 1000,
        abandon_ms=args.abandon_seconds and args.abandon_seconds * 1000,
    )


async def _serve(args: Namespace, access: Access) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with server.serving(
        await server.open_store(args.db),
        args.host,
        args.port,
        web_port=args.web_port,
        metrics_port=args.metrics_port,
        cors_origins=args.cors_origin,
        access=access,
        settings=_settings(args),
    ) as running:
        print(f"listening on {running.address}")
        if running.web_url:
            print(f"web page at {running.web_url}")
        if running.metrics_url:
            print(f"metrics at {running.metrics_url}")
        sys.stdout.flush()
        collector = gc_tuning.Collector(is_idle=lambda: not next(iter(running.host.cache), None))
        collecting = asyncio.create_task(collector.run())
        await stop.wait()
        collecting.cancel()
