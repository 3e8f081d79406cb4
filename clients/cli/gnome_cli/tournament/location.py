"""Reaches a tournament wherever it is: on a server, in a run that is going on, or in a database at rest."""

import os
from argparse import Namespace
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_cli import server_flags
from gnome_cli.errors import UsageError
from gnome_cli.tournament.definition_file import Source
from gnome_client import AsyncClient
from gnome_client.transport import with_request_id
from gnome_server import server
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.time import SystemTime
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.methods import calls
from gnome_server.settings import Settings
from gnome_server.store.interface import CannotOpen, Store


class AtRest:
    """The server's own calls, made in this process. Nothing is played."""

    def __init__(self, host: MatchHost) -> None:
        self._handlers = {call.request_type: call.handle for call in calls(host, TournamentHost(host))}

    async def call(self, request: Message, token: str = "") -> Any:
        return await self._handlers[type(request)](with_request_id(request), token)

    def stream(self, request: Message, token: str = "") -> AsyncGenerator[Any, None]:
        responses: AsyncGenerator[Any, None] = self._handlers[type(request)](request, token)
        return responses


@dataclass(frozen=True)
class Desk:
    service: AsyncClient | AtRest
    token: str

    async def call(self, request: Message) -> Any:
        return await self.service.call(request, self.token)

    async def operate(self, request: Message) -> Any:
        if not self.token:
            raise UsageError(
                "This needs the operator's token: give --token or --db, or set GNOMES_TOKEN. "
                "See `gnomes keys`."
            )
        return await self.call(request)

    async def create(self, source: Source, validate_only: bool = False) -> pb.CreateTournamentResponse:
        request = pb.CreateTournamentRequest(
            request_id=source.request_id, definition=source.for_server, validate_only=validate_only
        )
        created: pb.CreateTournamentResponse = await self.operate(request)
        return created

    async def export(self, id: str) -> bytes:
        async with aclosing(self.service.stream(pb.ExportTournamentRequest(tournament_id=id))) as chunks:
            return b"".join([each.chunk async for each in chunks])


def database(args: Namespace, source: Source | None) -> str:
    if db := args.db or _usual_database() or (source and f"{source.path.stem}.db"):
        return str(db)
    raise UsageError("Name the tournament's file, its database with --db, or its server with --server.")


def address_file(db: str) -> Path | None:
    """Where a run leaves word of its server, for the other commands. They can open a shared database."""
    return None if "://" in db else Path(f"{db}.address")


async def operator_token(args: Namespace) -> str:
    """For --server. Empty if nothing gives one, which is enough for looking."""
    given = server_flags.given_token(args)
    if args.token or (given and not args.db):
        return given
    db = args.db or (_usual_database() if args.action != "status" else "")
    return await server_flags.stored_token(db) if db else ""


@asynccontextmanager
async def open_desk(args: Namespace, source: Source | None, may_create: bool = False) -> AsyncIterator[Desk]:
    if args.server:
        async with server_flags.connect_async(args, receipts=False) as client:
            yield Desk(client, await operator_token(args))
        return
    db = database(args, source)
    if not (may_create or "://" in db or Path(db).exists()):
        raise UsageError(f"There is no database {db}. Name the one that the tournament was run with in --db.")
    found = await _store_or_address(db)
    if isinstance(found, str):
        async with AsyncClient(found, receipts=False, patience=3) as client:
            yield Desk(client, await server_flags.stored_token(db))
        return
    try:
        host = MatchHost(found, SystemTime(), Settings())
        yield Desk(AtRest(host), host.tokens.operator)
    finally:
        await found.close()


def _usual_database() -> str:
    return os.environ.get("GNOMES_DB", "").strip()


async def _store_or_address(db: str) -> Store | str:
    try:
        return await server.open_store(db)
    except CannotOpen as error:
        if (file := address_file(db)) and file.is_file():
            return file.read_text().strip()
        advice = " Add --server with its address." * str(error).startswith("Another server")
        raise UsageError(f"{error}{advice}") from None
