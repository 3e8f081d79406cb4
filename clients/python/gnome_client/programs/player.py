"""Plays one seat with a program bot, by passing it each prompt and submitting what it answers."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass, field

import grpc

from gnome_client.errors import CallFailed, is_superseded
from gnome_client.json_updates import JsonUpdate, line_for
from gnome_client.programs.link import SeatLink
from gnome_client.programs.process import BotFailed, BotProcess
from gnome_client.prompts import PromptTracker

MAX_ILLEGAL_ANSWERS = 3
"""A bot forfeits when it has given this many illegal answers to one prompt."""

_ILLEGAL_STATUSES = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.FAILED_PRECONDITION)


@dataclass
class PlayReport:
    """How a bot behaved in one match."""

    answers: int = 0
    slowest_seconds: float = 0.0
    refused: list[tuple[str, str]] = field(default_factory=list)
    """The first few illegal answers and the last one, each with the reason why it was refused."""
    timeouts: int = 0
    forfeit: str = ""
    """The reason why the bot forfeited. It is empty if the bot did not."""
    resigned: bool = False


class ProgramPlayer:
    """Connects a bot's process to its seat.

    One task watches the match while another waits for the bot, so a bot that hangs delays nothing but its own
    moves.
    """

    def __init__(self, link: SeatLink, process: BotProcess) -> None:
        self._link = link
        self._seat = link.seat
        self._process = process
        self._report = PlayReport()
        # A fault in the server must not cost the bot its match, nor stop the tournament's other matches.
        self._prompts = PromptTracker[JsonUpdate](survive_host_faults=True)
        self._update_arrived = asyncio.Event()
        self._unsent: list[JsonUpdate | str] = []
        self._cached_answer: tuple[int, str] | None = None
        """A prompt's id and the bot's answer. After a pause it is submitted again without asking the bot."""

    async def play(self) -> PlayReport:
        """Plays until the match is over or the seat has conceded. Raises CallFailed if the server is lost."""
        tasks = [asyncio.create_task(self._watch()), asyncio.create_task(self._answer_prompts())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
            return self._report
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _watch(self) -> None:
        seat = self._seat.ticket.seat
        async with aclosing(self._link.updates()) as updates:
            async for update in updates:
                self._unsent.append(update)
                self._prompts.receive(update)
                self._update_arrived.set()
                for common in [event.common for event in update.events if event.common]:
                    if common.timed_out and common.timed_out.seat == seat:
                        self._report.timeouts += 1
                    if common.forfeited and common.forfeited.seat == seat:
                        self._report.forfeit = common.forfeited.reason
                if update.snapshot.players[seat].conceded:
                    return

    async def _answer_prompts(self) -> None:
        while True:
            await self._update_arrived.wait()
            self._update_arrived.clear()
            if update := self._prompts.take():
                with self._prompts.settle():
                    await self._answer_or_forfeit(update)

    async def _answer_or_forfeit(self, update: JsonUpdate) -> None:
        try:
            for _ in range(MAX_ILLEGAL_ANSWERS):
                if await self._try_answer(update):
                    return
            reason = f"it gave {MAX_ILLEGAL_ANSWERS} illegal answers to one prompt"
            raise BotFailed(self._process.fail(reason))
        except BotFailed as failed:
            # The log may show only a resignation, and the watcher may see it before the call returns.
            self._report.forfeit = str(failed)
            try:
                await self._seat._forfeit(str(failed))
            except CallFailed:
                self._report.forfeit = ""
                raise

    async def _try_answer(self, update: JsonUpdate) -> bool:
        """Submits the bot's answer. Returns False if it was illegal, which the bot's next line will say."""
        prompt = update.snapshot.prompt
        if self._cached_answer is None or self._cached_answer[0] != prompt.id:
            self._cached_answer = prompt.id, await self._ask(update)
        _, answer = self._cached_answer
        try:
            if answer.lower() == "resign":
                self._report.resigned = True
                await self._seat.resign()
            else:
                await self._link.answer(prompt, answer)
            return True
        except CallFailed as failure:
            is_illegal = failure.status in _ILLEGAL_STATUSES and failure.code != "BAD_SIGNATURE"
            if is_superseded(failure) or not is_illegal:
                raise
            self._cached_answer = None
            del self._report.refused[MAX_ILLEGAL_ANSWERS:]
            self._report.refused.append((answer[:200], failure.message))
            self._unsent.append(f"Your answer was refused: {failure.message}")
            return False

    async def _ask(self, update: JsonUpdate) -> str:
        line, self._unsent = line_for(update, self._unsent), []
        asked_at = time.monotonic()
        answer = await self._process.ask(line)
        self._report.answers += 1
        self._report.slowest_seconds = max(self._report.slowest_seconds, time.monotonic() - asked_at)
        return answer
