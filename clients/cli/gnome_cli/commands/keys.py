"""`gnomes keys` shows a database's public host key and its operator's token, or rotates them."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from gnome_cli.arguments import add_json
from gnome_cli.commands.serve import DB
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_core.log.signatures import Signer
from gnome_core.text.phrases import counted
from gnome_server import event_loop
from gnome_server.hosting.tokens import Tokens
from gnome_server.store.admin import for_upkeep, read_secrets


def configure(parser: ArgumentParser) -> None:
    DB.add_to(parser)
    add_json(parser)
    actions = parser.add_subparsers(title="actions", dest="action", metavar="[ACTION]")
    text = "replace a key, which running servers take up within a second"
    rotate = actions.add_parser("rotate", help=text, description=f"{text.capitalize()}.")
    rotate.add_argument("--tokens", action="store_true", help="revoke every token and invite")
    rotate.add_argument("--keep-seats", action="store_true", help="but not those of unfinished matches")
    rotate.add_argument("--host-key", action="store_true", help="sign new logs with a new key")
    DB.add_to(rotate)
    # A default would undo a --json that came before `rotate`.
    rotate.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")


def run(args: Namespace) -> int:
    db = DB.value(args)
    notes = event_loop.run(_rotate(args), db) if args.action else []
    secrets = event_loop.run(read_secrets(db), db)
    host_key, token = Signer(secrets.host_key).public_key, Tokens(secrets.token_key).operator
    retired = [Signer(key).public_key for key in secrets.retired_keys]
    if args.json:
        print_json({"host_key": host_key, "operator_token": token, "retired_host_keys": retired})
        return 0
    print(f"host key (publish it):             {host_key}")
    print(f"operator's token (keep it secret): {token}")
    for line in (*(f"retired host key:                  {key}" for key in retired), *notes):
        print(line)
    return 0


async def _rotate(args: Namespace) -> list[str]:
    """Returns what the operator must know of the consequences."""
    if args.keep_seats and not args.tokens:
        raise UsageError("--keep-seats goes with --tokens.")
    if not (args.tokens or args.host_key):
        raise UsageError("Say what to rotate: --tokens, --host-key or both.")
    notes = [""]
    async with for_upkeep(DB.value(args)) as store:
        if args.host_key:
            await store.rotate_host_key()
            notes.append(
                "Matches and tournaments that have begun are still signed by the key that they name."
            )
        if args.tokens:
            await store.rotate_token_key(args.keep_seats)
            matches = counted(await store.count_unfinished(), "unfinished match", "unfinished matches")
            notes.append(
                f"Earlier tokens and invites are revoked, {'except' if args.keep_seats else 'including'} "
                f"those of {matches}."
            )
    return [*notes, "Make a new backup: restoring an earlier one would undo this."]
