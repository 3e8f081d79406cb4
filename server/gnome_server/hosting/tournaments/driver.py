"""Drives one tournament to its end. It logs each automatic event, and runs a driver for each match."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from gnome_core.refusal import Refusal
from gnome_core.tournament import decider, events
from gnome_core.tournament.log import match_id
from gnome_core.tournament.state import TournamentState
from gnome_server.errors import HostCode, log, log_fault
from gnome_server.hosting.cached_log import UnreadableLog
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tournaments.cached_tournament import POLL_SECONDS, CachedTournament, wait_for
from gnome_server.hosting.tournaments.match_driver import MatchDriver
from gnome_server.store.interface import StoreUnavailable

_BACKOFF_SECONDS = 5


class TournamentDriver:
    def __init__(self, host: MatchHost, tournament: CachedTournament) -> None:
        self._host = host
        self._tournament = tournament
        self._driven_matches: set[int] = set()
        self._revealed_count = 0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as match_drivers:
            await self._retry(partial(self._drive, match_drivers))

    async def _drive(self, match_drivers: asyncio.TaskGroup) -> None:
        tournament = self._tournament
        while not tournament.state.finished:
            changed = tournament.changed
            await tournament.record(self._next_event)
            self._driven_matches.intersection_update(tournament.state.playing)
            for number in tournament.state.playing:
                if number not in self._driven_matches:
                    self._driven_matches.add(number)
                    match_drivers.create_task(self._retry(partial(self._drive_match, number)))
            await wait_for(changed, POLL_SECONDS)
        await self._host.store.end_tournament(tournament.id)
        log.info("tournament finished", tournament=tournament.id)

    async def _next_event(self, state: TournamentState) -> events.AutomaticEvent | None:
        """Seeds are revealed first, so that every log of a finished tournament can be exported."""
        if numbers := state.revealable.after(self._revealed_count):
            await self._host.store.reveal([match_id(self._tournament.id, number) for number in numbers])
            self._revealed_count += len(numbers)
        if state.playing or state.waiting or state.paused:
            return decider.next_event(state)
        return await asyncio.to_thread(decider.next_event, state)  # Pairing a large field is slow.

    async def _drive_match(self, number: int) -> None:
        ending = await MatchDriver(self._host, self._tournament, number).run()

        async def unless_recorded(state: TournamentState) -> events.MatchEnded | None:
            return ending if number in state.playing else None

        await self._tournament.record(unless_recorded)

    async def _retry(self, work: Callable[[], Awaitable[None]]) -> None:
        """Repeats the work until it succeeds, so that no failure of the server's decides a result."""
        while True:
            try:
                return await work()
            except UnreadableLog:
                # This is no fault. Another server may be able to read the log and go on with it.
                await asyncio.sleep(_BACKOFF_SECONDS)
            except Exception as error:
                if _is_transient(error):
                    await asyncio.sleep(POLL_SECONDS)
                else:
                    log_fault(error, tournament=self._tournament.id)
                    await asyncio.sleep(_BACKOFF_SECONDS)


def _is_transient(error: Exception) -> bool:
    if isinstance(error, Refusal):
        return error.code == HostCode.UNAVAILABLE
    return isinstance(error, StoreUnavailable)
