"""Sees one tournament match through: creates it, deals with absent seats, and reports how it ended.

Every step is safe to repeat, and all that it knows comes from the store, so any server can take over.
"""

import time
from contextlib import suppress
from hashlib import sha256

from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step, advance, play
from gnome_core.games import find_game
from gnome_core.log import lifecycle
from gnome_core.log.records import HOST
from gnome_core.refusal import Refusal
from gnome_core.tournament import events, log
from gnome_core.tournament.audit import forfeits_in
from gnome_core.tournament.plan import Kind
from gnome_core.values import Command, Seat
from gnome_server.hosting.matches.cached_match import lines_after
from gnome_server.hosting.matches.service import MatchHost, NewMatch
from gnome_server.hosting.runner_lease import RUNNER_AWAY, Runner
from gnome_server.hosting.tournaments.cache import POLL_SECONDS, LiveTournament, wait_for
from gnome_server.store.interface import Request


class Steward:
    def __init__(self, host: MatchHost, tournament: LiveTournament, number: int) -> None:
        self._host = host
        self._tournament = tournament
        self._fixture = tournament.state.fixture(number)
        self._plan = tournament.header.plan
        self._terms = log.match_terms(tournament.header, tournament.state, self._fixture)
        self._id = self._terms.match_id
        self._entrants = [self._plan.entrants[each] for each in self._fixture.entrants]
        self._absent: list[Seat] | None = None
        self._waited_ms = 0.0

    async def see_through(self) -> events.MatchEnded:
        await self._create()
        self._tournament.tell_watchers()
        with self._host.matches.pinned(self._id) as live:
            while True:
                news, looked = live.news, time.monotonic()
                position = await self._host.matches.read(self._id)
                if position.over:
                    return await self._ending(position)
                # A refusal means that the match has moved on since it was read, so it is read again.
                with suppress(Refusal):
                    await self._attend(position, live.runner)
                await wait_for(news, POLL_SECONDS)
                if position.status is Status.JOINING:
                    # Only time in which this server was up, and not stalled, counts against an entrant.
                    self._waited_ms += 1000 * min(time.monotonic() - looked, 2 * POLL_SECONDS)

    async def _create(self) -> None:
        plan, terms, seats = self._plan, self._terms, len(self._entrants)
        new = NewMatch(
            game=find_game(plan.game, plan.rules),
            seats=seats,
            options=plan.options(seats),
            bots=tuple(each.bot for each in self._entrants),
            clock=plan.clock,
            seed=terms.seed,
            seed_source=terms.seed_source,
            bot_names=tuple(each.name for each in self._entrants),
            meta=terms.meta,
            runners=tuple(
                self._tournament.id if each.kind is Kind.PROGRAM else "" for each in self._entrants
            ),
        )
        key = bytes.fromhex(self._id)
        await self._host.create(Request(key, key), new)

    async def _attend(self, position: Position, runner: Runner) -> None:
        withdrawn = self._tournament.state.withdrawn
        gone = [seat for seat, entrant in enumerate(self._fixture.entrants) if entrant in withdrawn]
        if position.status is Status.JOINING:
            await self._fill_seats(position, gone)
            return
        due = await self._due_forfeits(gone) if position.started else {}
        forfeits = [lifecycle.Forfeit(*each) for each in due.items() if each[0] not in position.conceded]
        if position.status is Status.PLAYING:
            for forfeit in forfeits:
                await self._rule(f"forfeit {forfeit.seat}", forfeit)
        if runner.is_awaited(position):
            await self._mind_runner(position, runner, forfeits)

    async def _fill_seats(self, position: Position, gone: list[Seat]) -> None:
        """Only a match that has started can be forfeited, so the host sits in for whoever will not come.

        A program is never late: starting it is the host's own job.
        """
        late = self._waited_ms >= self._plan.join_timeout_ms
        for seat, entrant in enumerate(self._entrants):
            if not position.joins[seat] and (seat in gone or (late and entrant.kind is Kind.REMOTE)):
                await self._host.join(
                    self._id, seat, self._once(f"join {seat}"), lifecycle.Join(entrant.name, "")
                )

    async def _due_forfeits(self, gone: list[Seat]) -> dict[Seat, str]:
        """For a match that has started."""
        if self._absent is None:
            store, seats = self._host.store, [n for n, each in enumerate(self._entrants) if not each.bot]
            self._absent = [n for n in seats if await store.entry_for(self._id, self._once(f"join {n}").key)]
        return dict.fromkeys(self._absent, "it did not join in time") | dict.fromkeys(
            gone, "it left the event"
        )

    async def _mind_runner(
        self, position: Position, runner: Runner, forfeits: list[lifecycle.Forfeit]
    ) -> None:
        """The host pauses a match whose runner it finds away. This has it look, and ends the pause."""
        is_there = await runner.is_there(position)
        if position.status is Status.PLAYING and not is_there:
            self._host.matches.wake(self._id)
        elif position.status is Status.PAUSED and (is_there or forfeits):
            last, *_ = await self._host.entries(position, position.seq - 1)
            if last.command == RUNNER_AWAY:
                await self._resume(position.seq, forfeits[0] if forfeits else None)

    async def _resume(self, seq: int, forfeit: lifecycle.Forfeit | None) -> None:
        """A forfeit shares the commit, or the match would be paused again before it."""

        def decide(position: Position, at: int) -> list[Step]:
            resumed = advance(position, HOST, lifecycle.Resume("play can go on"), at)
            return [resumed, *(play(resumed.position, HOST, forfeit, at) if forfeit else ())]

        await self._host.matches.act(self._id, self._once(f"resume {seq}"), self._host.time.now(), decide)

    async def _ending(self, position: Position) -> events.MatchEnded:
        forfeits: list[events.Forfeit] = []
        if position.conceded:
            async for lines in lines_after(self._host.store, self._id, 0):
                forfeits += forfeits_in(map(position.terms.codec.entries.decode, lines))
            # In a game that ends at the first forfeit, a second absent seat has not won.
            due = await self._due_forfeits([])
            forfeits += [events.Forfeit(*each) for each in due.items() if each[0] not in position.conceded]
        return events.MatchEnded(self._fixture.number, position.hash.hex(), position.outcome, tuple(forfeits))

    async def _rule(self, purpose: str, command: Command) -> None:
        await self._host.rule(self._id, self._once(purpose), command)

    def _once(self, purpose: str) -> Request:
        key = sha256(f"steward/{self._id}/{purpose}".encode()).digest()[:16]
        return Request(key, key)
