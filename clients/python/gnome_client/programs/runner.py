"""Plays a tournament's seats with program bots, starting one process for each seat of each match."""

import asyncio
from collections.abc import Callable
from contextlib import closing

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_api.v1.tournament_service_pb2 import RenewLeaseRequest
from gnome_client.aio import AsyncClient, AsyncSeat
from gnome_client.programs.link import SeatLink
from gnome_client.programs.player import PlayReport, ProgramPlayer
from gnome_client.programs.process import Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_client.tournament import attend, take_seat

ProgramFor = Callable[[Assignment], Program]
"""Returns the program that plays an assigned seat."""
OnPlayed = Callable[[Assignment, PlayReport], None]
"""Is called when a seat has been played and its process has ended."""
LinkFor = Callable[[AsyncSeat], SeatLink]

_LEASE_RENEWAL_SECONDS = 0.2


async def play_assignments(
    client: AsyncClient,
    token: str,
    program_for: ProgramFor,
    on_played: OnPlayed,
    tournament_id: str = "",
    sign: bool = True,
    link_for: LinkFor = SeatLink,
) -> None:
    """Plays every seat that is assigned to the token, several at a time, until the tournament is over."""

    async def play(assignment: Assignment) -> None:
        async with start_program(program_for(assignment), reaper) as process:
            seat = await take_seat(client, assignment, sign=sign)
            report = await ProgramPlayer(link_for(seat), process).play()
        on_played(assignment, report)

    with closing(Reaper()) as reaper:
        await attend(client, token, play, tournament_id)


async def run_program_entrants(
    client: AsyncClient,
    operator_token: str,
    tournament_id: str,
    program_for: ProgramFor,
    on_played: OnPlayed,
    link_for: LinkFor = SeatLink,
) -> None:
    """Plays the seats of all a tournament's program entrants, and holds the runner's lease meanwhile.

    The server runs the programs' clocks only while the lease is being renewed, so no program loses time when
    this process stops or is cut off.
    """
    renewal = RenewLeaseRequest(tournament_id=tournament_id)

    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(_LEASE_RENEWAL_SECONDS)
            await client.call(renewal, operator_token)

    await client.call(renewal, operator_token)  # The lease must be held before the first seat is joined.
    async with asyncio.TaskGroup() as tasks:
        renewing = tasks.create_task(keep_renewing())
        # The host runs these programs, so a signature of theirs would prove nothing against it.
        await play_assignments(
            client, operator_token, program_for, on_played, tournament_id, sign=False, link_for=link_for
        )
        renewing.cancel()
