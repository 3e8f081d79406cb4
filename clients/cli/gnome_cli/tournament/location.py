"""Connects to a tournament on a server, in a `tournament run` that is under way, or in an idle database."""

import os
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.tournament_pb2 import Tournament
from gnome_cli import server_flags
from gnome_cli.errors import UsageError
from gnome_cli.in_process import in_process_client
from gnome_cli.tournament.definition_file import Source
from gnome_client import AsyncClient, CallFailed
from gnome_core.refusal import Code
from gnome_server import server
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.time import SystemTime
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.settings import Settings
from gnome_server.store.interface import CannotOpen, InUse, Store


@dataclass(frozen=True)
class Connection:
    """The tournament service, with the operator's token. The token is empty if the user gave none."""

    service: AsyncClient
    token: str

    async def call(self, request: Message) -> Any:
        return await self.service.call(request, self.token)

    async def call_as_operator(self, request: Message) -> Any:
        if not self.token:
            raise UsageError(
                "This needs the operator's token: give --token or --db, or set GNOMES_TOKEN. "
                "See `gnomes keys`."
            )
        return await self.call(request)

    async def create(self, source: Source, validate_only: bool = False) -> pb.CreateTournamentResponse:
        """Creates the file's tournament on the newest rules revision, unless it is already stored on any."""
        return await self._create(await self._on_its_revision(source), validate_only)

    async def seal(self, source: Source) -> pb.SealTournamentResponse:
        """Works like `create`, but the tournament then waits for its beacon."""
        source = await self._on_its_revision(source)
        request = pb.SealTournamentRequest(request_id=source.request_id, definition=source.for_server)
        sealed: pb.SealTournamentResponse = await self.call_as_operator(request)
        return sealed

    async def find(self, id: str) -> Tournament | None:
        """Returns the tournament with only its leader's standing, or None if it has not been created."""
        try:
            found: Tournament = (await self.call(pb.GetTournamentRequest(tournament_id=id, top=1))).tournament
        except CallFailed as error:
            if error.code != HostCode.NO_SUCH_TOURNAMENT:
                raise
            return None
        return found

    async def namesakes(self, source: Source, id: str) -> list[Tournament]:
        """Returns the other unfinished tournaments with the file's name, which it defined before an edit."""
        listed = await self.call(pb.ListTournamentsRequest(unfinished=True, page_size=100))
        name = source.definition.plan.name
        return [each for each in listed.tournaments if each.name == name and each.tournament_id != id]

    async def _on_its_revision(self, source: Source) -> Source:
        stored = await self._find_stored(source)
        if stored is None:
            source.check_new()
        return stored or source

    async def _find_stored(self, source: Source) -> Source | None:
        """Each revision gives the file another id. If several are stored, the one created last is meant."""
        if not (source.older or source.refusal):
            return None
        found = []
        for each in (source, *source.older):
            try:
                id = (await self._create(each, validate_only=True)).tournament_id
                if stored := await self.find(id):
                    found.append((stored.create_time, each))
            except CallFailed as error:
                if error.code != Code.BAD_OPTION:
                    raise
        return max(found, key=lambda pair: pair[0])[1] if found else None

    async def _create(self, source: Source, validate_only: bool) -> pb.CreateTournamentResponse:
        request = pb.CreateTournamentRequest(
            request_id=source.request_id, definition=source.for_server, validate_only=validate_only
        )
        created: pb.CreateTournamentResponse = await self.call_as_operator(request)
        return created

    async def export(self, id: str) -> bytes:
        async with aclosing(self.service.stream(pb.ExportTournamentRequest(tournament_id=id))) as chunks:
            return b"".join([each.chunk async for each in chunks])


def named_database(args: Namespace) -> str:
    """Returns the database that --db or GNOMES_DB names, or an empty string."""
    return str(args.db or os.environ.get("GNOMES_DB", "").strip())


def database(args: Namespace, source: Source | None) -> str:
    if db := named_database(args) or (source and f"{source.path.stem}.db"):
        return str(db)
    raise UsageError("Name the tournament's file, its database with --db, or its server with --server.")


def address_file(db: str) -> Path | None:
    """Returns the file in which a run leaves its server's address, for the other commands to find.

    A PostgreSQL database has no such file, because the other commands can open it at the same time.
    """
    return None if "://" in db else Path(f"{db}.address")


async def operator_token(args: Namespace) -> str:
    """Returns the token to use with --server, or "" if there is none. Reading a tournament needs none."""
    given = server_flags.given_token(args)
    if args.token or (given and not args.db):
        return given
    db = args.db if args.action == "status" else named_database(args)
    return await server_flags.stored_token(db) if db else ""


@asynccontextmanager
async def connect(
    args: Namespace, source: Source | None, may_create: bool = False
) -> AsyncIterator[Connection]:
    if args.server:
        async with server_flags.connect_async(args, receipts=False) as client:
            yield Connection(client, await operator_token(args))
        return
    db = database(args, source)
    if not (may_create or "://" in db or Path(db).exists()):
        raise UsageError(f"There is no database {db}. Name the one that the tournament was run with in --db.")
    found = await _store_or_address(db)
    if isinstance(found, str):
        async with AsyncClient(found, receipts=False, patience=3) as client:
            yield Connection(client, await server_flags.stored_token(db))
        return
    try:
        host = MatchHost(found, SystemTime(), Settings())
        yield Connection(in_process_client(host, TournamentHost(host), patience=0), host.tokens.operator)
    finally:
        await found.close()


async def _store_or_address(db: str) -> Store | str:
    try:
        return await server.open_store(db)
    except CannotOpen as error:
        if (file := address_file(db)) and file.is_file():
            return file.read_text().strip()
        advice = " Add --server with its address." if isinstance(error, InUse) else ""
        raise UsageError(f"{error}{advice}") from None
