"""Drives one match of a tournament: creates it, forfeits absent entrants, and reports how it ended.

Every action is idempotent and is decided from what is in the store, so any server can take over.
"""

import asyncio
from contextlib import suppress
from functools import partial
from hashlib import sha256

from gnome_core.engine.position import Position, Status
from gnome_core.games import find_game
from gnome_core.log import lifecycle
from gnome_core.refusal import Refusal
from gnome_core.tournament import events, log
from gnome_core.tournament.armies import match_options
from gnome_core.tournament.match_audit import forfeits_in
from gnome_core.tournament.plan import Kind
from gnome_core.values import Seat
from gnome_server.hosting.cached_log import lines_after
from gnome_server.hosting.damage import DamagedLog
from gnome_server.hosting.matches import step_makers
from gnome_server.hosting.matches.cached_match import CachedMatch
from gnome_server.hosting.matches.creation import NewMatch
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.runner_lease import RUNNER_UNAVAILABLE, RunnerLease
from gnome_server.hosting.tournaments.cached_tournament import POLL_SECONDS, CachedTournament, wait_for
from gnome_server.store.interface import RequestKey

_MAX_JOIN_WAIT_PER_POLL_MS = 500
"""A longer gap between two polls means that this server stalled, which must not count against an entrant."""


class MatchDriver:
    def __init__(self, host: MatchHost, tournament: CachedTournament, number: int) -> None:
        self._host = host
        self._tournament = tournament
        self._fixture = tournament.state.fixture(number)
        self._plan = tournament.state.plan
        self._terms = log.match_terms(tournament.header, tournament.state, self._fixture)
        self._id = self._terms.match_id
        self._entrants = tournament.state.players(self._fixture)
        self._absent: list[Seat] | None = None
        self._join_wait_ms = 0

    async def run(self) -> events.MatchEnded:
        try:
            return await self._see_through()
        except DamagedLog:
            # The operator can abort such a match, which then has no result and no last hash.
            if (row := await self._host.store.match(self._id)) and row.ended_as is Status.ABORTED:
                return events.MatchEnded(self._fixture.number, "0" * 64, None, ())
            raise

    async def _see_through(self) -> events.MatchEnded:
        await self._create()
        self._tournament.notify_watchers()
        with self._host.cache.pinned(self._id) as match:
            while True:
                changed, polled_at = match.changed, self._host.time.now()
                position = await self._host.read(self._id)
                if position.over:
                    return await self._ending(position)
                # A refusal means that the match has moved on since it was read, so it is read again.
                with suppress(Refusal):
                    await self._intervene_if_needed(position, match.runner_lease)
                if position.status is match.position.status is Status.PLAYING:
                    await _wait_while_playing(match)
                else:
                    await wait_for(changed, POLL_SECONDS)
                if position.status is Status.JOINING:
                    elapsed = self._host.time.now() - polled_at
                    self._join_wait_ms += max(0, min(elapsed, _MAX_JOIN_WAIT_PER_POLL_MS))

    async def _create(self) -> None:
        plan, terms, seats = self._plan, self._terms, len(self._entrants)
        new = NewMatch(
            game=find_game(plan.game, plan.rules),
            seats=seats,
            options=match_options(plan, self._fixture.entrants),
            bots=tuple(each.bot for each in self._entrants),
            clock=plan.clock,
            seed=terms.seed,
            seed_source=terms.seed_source,
            bot_names=tuple(each.name for each in self._entrants),
            meta=terms.meta,
            host_key=self._tournament.header.host_key,
            runners=tuple(
                self._tournament.id if each.kind is Kind.PROGRAM else "" for each in self._entrants
            ),
        )
        key = bytes.fromhex(self._id)
        await self._host.create(RequestKey(key, key), new)

    async def _intervene_if_needed(self, position: Position, lease: RunnerLease) -> None:
        state, entrants = self._tournament.state, self._fixture.entrants
        withdrawn = [seat for seat, entrant in enumerate(entrants) if entrant in state.withdrawn]
        if position.status is Status.JOINING:
            await self._fill_seats(position, withdrawn)
            return
        due = await self._due_forfeits(withdrawn) if position.started else {}
        forfeits = [lifecycle.Forfeit(*each) for each in due.items() if each[0] not in position.conceded]
        if position.status is Status.PLAYING:
            for forfeit in forfeits:
                await self._host.intervene(self._id, self._request(f"forfeit {forfeit.seat}"), forfeit)
        if lease.is_prompted(position):
            await self._follow_lease(position, lease, forfeits)

    async def _fill_seats(self, position: Position, withdrawn: list[Seat]) -> None:
        """Joins for entrants who have withdrawn or missed the join time-out, in order to forfeit them.

        Only a match that has started can be forfeited. A program is never late, since starting it is the
        host's job.
        """
        late = self._join_wait_ms >= self._plan.join_timeout_ms
        for seat, entrant in enumerate(self._entrants):
            if not position.joins[seat] and (seat in withdrawn or (late and entrant.kind.has_token)):
                await self._host.join(
                    self._id, seat, self._request(f"join {seat}"), lifecycle.Join(entrant.name, "")
                )

    async def _due_forfeits(self, withdrawn: list[Seat]) -> dict[Seat, str]:
        """Returns the reason for each seat that must forfeit. Call this only after the match has started."""
        if self._absent is None:
            store, seats = self._host.store, [n for n, each in enumerate(self._entrants) if not each.bot]
            self._absent = [
                n for n in seats if await store.entry_for(self._id, self._request(f"join {n}").key)
            ]
        absent = dict.fromkeys(self._absent, "it did not join in time")
        return absent | dict.fromkeys(withdrawn, "it left the event")

    async def _follow_lease(
        self, position: Position, lease: RunnerLease, forfeits: list[lifecycle.Forfeit]
    ) -> None:
        """Gets the match paused while the bot runner's lease has lapsed, and resumes it on a renewal."""
        is_held = await lease.is_held(position)
        if position.status is Status.PLAYING and not is_held:
            self._host.scheduler.wake(self._id)
        elif position.status is Status.PAUSED and (is_held or forfeits):
            last, *_ = await self._host.entries(position, position.seq - 1)
            if last.command == RUNNER_UNAVAILABLE:
                await self._resume(position.seq, forfeits[0] if forfeits else None)

    async def _resume(self, seq: int, forfeit: lifecycle.Forfeit | None) -> None:
        """A forfeit goes in the same commit, because otherwise the match would be paused again before it."""
        make_steps = partial(step_makers.resumption, forfeit)
        await self._host.commands.execute(self._id, self._request(f"resume {seq}"), make_steps)

    async def _ending(self, position: Position) -> events.MatchEnded:
        forfeits: list[events.Forfeit] = []
        if position.conceded:
            async for lines in lines_after(self._host.store, self._id, 0):
                forfeits += forfeits_in(map(position.terms.codec.entries.decode, lines))
            for seat in position.conceded:
                if (reason := await self._host.forfeit_reason(self._id, seat)) is not None:
                    forfeits.append(events.Forfeit(seat, reason))
            # In a game that ends at the first forfeit, a second absent seat must not count as the winner.
            due = await self._due_forfeits([])
            forfeits += [events.Forfeit(*each) for each in due.items() if each[0] not in position.conceded]
        return events.MatchEnded(self._fixture.number, position.hash.hex(), position.outcome, tuple(forfeits))

    def _request(self, purpose: str) -> RequestKey:
        """Returns the same key on every server. Keys are stored, so the hashed text must never change."""
        key = sha256(f"steward/{self._id}/{purpose}".encode()).digest()[:16]
        return RequestKey(key, key)


async def _wait_while_playing(match: CachedMatch) -> None:
    """Waits no longer than one poll. A move gives the driver nothing to do, so it is not woken for one."""
    with suppress(TimeoutError):
        async with asyncio.timeout(POLL_SECONDS):
            await match.wait_until(lambda position: position.status is not Status.PLAYING)
