"""`gnomes tournament enter` adds a late entrant, or a new version of one."""

import os
from argparse import Namespace
from itertools import dropwhile
from pathlib import Path
from typing import Any

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_cli.arguments import read_scenario
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament.definition_file import Source, absent_scripts, cannot_run, to_json
from gnome_cli.tournament.invites import add_links, note_invited, token_keys
from gnome_cli.tournament.launch import Launch, program_hash
from gnome_cli.tournament.location import Connection, connect, database
from gnome_cli.tournament.notes import EnteredProgram, Invited, Notes
from gnome_cli.tournament.programs import check_places
from gnome_cli.tournament.rulings import find_id, named_source
from gnome_cli.tournament.sandbox_check import check_limits
from gnome_core.text.phrases import printable
from gnome_core.tournament.plan import name_key


async def enter(args: Namespace) -> None:
    if [args.bot is not None, args.remote, args.person, bool(args.command)].count(True) != 1:
        raise UsageError("Give exactly one of --bot, --remote, --person, and a command after --.")
    if args.folder and not args.command:
        raise UsageError("Only an entrant with a command has a --folder.")
    source = named_source(args)
    if args.command and not source:
        raise UsageError("Name the tournament by its file, beside which the command is kept for `run`.")
    entrant: dict[str, Any] = {
        "name": args.name,
        "bot": args.bot,
        "remote": args.remote,
        "person": args.person,
    }
    if args.army:
        entrant["army"] = read_scenario(args.army)
    async with connect(args, source) as connection:
        if source:
            await _create_if_invited(connection, source, args)
        id = await find_id(connection, args, source)
        if source and args.command:
            entrant |= {"program": True, "hash": _note_program(source, id, args)}
        request = pb.EnterTournamentRequest(tournament_id=id, entrant=to_json(entrant), reason=args.reason)
        entered = await connection.call_as_operator(request)
    if source and entered.token.token:
        note_invited(source, id)
    add_links([entered.token], id, args, source)
    _print(entered, args.json)


async def _create_if_invited(connection: Connection, source: Source, args: Namespace) -> None:
    """Once tokens are out, the file must stay as it is, so the tournament is stored in order to add to it."""
    id = (await connection.create(source, validate_only=True)).tournament_id
    listed = await connection.call(pb.ListTournamentsRequest(page_size=100))
    if await connection.find(id) or any(
        each.name == source.definition.plan.name for each in listed.tournaments
    ):
        return
    if Invited(id) not in Notes(source.path).read(Invited):
        raise UsageError(
            f"{source.path} has not begun there. Add the entrant to the file, or `run` it first."
        )
    if args.server:
        raise UsageError(f"{source.path} has not begun there. `run` it first, and then enter the entrant.")
    await connection.create(source.with_hashes())


def _note_program(source: Source, id: str, args: Namespace) -> str:
    """Returns the program's hash. The command is noted first, so that `run` has it for the first match."""
    notes, key = Notes(source.path), name_key(args.name)
    latest = {each.name: each.launch for each in notes.entered(id)}
    folder = (source.launches() | latest).get(key, Launch(())).folder
    if args.folder:
        folder = os.path.relpath(args.folder.resolve(), source.folder.resolve())
    launch = Launch(tuple(args.command), folder)
    _check_runs(launch.command, source.folder / folder)
    check_limits(checked := source.with_programs(latest | {args.name: launch}))
    check_places(checked, database(args, source), None)
    hash = program_hash(launch, source.folder)
    notes.add(EnteredProgram(id, key, hash, launch))
    return hash


def _check_runs(command: tuple[str, ...], folder: Path) -> None:
    """A script that follows its interpreter must exist. A later argument may name a file in a container."""
    if not folder.is_dir():
        raise UsageError(f"There is no folder {folder}.")
    first_words = (command[0], *dropwhile(lambda word: word.startswith("-"), command[1:]))[:2]
    missing = [f"there is no file {path}." for path in absent_scripts(first_words, folder)]
    if problem := cannot_run(command, folder) or "".join(missing):
        raise UsageError(f"The command cannot run: {problem} It runs in {folder}, unless you give --folder.")


def _print(entered: pb.EnterTournamentResponse, as_json: bool) -> None:
    name, token = printable(entered.name), entered.token
    if as_json:
        keys = token_keys(token) if token.token else {}
        print_json({"seq": entered.seq, "name": entered.name, "version": entered.version, **keys})
        return
    if not entered.seq:
        print(f"{name} is already entered, and nothing has changed.")
    elif entered.version == 1:
        print(f"{name} plays from the next round. It is entry {entered.seq:,} of the tournament's log.")
    else:
        new = f"Version {entered.version} of {name} plays the matches that start from now on."
        print(f"{new} It is entry {entered.seq:,} of the tournament's log.")
    if token.token:
        print(token.link or token.token)
