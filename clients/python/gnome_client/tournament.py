"""Takes part in a tournament: follows the assignments, joins each match, and has each seat played."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from hashlib import sha256
from typing import Any

import grpc
from google.protobuf.message import Message

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_api.v1.tournament_service_pb2 import WatchAssignmentsRequest
from gnome_client.aio import AsyncClient, AsyncSeat
from gnome_client.errors import CallFailed
from gnome_client.programs.player import Bridge, Conduct
from gnome_client.programs.process import Program, running
from gnome_client.programs.reaper import Reaper
from gnome_client.ticket import Ticket
from gnome_client.transport import Patience

_PAUSED_SECONDS = 0.5


async def attend(
    client: AsyncClient, token: str, play: Callable[[Assignment], Awaitable[object]], tournament_id: str = ""
) -> None:
    """Runs `play` once for each seat, several at a time, until the tournament is over.

    It outlasts a server's restart. Start it again after your own, and it is given the open seats again.
    """
    taken: set[tuple[str, int]] = set()

    async def played(assignment: Assignment) -> None:
        await play(assignment)

    async with asyncio.TaskGroup() as seats, aclosing(_assignments(client, token, tournament_id)) as stream:
        async for assignment in stream:
            if (assignment.match_id, assignment.seat) not in taken:
                taken.add((assignment.match_id, assignment.seat))
                seats.create_task(played(assignment))


async def take_seat(client: AsyncClient, assignment: Assignment) -> AsyncSeat:
    """Joins, unless that has been done. It uses no key, which a bot that restarts would have lost."""
    match_id = assignment.match_id
    while assignment.invite:
        try:
            return await client.join(match_id, assignment.invite, assignment.entrant, sign=False)
        except CallFailed as failure:
            if failure.code in ("WRONG_TOKEN", "MATCH_OVER", "HIDDEN"):  # The host has sat in, or aborted it.
                break
            if failure.code != "PAUSED":
                raise
            await asyncio.sleep(_PAUSED_SECONDS)
    header = (await client.get_match(match_id, assignment.seat_token)).header
    header_hash, host_key = sha256(header).hexdigest(), json.loads(header)["host_key"]
    return client.rejoin(Ticket(match_id, assignment.seat, header_hash, host_key, assignment.seat_token, ""))


async def play_program(
    client: AsyncClient, assignment: Assignment, program: Program, reaper: Reaper
) -> Conduct:
    """Starts the program afresh for this one seat."""
    async with running(program, reaper) as bot:
        return await Bridge(client, await take_seat(client, assignment), bot).play()


async def resumed(client: AsyncClient, request: Message, token: str = "") -> AsyncGenerator[Any, None]:
    """A stream that is simply opened again whenever it is cut."""
    patience = Patience(client._patience)
    while True:
        try:
            async with aclosing(client._open(request, token)) as responses:
                async for response in responses:
                    patience.restore()
                    yield response
            return
        except grpc.RpcError as error:
            await asyncio.sleep(patience.wait_after(error))


async def _assignments(
    client: AsyncClient, token: str, tournament_id: str
) -> AsyncGenerator[Assignment, None]:
    async with aclosing(
        resumed(client, WatchAssignmentsRequest(tournament_id=tournament_id), token)
    ) as stream:
        async for response in stream:
            if response.HasField("assignment"):
                yield response.assignment
