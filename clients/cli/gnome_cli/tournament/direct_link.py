"""Connects a program to a match that this process hosts, with no messages or receipts in between."""

from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from functools import partial

from gnome_api.v1.match_service_pb2 import OpenSeat
from gnome_client import AsyncSeat
from gnome_client.json_updates import JsonPrompt, JsonUpdate
from gnome_client.programs.link import SeatLink
from gnome_core import Refusal
from gnome_server.hosting.matches import step_makers
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.rpc.services.update_feed import update_feed
from gnome_server.store.interface import StoreUnavailable


class DirectLink(SeatLink):
    """Whatever fails here is left to the ordinary link, which knows how to retry it or to explain it."""

    def __init__(self, host: MatchHost, seat: AsyncSeat) -> None:
        super().__init__(seat)
        self._host = host
        self._match_id, self._number = seat.ticket.match_id, seat.ticket.seat

    async def updates(self, after_seq: int = 0) -> AsyncGenerator[JsonUpdate, None]:
        opening = OpenSeat(match_id=self._match_id, after_seq=after_seq, prompts_only=True, json=True)
        with suppress(Refusal, StoreUnavailable):
            async with aclosing(update_feed(self._host, opening, self._number)) as responses:
                async for response in responses:
                    if text := response.get("update_json"):
                        yield (update := JsonUpdate.read(text))
                        after_seq = update.seq
            return
        async with aclosing(super().updates(after_seq)) as updates:
            async for update in updates:
                yield update

    async def answer(self, prompt: JsonPrompt, text: str) -> None:
        """No request id is needed: if a commit only seemed to fail, the retry finds the prompt closed."""
        move = partial(step_makers.move, self._number, prompt.id, text, None)
        try:
            await self._host.commands.execute(self._match_id, None, move, len(text))
        except (Refusal, StoreUnavailable):
            await super().answer(prompt, text)
