"""`gnomes db` backs up, restores and archives a database, or copies a SQLite file into PostgreSQL."""

import signal
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_cli import upkeep
from gnome_cli.arguments import add_json
from gnome_cli.commands.serve import DB
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_core.text.phrases import counted
from gnome_server import event_loop
from gnome_server.store import admin


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", dest="action", metavar="ACTION", required=True)

    def action(name: str, text: str) -> ArgumentParser:
        added = actions.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        if name != "copy":
            DB.add_to(added)
        add_json(added)
        return added

    backup = action("backup", "write either kind of database to a new SQLite file, while its servers run")
    backup.add_argument("file", metavar="FILE", help="it will hold the keys and seeds, so keep it secret")
    copy = action("copy", "move a SQLite file into an unused PostgreSQL database")
    copy.add_argument("file", metavar="FILE", help="stop its server first")
    copy.add_argument("url", metavar="URL", help="postgresql://…")
    restore = action("restore", "make a new database from a backup, and hold all that was unfinished in it")
    restore.add_argument("file", metavar="FILE", help="the backup, which is not changed")
    importing = action("import", "take in logs that this host signed, after a restore or damage")
    importing.add_argument("logs", nargs="+", metavar="LOG", help="a log, or a folder of logs or of results")
    release = action("release", "let held matches and tournaments go on, or list them")
    which = release.add_mutually_exclusive_group()
    which.add_argument(
        "ids", nargs="*", default=[], metavar="ID", help="one that had no move after the backup"
    )
    which.add_argument("--all", action="store_true", help="nothing at all was played after the backup")
    archive = action("archive", "move the logs of ended matches into files, and free their space")
    archive.add_argument(
        "--before",
        required=True,
        metavar="DATE",
        help="ended before this: 2026-01-31 or 2026-01-31T18:00, in UTC",
    )
    archive.add_argument("folder", type=Path, metavar="DIR")


def run(args: Namespace) -> int:
    # A time-out or a shutdown then unwinds as Ctrl-C does, and leaves no draft of a backup behind.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _run(args)
    finally:
        signal.signal(signal.SIGTERM, usual)


def _run(args: Namespace) -> int:
    db = args.url if args.action == "copy" else DB.value(args)
    if args.action in upkeep.ACTIONS:
        return event_loop.run(upkeep.ACTIONS[args.action](db, args), db)
    if args.action == "copy":
        counts, done = event_loop.run(admin.copy(args.file, db), db), "Copied {} to PostgreSQL."
    elif "://" in args.file:
        raise UsageError("A backup is a file. Name the database with --db.")
    elif args.action == "backup":
        counts, done = event_loop.run(admin.back_up(db, Path(args.file)), db), "Backed up {}."
    else:
        counts, done = event_loop.run(admin.restore(Path(args.file), db), db), "Restored {}."
    if args.json:
        print_json(counts)
        return 0
    matches = counted(counts["matches"], "match", "matches")
    entries = counted(counts["entries"], "entry", "entries")
    print(done.format(f"{matches}, {counted(counts['tournaments'], 'tournament')} and {entries}"))
    if args.action == "restore":
        event_loop.run(upkeep.print_held(db), db)
    return 0
