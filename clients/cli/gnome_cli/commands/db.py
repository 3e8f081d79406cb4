"""`gnomes db` backs up a database, or copies a SQLite file into PostgreSQL."""

import asyncio
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_cli.arguments import add_json
from gnome_cli.commands.serve import DB
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_core.text.phrases import counted
from gnome_server.store import admin


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)
    text = "write either kind of database to a new SQLite file, while its servers run"
    backup = actions.add_parser("backup", help=text, description=f"{text[0].upper()}{text[1:]}.")
    backup.add_argument("file", metavar="FILE", help="it will hold the keys and seeds, so keep it secret")
    DB.add_to(backup)
    text = "move a SQLite file or a backup into an unused PostgreSQL database"
    copy = actions.add_parser("copy", help=text, description=f"{text[0].upper()}{text[1:]}.")
    copy.add_argument("file", metavar="FILE", help="stop its server first")
    copy.add_argument("url", metavar="URL", help="postgresql://…")
    for each in (backup, copy):
        add_json(each)


def run(args: Namespace) -> int:
    if args.action == "copy":
        counts, done = asyncio.run(admin.copy(args.file, args.url)), "Copied {} to PostgreSQL."
    elif "://" in args.file:
        raise UsageError("A backup goes to a file. Name the database with --db.")
    else:
        counts, done = asyncio.run(admin.back_up(DB.value(args), Path(args.file))), "Backed up {}."
    if args.json:
        print_json(counts)
    else:
        matches = counted(counts["matches"], "match", "matches")
        entries = counted(counts["entries"], "entry", "entries")
        print(done.format(f"{matches}, {counted(counts['tournaments'], 'tournament')} and {entries}"))
    return 0
