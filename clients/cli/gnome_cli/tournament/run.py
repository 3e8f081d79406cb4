"""`gnomes tournament run`: finds or starts a server, plays the program entrants, and collects the results."""

import asyncio
import re
import signal
import sys
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gnome_api.v1 import tournament_pb2
from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_cli.errors import UsageError
from gnome_cli.in_process import in_process_client
from gnome_cli.server_flags import connect_async
from gnome_cli.tournament import invites, programs, results
from gnome_cli.tournament.definition_file import Source
from gnome_cli.tournament.direct_link import DirectLink
from gnome_cli.tournament.location import Connection, address_file, database, operator_token
from gnome_cli.tournament.notes import Invited, Notes, WebPort
from gnome_cli.tournament.progress import Progress, say
from gnome_cli.tournament.seal import check_may_run
from gnome_cli.tournament.versions import Versions
from gnome_client import AsyncClient
from gnome_client.programs.link import SeatLink
from gnome_client.programs.runner import LinkFor, run_program_entrants
from gnome_client.tournament import follow_stream
from gnome_core.log.match_file import read_log
from gnome_core.text.phrases import counted
from gnome_core.tournament.log import match_id
from gnome_core.tournament.match_audit import abort_reason
from gnome_core.tournament.plan import Kind
from gnome_core.tournament.replay import replay
from gnome_core.tournament.results import EARLIER
from gnome_core.tournament.scoring.bulletin import Bulletin, aborted_matches, bulletin
from gnome_core.tournament.scoring.summary import summarize
from gnome_files import write_atomically
from gnome_server import gc_tuning, server
from gnome_server.store.interface import InUse

_PATIENCE_SECONDS = 30
_SWITCH_SECONDS = 0.0002
"""With Python's usual 5 ms, each commit waits for the busy event loop, which then runs out of moves."""


class _Server(NamedTuple):
    client: AsyncClient
    address: str
    operator_token: str
    link_for: LinkFor


async def run(source: Source, args: Namespace) -> Bulletin:
    gc_tuning.allow_many_connections()  # Each program that is running has three pipes.
    check_places = partial(programs.check_places, db=database(args, source), out=args.out)
    check_places(source)
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with _server(source, args) as (client, address, token, link_for):
        connection = Connection(client, token)
        id, versions = await _create_or_resume(connection, source, args)
        found = (await connection.call(pb.GetTournamentRequest(tournament_id=id, top=1))).tournament
        await _announce(connection, source, found, args, address)
        async with asyncio.TaskGroup() as tasks:
            warning = tasks.create_task(versions.warn_of_edits())
            entrants = programs.ProgramEntrants(source, id, versions, check_places)
            tasks.create_task(_play_programs(client, token, id, entrants, link_for))
            await _show_progress(client, found)
            warning.cancel()
        log = await connection.export(id)
        header, state = await asyncio.to_thread(replay, log, rerun=False)
        reasons = {n: await _abort_reason(client, match_id(id, n)) for n in aborted_matches(state)}
        summary = bulletin(await asyncio.to_thread(summarize, header, state), header, state, reasons)
        if args.out:
            if source.origins.earlier_log:
                write_atomically(args.out / EARLIER, source.origins.earlier_log)
            used = programs.used(source, summary)
            await results.write(args.out, log, summary, header, state, client, used, args.replays)
            programs.write_results(source, summary, state.plan, args.out)
        if state.people(range(len(state.plan.entrants))) and not args.server and sys.stderr.isatty():
            await _serve_until_stopped()
        return summary


async def _serve_until_stopped() -> None:
    say("It is over. The page stays up, so that people can see how they finished. Ctrl-C stops it.")
    try:
        await asyncio.Event().wait()
    except asyncio.CancelledError:
        if task := asyncio.current_task():
            task.uncancel()


async def _abort_reason(client: AsyncClient, match_id: str) -> str:
    log = await results.whole_log(client, match_id)
    return abort_reason(read_log(log).entries[-1]) if log else "its log is not whole"


@asynccontextmanager
async def _server(source: Source, args: Namespace) -> AsyncIterator[_Server]:
    """Connects to --server, or starts a server."""
    if args.server:
        async with connect_async(args, receipts=False, patience=_PATIENCE_SECONDS) as client:
            yield _Server(client, args.server, await operator_token(args), SeatLink)
        return
    db = database(args, source)
    file, port = address_file(db) or Path(f"{source.path.stem}.address"), args.port
    # A resumed tournament reuses its port. Otherwise remote entrants could not reconnect, and would forfeit.
    plan, notes = source.definition.plan, Notes(source.path)

    def keeps_port() -> bool:
        return any(each.kind.has_token for each in plan.entrants) or bool(notes.read(Invited))

    if port is None and keeps_port() and file.is_file():
        port = int(found[1]) if (found := re.search(r":(\d{1,5})$", file.read_text())) else None
    web_port = notes.web_port() if args.web_port is None else args.web_port
    if web_port is None and any(each.kind is Kind.PERSON for each in plan.entrants):
        web_port = 0
    try:
        store = await server.open_store(db)
    except InUse:
        if not file.is_file():
            raise
        raise UsageError(
            f"Another `run` is using {db}. `gnomes tournament status` shows its progress."
        ) from None
    async with server.serving(store, port=port or 0, web_port=web_port) as own:
        if own.web_url:
            say(f"The web page is at {own.web_url}")
            if (web_port := int(own.web_url.rpartition(":")[2])) != notes.web_port():
                notes.add(WebPort(web_port))
        write_atomically(file, own.address.encode())
        sys.setswitchinterval(_SWITCH_SECONDS)
        collecting = asyncio.create_task(gc_tuning.Collector().run())
        try:
            async with in_process_client(own.host, own.tournaments, _PATIENCE_SECONDS) as client:
                yield _Server(client, own.address, own.host.tokens.operator, partial(DirectLink, own.host))
        except BaseException:
            if not keeps_port():
                file.unlink(missing_ok=True)
            raise
        finally:
            collecting.cancel()
        file.unlink(missing_ok=True)


async def _create_or_resume(connection: Connection, source: Source, args: Namespace) -> tuple[str, Versions]:
    """The file and the --out folder are checked before anything is created."""
    id = (await connection.create(source, validate_only=True)).tournament_id
    await check_may_run(connection, source, id, args.beacon)
    if args.out:
        results.prepare(args.out, id)
    if not await connection.find(id):
        await invites.warn_if_tokens_changed(connection, source, id)
        source = source.with_hashes()
    await connection.create(source)
    Notes(source.path).keep_seeding(source.origins.seeded)
    versions = Versions(source, id)
    await versions.log_changes(connection)
    if args.beacon:
        await connection.call(pb.MixBeaconRequest(tournament_id=id, beacon=args.beacon))
    return id, versions


async def _announce(
    connection: Connection, source: Source, found: tournament_pb2.Tournament, args: Namespace, address: str
) -> None:
    id = found.tournament_id
    say(f"{found.name}: {found.game}, {found.format}, {counted(found.entrants, 'entrant')}, id {id}")
    if found.status == tournament_pb2.TOURNAMENT_STATUS_FINISHED:
        say("It has already been played. To play it again, use another `name` or another --db.")
        return
    tokens = await invites.listed_tokens(connection, id)
    if not all(each.person for each in tokens):
        say(f"Remote entrants connect to {address}. `gnomes tournament invite` shows their tokens.")
    invites.add_links(tokens, id, args, source)
    for person in (each for each in tokens if each.link):
        say(f"Send this to {person.entrant} alone: {person.link}")
    if not found.rounds:
        say("The ladder goes on until `gnomes tournament finish`.")


async def _show_progress(client: AsyncClient, before: tournament_pb2.Tournament) -> None:
    request = pb.WatchStandingsRequest(tournament_id=before.tournament_id, top=10)
    with closing(Progress(before)) as progress:
        async with aclosing(follow_stream(client, request)) as responses:
            async for response in responses:
                if response.HasField("tournament"):
                    progress.show(response.tournament)


async def _play_programs(
    client: AsyncClient, token: str, id: str, entrants: programs.ProgramEntrants, link_for: LinkFor
) -> None:
    """A program may be entered at any time, so the runner starts when the first one has a seat."""
    if await _program_has_seat(client, token, id):
        entrants.create_folders()
        await run_program_entrants(
            client, token, id, entrants.program_for, entrants.explain_forfeit, link_for
        )


async def _program_has_seat(client: AsyncClient, token: str, id: str) -> bool:
    """Waits until a program has a seat, or the tournament is over."""
    async with aclosing(follow_stream(client, pb.WatchAssignmentsRequest(tournament_id=id), token)) as stream:
        async for response in stream:
            if response.HasField("assignment"):
                return True
    return False
