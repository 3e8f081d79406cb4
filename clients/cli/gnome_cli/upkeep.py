"""The actions of `gnomes db` that go through logs one by one. Each exits with 1 if any log was refused."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from gnome_cli.arguments import read_file
from gnome_cli.disputes.evidence_files import expand_folders
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, with_progress
from gnome_core import Refusal
from gnome_core.text.phrases import counted, printable, quoted
from gnome_core.tournament.results import LOG, LOGS
from gnome_server.errors import HostCode
from gnome_server.hosting import recovery
from gnome_server.hosting.archive import archive
from gnome_server.hosting.damage import DamagedLog
from gnome_server.hosting.time import SystemTime
from gnome_server.store import admin

_ADVICE = (
    "For each that went on after the backup, `gnomes db import` its log, or `gnomes match abort` it.\n"
    "`gnomes db release` the others. Without an id, it lists what is held."
)


async def _archive(db: str, args: Namespace) -> int:
    before, archived, in_tournaments, refused = _time(args.before), 0, 0, dict[str, str]()
    if args.folder.is_file():
        raise UsageError(f"{args.folder} is a file, and an archive is a folder.")
    async with admin.for_upkeep(db) as store:
        args.folder.mkdir(parents=True, exist_ok=True)
        async for match_id, refusal in archive(store, before, args.folder):
            if refusal is None:
                archived += 1
            elif refusal.code == HostCode.IN_TOURNAMENT:
                in_tournaments += 1
            else:
                refused[match_id] = _with_advice(refusal, "delete")
    if archived:
        await admin.compact(db)
    text = f"Archived {_matches(archived)} in {args.folder}."
    if in_tournaments:
        text += f" Kept {_matches(in_tournaments)} of tournaments, which are needed for a recount."
    return _report(args, {"archived": archived, "in_tournaments": in_tournaments}, text, refused)


async def _import(db: str, args: Namespace) -> int:
    paths, added, refused = _log_files(args.logs), 0, dict[str, str]()
    async with admin.for_upkeep(db) as store:
        for path in with_progress(paths, len(paths), "Importing"):
            try:
                if await recovery.import_log(store, read_file(path)):
                    added += 1
            except Refusal as refusal:
                refused[str(path)] = str(refusal)
            except OSError as error:
                refused[str(path)] = f"{error.strerror}."
    known = len(paths) - added - len(refused)
    text = f"Imported {counted(added, 'log')}." + (f" The database had {known} already." if known else "")
    return _report(args, {"imported": added, "known": known}, text, refused)


async def _release(db: str, args: Namespace) -> int:
    wanted, released, refused = {id.strip().lower() for id in args.ids}, 0, dict[str, str]()
    async with admin.for_upkeep(db) as store:
        matches, tournaments = await store.held()
        if unknown := sorted(wanted.difference(matches, tournaments)):
            raise UsageError(f"{quoted(unknown[0])} is not held, so nothing was released.")
        for id in matches:
            if args.all or id in wanted or await recovery.tournament_of(store, id) in wanted:
                try:
                    await recovery.release_match(store, id, SystemTime().now())
                    released += 1
                except Refusal as refusal:
                    refused[id] = _with_advice(refusal, "abort")
        for id in tournaments:
            if args.all or id in wanted:
                await store.release_tournament(id)
                released += 1
        matches, tournaments = await store.held()
    lines = [*(f"match {id}" for id in matches), *(f"tournament {id}" for id in tournaments)]
    text = _held(matches, tournaments)
    text = f"Released {released}. {text}" if args.all or wanted else "\n".join([*lines, text])
    found = {"released": released, "held_matches": matches, "held_tournaments": tournaments}
    return _report(args, found, text, refused)


ACTIONS = {"archive": _archive, "import": _import, "release": _release}


async def print_held(db: str) -> None:
    async with admin.for_upkeep(db) as store:
        matches, tournaments = await store.held()
    if matches or tournaments:
        print(_held(matches, tournaments), _ADVICE, sep="\n")


def _with_advice(refusal: Refusal, last_resort: str) -> str:
    """A log that is not whole is refused on every run, so this says how to settle it."""
    if isinstance(refusal, DamagedLog):
        return f"{refusal} `gnomes db import` its log, or `gnomes match {last_resort}` it."
    return str(refusal)


def _held(matches: list[str], tournaments: list[str]) -> str:
    return f"{_matches(len(matches))} and {counted(len(tournaments), 'tournament')} are held."


def _matches(count: int) -> str:
    return counted(count, "match", "matches")


def _log_files(names: list[str]) -> list[Path]:
    """A tournament's own log comes after those of its matches, which it refers to."""
    paths: list[Path] = []
    for path in map(Path, names):
        is_results = (path / LOG).is_file() and (path / LOGS).is_dir()
        paths += (
            [*sorted((path / LOGS).glob("*.jsonl")), path / LOG]
            if is_results
            else expand_folders([str(path)])
        )
    return paths


def _time(typed: str) -> int:
    try:
        moment = datetime.fromisoformat(typed.strip().upper())
    except ValueError:
        raise UsageError(f"--before takes a date such as 2026-01-31, not {quoted(typed)}.") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def _report(args: Namespace, found: Mapping[str, object], text: str, refused: dict[str, str]) -> int:
    if args.json:
        print_json({**found, "refused": [{"name": name, "reason": why} for name, why in refused.items()]})
    else:
        for name, why in refused.items():
            print(printable(f"gnomes: {name}: {why}"), file=sys.stderr)
        print(text)
    return 1 if refused else 0
