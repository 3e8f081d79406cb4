"""The flags for connecting to a server, and for finding the operator's token."""

import os
import re
import ssl
from argparse import ArgumentParser, Namespace
from typing import Any

import grpc

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_client import AsyncClient, Client
from gnome_server import event_loop, key_files

DEFAULT_SERVER = "127.0.0.1:50051"

# Someone at a terminal would rather be told of a wrong address than wait for a server to come back.
_PATIENCE_SECONDS = 2.0


def add_server(parser: ArgumentParser, default: str | None = DEFAULT_SERVER) -> None:
    """Adds `--server` and the flags of `add_access`. With no default, the command also works locally."""
    default_help = f"; default: {default}" if default else ""
    parser.add_argument("--server", default=default, metavar="ADDR", help=f"HOST:PORT{default_help}")
    add_access(parser)


def add_access(parser: ArgumentParser) -> None:
    """Adds the API key and TLS flags. The command must have an argument named `server` for the address."""
    group = parser.add_argument_group("a server with an API key or TLS")
    group.add_argument("--api-key", metavar="KEY", help="default: $GNOMES_API_KEY")
    group.add_argument("--tls-ca", metavar="PEM", help='use TLS, trusting this authority, or "system"')
    group.add_argument("--tls-cert", metavar="PEM", help="your certificate, if the server asks for one")
    group.add_argument("--tls-key", metavar="PEM", help="that certificate's private key")


def add_token(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--token", help="the operator's token; default: $GNOMES_TOKEN")
    source.add_argument("--db", metavar="PATH|URL", help="read that token from the server's database")


def connect(args: Namespace, **options: Any) -> Client:
    """`options` are passed on to the client, such as a longer `patience` for a seat in play."""
    return Client(_address(args), **_access(args) | options)


def connect_async(args: Namespace, **options: Any) -> AsyncClient:
    return AsyncClient(_address(args), **_access(args) | options)


def token(args: Namespace) -> str:
    """Returns the token that the flags of `add_token` give, or raises UsageError. It runs an event loop."""
    if not (found := event_loop.run(stored_token(args.db), args.db) if args.db else given_token(args)):
        raise UsageError("This needs a token: give --token or --db, or set GNOMES_TOKEN. See `gnomes keys`.")
    return found


def given_token(args: Namespace) -> str:
    """Returns the token from --token or GNOMES_TOKEN, or an empty string if neither is set."""
    return _secret(args.token, "GNOMES_TOKEN", "token")


async def stored_token(db: str) -> str:
    """Derives the operator's token from the database's key."""
    # These imports are here so that a command that only calls a server does not load one.
    from gnome_server.hosting.tokens import Tokens
    from gnome_server.store.admin import read_secrets

    return Tokens((await read_secrets(db)).token_key).operator


def _access(args: Namespace) -> dict[str, Any]:
    api_key = _secret(args.api_key, "GNOMES_API_KEY", "API key")
    return {"api_key": api_key, "credentials": _credentials(args), "patience": _PATIENCE_SECONDS}


def _address(args: Namespace) -> str:
    """Strips a URL's scheme, which gRPC would take for part of the host's name."""
    typed = args.server.strip()
    address = re.sub(r"(?i)^https?://", "", typed).rstrip("/")
    if typed.lower().startswith("https://") and not (args.tls_ca or args.tls_cert):
        raise UsageError(
            f"{typed} asks for TLS. Add --tls-ca with the authority's PEM file, or --tls-ca system. "
            "The port must be the server's gRPC port, not its web page's."
        )
    return address


def _secret(typed: str | None, variable: str, what: str) -> str:
    secret = (typed or os.environ.get(variable, "")).strip()
    if not (secret.isascii() and secret.isprintable()):
        raise UsageError(f"The {what} holds a character that is not printable ASCII.")
    return secret


def _credentials(args: Namespace) -> grpc.ChannelCredentials | None:
    if bool(args.tls_cert) != bool(args.tls_key):
        raise UsageError("--tls-cert and --tls-key go together.")
    if not (args.tls_ca or args.tls_cert):
        return None
    authority = _system_roots() if args.tls_ca in (None, "system") else _pem(args.tls_ca, "CERTIFICATE")
    key, certificate = _pem(args.tls_key, "PRIVATE KEY"), _pem(args.tls_cert, "CERTIFICATE")
    if key and certificate:
        # The pair is checked here, because gRPC would say only that the server cannot be reached.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        key_files.load_key_pair(context, certificate, key, args.tls_cert, args.tls_key)
    return grpc.ssl_channel_credentials(authority, key, certificate)


def _system_roots() -> bytes:
    """Returns the authorities that this machine trusts. Left to itself, gRPC uses a list of its own."""
    if not (roots := ssl.create_default_context().get_ca_certs(binary_form=True)):
        raise UsageError("This system lists no trusted authorities. Give --tls-ca the authority's PEM file.")
    return "".join(map(ssl.DER_cert_to_PEM_cert, roots)).encode()


def _pem(path: str | None, label: str) -> bytes | None:
    if not path:
        return None
    return key_files.as_pem(key_files.as_text(read_file(path, key_files.MAX_FILE_BYTES), path), path, label)
