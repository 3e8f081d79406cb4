"""A remote entrant that calls the server directly. Usage: python remote.py HOST:PORT TOKEN"""

import asyncio
import sys

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_client import AsyncClient, attend, take_seat


async def main(address: str, token: str) -> None:
    async def play(assignment: Assignment) -> None:
        seat = await take_seat(client, assignment)
        await seat.play(lambda update: update.snapshot.prompt.default)

    async with AsyncClient(address) as client:
        await attend(client, token, play)


asyncio.run(main(*sys.argv[1:]))
