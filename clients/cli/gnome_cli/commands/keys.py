"""`gnomes keys`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_cli.arguments import add_json
from gnome_cli.commands.serve import DEFAULT_DB
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_core.log.signatures import Signer
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.sqlite_file import prepare


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--db", default=DEFAULT_DB, metavar="PATH", help="default: %(default)s")
    add_json(parser)


def run(args: Namespace) -> int:
    if not Path(args.db).exists():
        raise UsageError(f"There is no database {args.db}. `gnomes serve` makes one, with its keys.")
    secrets = prepare(Path(args.db))
    host_key, token = Signer(secrets.host_key).public_key, Tokens(secrets.token_key).operator
    if args.json:
        print_json({"host_key": host_key, "operator_token": token})
    else:
        print(f"host key (publish it):             {host_key}")
        print(f"operator's token (keep it secret): {token}")
    return 0
