"""Plays one seat with a program bot: passes it each prompt, and submits what it answers."""

import asyncio
import json
import time
from contextlib import aclosing
from dataclasses import dataclass, field

import grpc
from google.protobuf.json_format import MessageToDict

from gnome_api.v1.game_pb2 import Event
from gnome_api.v1.match_pb2 import Update
from gnome_api.v1.tournament_service_pb2 import ForfeitAssignmentRequest
from gnome_client.aio import AsyncClient, AsyncSeat
from gnome_client.errors import CallFailed
from gnome_client.programs.process import Bot, BotFailed

TRIES = 3
"""How many illegal answers to one prompt make a forfeit."""

_OVERTAKEN = ("PAUSED", "MATCH_OVER", "CONCEDED", "HOST_FAULT")
_ILLEGAL = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.FAILED_PRECONDITION)


@dataclass
class Conduct:
    """How a bot behaved in one match."""

    answers: int = 0
    slowest_seconds: float = 0.0
    refused: list[tuple[str, str]] = field(default_factory=list)
    """The first few illegal answers, each with why it was refused."""
    timeouts: int = 0
    forfeit: str = ""
    """The reason, if it forfeited."""
    resigned: bool = False


class Bridge:
    """The match is followed while the bot thinks, so a bot that hangs holds up nothing but its own clock."""

    def __init__(self, client: AsyncClient, seat: AsyncSeat, bot: Bot) -> None:
        self._client = client
        self._seat = seat
        self._bot = bot
        self._conduct = Conduct()
        self._latest = Update()
        self._events: list[Event] = []
        self._news = asyncio.Event()
        self._answered = 0
        self._held: tuple[int, str] = (0, "")
        """A prompt, and an answer to it that a pause kept from being played."""

    async def play(self) -> Conduct:
        """Until the match is over or the seat has conceded. Raises CallFailed if the server is lost."""
        halves = [asyncio.create_task(self._follow()), asyncio.create_task(self._answer_all())]
        try:
            done, _ = await asyncio.wait(halves, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
            return self._conduct
        finally:
            for half in halves:
                half.cancel()
            await asyncio.gather(*halves, return_exceptions=True)

    async def _follow(self) -> None:
        own = self._seat.ticket.seat
        async with aclosing(self._seat.watch()) as updates:
            async for self._latest in updates:
                self._events += self._latest.events
                self._news.set()
                for common in (event.common for event in self._latest.events):
                    self._conduct.timeouts += common.HasField("timed_out") and common.timed_out.seat == own
                    if common.HasField("forfeited") and common.forfeited.seat == own:
                        self._conduct.forfeit = common.forfeited.reason
                if self._latest.snapshot.players[own].conceded:
                    return

    async def _answer_all(self) -> None:
        while True:
            await self._news.wait()
            self._news.clear()
            prompt = self._latest.snapshot.prompt
            if not prompt.choices or prompt.id <= self._answered:
                continue
            try:
                await self._answer(self._latest)
                self._answered = prompt.id
            except CallFailed as failure:
                if not _is_overtaken(failure):
                    raise

    async def _answer(self, update: Update) -> None:
        try:
            for _ in range(TRIES):
                if await self._try(update):
                    return
            raise BotFailed(self._bot.fail(f"it gave {TRIES} illegal answers to one prompt"))
        except BotFailed as failed:
            ticket = self._seat.ticket
            await self._client.call(
                ForfeitAssignmentRequest(match_id=ticket.match_id, reason=str(failed)), ticket.token
            )

    async def _try(self, update: Update) -> bool:
        prompt = update.snapshot.prompt
        if self._held[0] != prompt.id:
            self._held = prompt.id, await self._ask(update)
        try:
            if (answer := self._held[1]).lower() == "resign":
                self._conduct.resigned = True
                await self._seat.resign()
            else:
                await self._seat.submit(prompt, answer)
            return True
        except CallFailed as failure:
            if _is_overtaken(failure) or failure.status not in _ILLEGAL:
                raise
            self._held = (0, "")
            self._conduct.refused[TRIES:] = []
            self._conduct.refused.append((answer[:200], failure.message))
            self._events.append(Event(text=f"Your answer was refused: {failure.message}"))
            return False

    async def _ask(self, update: Update) -> str:
        told = Update(seq=update.seq, hash=update.hash, events=self._events, snapshot=update.snapshot)
        self._events = []
        # Zeroes and empty lists are spelled out, so that seat 0 is not a missing key.
        line = json.dumps(
            MessageToDict(told, always_print_fields_with_no_presence=True), separators=(",", ":")
        )
        asked = time.monotonic()
        answer = await self._bot.ask(line)
        self._conduct.answers += 1
        self._conduct.slowest_seconds = max(self._conduct.slowest_seconds, time.monotonic() - asked)
        return answer


def _is_overtaken(failure: CallFailed) -> bool:
    """The answer could not be played, through no fault of its own."""
    return failure.status is grpc.StatusCode.ABORTED or failure.code in _OVERTAKEN
