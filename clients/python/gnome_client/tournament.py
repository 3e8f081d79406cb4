"""Takes part in a tournament, by watching an entrant's assignments and joining each match."""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from hashlib import sha256
from typing import Any

from google.protobuf.message import Message
from nacl.signing import SigningKey

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_api.v1.tournament_service_pb2 import WatchAssignmentsRequest
from gnome_client.aio import AsyncClient, AsyncSeat
from gnome_client.errors import CallFailed
from gnome_client.seat_keys import key_folder, new_key, stored_key
from gnome_client.ticket import Ticket
from gnome_client.transport import Backoff

_PAUSED_RETRY_SECONDS = 0.5
_log = logging.getLogger(__name__)


async def attend(
    client: AsyncClient, token: str, play: Callable[[Assignment], Awaitable[object]], tournament_id: str = ""
) -> None:
    """Runs `play` once for each assigned seat, several at a time, until the tournament is over.

    It reconnects if the server restarts. If your own process restarts, call it again: the server sends the
    open seats again.
    """
    taken: set[tuple[str, int]] = set()

    async def play_seat(assignment: Assignment) -> None:
        try:
            await play(assignment)
        except CallFailed as failure:
            if failure.code != "BAD_SIGNATURE":
                raise
            # One seat whose key is lost must not stop the entrant's other matches.
            message = "Match %d cannot be played, because the key that it was joined with is not in %s."
            _log.error(message, assignment.number, key_folder())

    async with asyncio.TaskGroup() as seats, aclosing(_assignments(client, token, tournament_id)) as stream:
        async for assignment in stream:
            if (assignment.match_id, assignment.seat) not in taken:
                taken.add((assignment.match_id, assignment.seat))
                seats.create_task(play_seat(assignment))


async def take_seat(client: AsyncClient, assignment: Assignment, *, sign: bool = True) -> AsyncSeat:
    """Joins the match, or takes the seat again if it has already joined.

    The seat's key is stored before it joins, in the folder that GNOMES_SEAT_KEYS names or a default one. A
    restarted entrant needs that folder to go on signing.
    """
    match_id = assignment.match_id
    key = _seat_key(assignment) if sign else None
    while assignment.invite:
        try:
            return await client._join(match_id, assignment.invite, assignment.entrant, key)
        except CallFailed as failure:
            # These codes mean that the host has joined for the absent seat, or has aborted the match.
            if failure.code in ("WRONG_TOKEN", "MATCH_OVER", "HIDDEN"):
                break
            if failure.code != "PAUSED":
                raise
            await asyncio.sleep(_PAUSED_RETRY_SECONDS)
    header = (await client.get_match(match_id, assignment.seat_token)).header
    header_hash, host_key = sha256(header).hexdigest(), json.loads(header)["host_key"]
    token, private_key = assignment.seat_token, bytes(key).hex() if key else ""
    return client.rejoin(Ticket(match_id, assignment.seat, header_hash, host_key, token, private_key))


def _seat_key(assignment: Assignment) -> SigningKey | None:
    """A seat that has already joined gets no new key, because the log says whether it signs."""
    if (key := stored_key(assignment.match_id, assignment.seat)) or not assignment.invite:
        return key
    try:
        return new_key(assignment.match_id, assignment.seat)
    except OSError as error:
        _log.warning("Match %d is played unsigned, as its key cannot be stored: %s", assignment.number, error)
        return None


async def follow_stream(client: AsyncClient, request: Message, token: str = "") -> AsyncGenerator[Any, None]:
    """Yields a stream's responses, and sends the same request again whenever the stream breaks."""
    backoff = Backoff(client._patience)
    while True:
        try:
            async with aclosing(client.stream(request, token)) as responses:
                async for response in responses:
                    backoff.reset()
                    yield response
            return
        except CallFailed as failure:
            await asyncio.sleep(backoff.delay_after(failure))


async def _assignments(
    client: AsyncClient, token: str, tournament_id: str
) -> AsyncGenerator[Assignment, None]:
    async with aclosing(
        follow_stream(client, WatchAssignmentsRequest(tournament_id=tournament_id), token)
    ) as stream:
        async for response in stream:
            if response.HasField("assignment"):
                yield response.assignment
