"""What a program's player does at every move. A host in the same process can supply a shorter way."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from gnome_api.v1.match_pb2 import Prompt
from gnome_client.aio import AsyncSeat
from gnome_client.json_updates import JsonPrompt, JsonUpdate


class SeatLink:
    def __init__(self, seat: AsyncSeat) -> None:
        self.seat = seat

    async def updates(self, after_seq: int = 0) -> AsyncGenerator[JsonUpdate, None]:
        """Yields at least those updates that prompt the seat or end its play, and misses no event."""
        async with aclosing(self.seat._follow(after_seq=after_seq, prompts_only=True, json=True)) as updates:
            async for _, update in updates:
                assert update
                yield update

    async def answer(self, prompt: JsonPrompt, text: str) -> None:
        """Raises CallFailed if the answer is refused."""
        await self.seat.submit(Prompt(id=prompt.id, hash=prompt.hash), text)
