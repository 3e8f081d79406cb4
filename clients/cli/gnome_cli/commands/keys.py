"""`gnomes keys` shows a database's public host key and its operator's token."""

import asyncio
from argparse import ArgumentParser, Namespace

from gnome_cli.arguments import add_json
from gnome_cli.commands.serve import DB
from gnome_cli.output import print_json
from gnome_core.log.signatures import Signer
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.admin import read_secrets


def configure(parser: ArgumentParser) -> None:
    DB.add_to(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    secrets = asyncio.run(read_secrets(DB.value(args)))
    host_key, token = Signer(secrets.host_key).public_key, Tokens(secrets.token_key).operator
    if args.json:
        print_json({"host_key": host_key, "operator_token": token})
    else:
        print(f"host key (publish it):             {host_key}")
        print(f"operator's token (keep it secret): {token}")
    return 0
