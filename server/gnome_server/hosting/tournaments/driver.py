"""Drives one tournament to its end: takes each step that is due, and keeps a steward at every match."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from gnome_core.refusal import Refusal
from gnome_core.tournament import decider, events
from gnome_core.tournament.log import match_id
from gnome_core.tournament.state import TournamentState
from gnome_server.errors import HostCode, log, log_fault
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tournaments.cache import POLL_SECONDS, LiveTournament, wait_for
from gnome_server.hosting.tournaments.match_driver import Steward
from gnome_server.store.interface import StoreUnavailable

_AFTER_A_FAULT_SECONDS = 5


class Director:
    def __init__(self, host: MatchHost, tournament: LiveTournament) -> None:
        self._host = host
        self._tournament = tournament
        self._stewarded: set[int] = set()
        self._revealed = 0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as stewards:
            await self._persist(partial(self._direct, stewards))

    async def _direct(self, stewards: asyncio.TaskGroup) -> None:
        tournament = self._tournament
        while not tournament.state.finished:
            news = tournament.news
            await tournament.record(self._next_step)
            self._stewarded.intersection_update(tournament.state.playing)
            for number in tournament.state.playing:
                if number not in self._stewarded:
                    self._stewarded.add(number)
                    stewards.create_task(self._persist(partial(self._steward, number)))
            await wait_for(news, POLL_SECONDS)
        await self._host.store.end_tournament(tournament.id)
        log.info("tournament finished", tournament=tournament.id)

    async def _next_step(self, state: TournamentState) -> events.AutomaticEvent | None:
        """Seeds are revealed first, so that every log of a finished tournament can be exported."""
        if spent := state.revealable.after(self._revealed):
            await self._host.store.reveal([match_id(self._tournament.id, number) for number in spent])
            self._revealed += len(spent)
        if state.playing or state.waiting or state.paused:
            return decider.next_event(state)
        return await asyncio.to_thread(decider.next_event, state)  # Pairing a large field takes a while.

    async def _steward(self, number: int) -> None:
        ending = await Steward(self._host, self._tournament, number).see_through()

        async def unless_counted(state: TournamentState) -> events.MatchEnded | None:
            return ending if number in state.playing else None

        await self._tournament.record(unless_counted)

    async def _persist(self, work: Callable[[], Awaitable[None]]) -> None:
        """No failure of ours decides anything: the work is simply done again."""
        while True:
            try:
                return await work()
            except Exception as error:
                passing = isinstance(error, StoreUnavailable) or (
                    isinstance(error, Refusal) and error.code == HostCode.UNAVAILABLE
                )
                if not passing:
                    log_fault(error, tournament=self._tournament.id)
                await asyncio.sleep(POLL_SECONDS if passing else _AFTER_A_FAULT_SECONDS)
