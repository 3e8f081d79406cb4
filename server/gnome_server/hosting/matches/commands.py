"""The one write path of a match. Every entry after the match's creation is logged here.

A caller's command goes through these stages, under the match's lock:

1. The cached log catches up with the store if it is stale.
2. Whatever fell due before the command arrived is logged: refunds, expiry and time-outs (`timeouts.py`).
3. The command is decided by the rules and committed.
4. If it was refused or lost a race, `CachedLog.write` checks whether it is a retry (`../retries.py`).
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NoReturn

from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.log.records import AnyEntry
from gnome_core.refusal import Refusal
from gnome_server.errors import HostCode, internal_error, log_fault
from gnome_server.hosting.background_tasks import BackgroundTasks
from gnome_server.hosting.matches import bot_moves, timeouts
from gnome_server.hosting.matches.cache import MatchCache
from gnome_server.hosting.matches.cached_match import CachedMatch, bot_to_move
from gnome_server.hosting.matches.outages import OutageMonitor
from gnome_server.hosting.matches.work import StepMaker
from gnome_server.store.interface import Conflict, Outage, RequestKey, StoreUnavailable


class Commands:
    def __init__(
        self,
        cache: MatchCache,
        outages: OutageMonitor,
        tasks: BackgroundTasks,
        reschedule: Callable[[CachedMatch], None],
    ) -> None:
        """`reschedule` is called whenever the time at which a match is next due may have changed."""
        self._cache = cache
        self._outages = outages
        self._stalls = outages.stalls
        self._reschedule = reschedule
        self._tasks = tasks

    async def read(self, match_id: str) -> Position:
        """Returns the match as the store has it now."""
        with self._cache.pinned(match_id) as match:
            match.invalidate_if_shared()
            if match.stale:
                await self._tasks.shielded(self._refresh(match_id))
            return match.position

    async def execute(
        self, match_id: str, request: RequestKey | None, make_steps: StepMaker, request_bytes: int = 0
    ) -> AnyEntry:
        """Returns the entry that the request logged, either now or when it was first sent.

        The work is shielded, so that a caller who disconnects cannot stop a commit before its watchers are
        notified. `request_bytes` is the size of the caller's move, which tells whether it can be cheap.
        """
        work = self._execute(match_id, request, self._stalls.now(), make_steps, request_bytes)
        return await self._tasks.shielded(work)

    def refresh_soon(self, match_id: str) -> None:
        """Catches up with the store in the background, if the match is stale."""
        self._tasks.spawn(self._refresh(match_id))

    def run_due_soon(self, match_id: str, reload: bool) -> None:
        """Logs whatever is due in the match, and plays its bots, in the background."""
        self._tasks.spawn(self._run_due(match_id, reload))

    async def _execute(
        self,
        match_id: str,
        request: RequestKey | None,
        arrived: int,
        make_steps: StepMaker,
        request_bytes: int,
    ) -> AnyEntry:
        async def attempt() -> AnyEntry:
            if match.position.timers or not match.position.started:  # Otherwise nothing can fall due.
                await self._log_due(match, arrived)
                if refund := timeouts.refund_late_bot(match.position, match.bots, arrived):
                    await match.commit(refund)
            steps = await self._run_rules(match, make_steps, arrived, request_bytes, for_caller=True)
            await self._commit_play(match, steps, request)
            return steps[0].entry

        with self._cache.pinned(match_id) as match:
            async with match.lock:
                try:
                    return await match.write(attempt, request)
                finally:
                    self._reschedule(match)

    async def _refresh(self, match_id: str) -> None:
        with self._cache.pinned(match_id) as match:
            async with match.lock:
                try:
                    await self._log_due(match, None)
                finally:
                    self._reschedule(match)

    async def _run_due(self, match_id: str, reload: bool) -> None:
        """A failure sets no alarm, which would ring again at once. The next sweep retries instead."""
        now = self._stalls.now()
        with suppress(Refusal, StoreUnavailable), self._cache.pinned(match_id) as match:
            async with match.lock:
                if reload:
                    match.invalidate_if_shared()
                await self._log_due(match, now)
                if bot_moves.can_play_on_loop(match):
                    await self._play_bots(match)
            if match.bot_is_thinking:  # The task that is thinking sets the next alarm.
                return
            if bot_to_move(match.position, match.bots) and not bot_moves.can_play_on_loop(match):
                await self._think_and_play(match)
            self._reschedule(match)

    async def _log_due(self, match: CachedMatch, now: int | None) -> None:
        """Catches up with the store, and logs what is due by `now`. With None, it only refunds outages."""
        while True:
            await match.sync()
            if now is None:
                steps = self._refund_outages(match, self._stalls_in(match, self._stalls.now()))
            else:
                steps = await self._next_due(match, now)
            if not steps:
                return
            with suppress(Conflict):
                await match.commit(steps)

    async def _next_due(self, match: CachedMatch, now: int) -> list[Step]:
        """Refunds come first, so that a seat is timed out only for time that it really had."""
        position = match.position
        # Before timing a player out, check whether the server was down. A heartbeat that began before the
        # gap cannot show that, so wait for a new one.
        while position.deadline is not None and self._outages.heartbeat_overdue:
            await self._outages.heartbeat()
        stalls = self._stalls_in(match, now)
        steps = (
            timeouts.pause_for_runner(position, await match.runner_lease.lapsed_since(position, now))
            or self._refund_outages(match, stalls)
            or timeouts.refund_startup(
                position, match.startup.unrefunded(position, match.runner_lease.lapsed_at, now)
            )
            or timeouts.refund_stalls(position, match.bots, stalls, now)
            or timeouts.expire(position, match.expire_time, now)
        )
        if not steps and timeouts.is_overdue(position, match.bots, now):
            return await self._run_rules(match, timeouts.time_out, now)
        return steps

    def _refund_outages(self, match: CachedMatch, stalls: list[Outage]) -> list[Step]:
        return timeouts.refund_outages(match.position, match.bots, self._outages.outages, stalls)

    def _stalls_in(self, match: CachedMatch, now: int) -> list[Outage]:
        """Returns the time since the last entry in which this server could not have taken a move."""
        if not match.position.timers:
            return []
        stalls, delay = self._stalls.between(match.position.at, now), match.delay
        return [*stalls, delay] if delay and delay.start <= now and match.position.at < delay.end else stalls

    def _delay_after(self, position: Position) -> Outage | None:
        """Returns the time since the position's entry, in a timed match, if it is long enough to refund."""
        if position.timers and (now := self._stalls.now()) - position.at > self._stalls.stall_ms:
            return Outage(position.at, now)
        return None

    async def _commit_play(
        self, match: CachedMatch, steps: list[Step], request: RequestKey | None = None
    ) -> None:
        """The next seat's clock starts with the last step, so it is owed a long wait to log that."""
        if delay := self._delay_after(position := steps[-1].position):
            steps = steps + timeouts.refund_stalls(position, match.bots, [delay], delay.end)
        await match.commit(steps, request)
        match.delay = self._delay_after(match.position) or match.delay

    async def _commit_bots(self, match: CachedMatch, steps: list[Step]) -> None:
        try:
            await self._commit_play(match, steps)
        except Conflict:
            await match.catch_up()

    async def _play_bots(self, match: CachedMatch) -> None:
        now = max(self._stalls.now(), match.position.at)
        play = partial(bot_moves.play_bots, match.bots, match.position, now)
        try:
            steps = await match.work.slices.run(partial(match.work.on_loop, bot_moves.BOTS, play))
        except Exception as error:
            await self._fail(match, error, now, pause=True)
        await self._commit_bots(match, steps)

    async def _think_and_play(self, match: CachedMatch) -> None:
        """The lock is free while the bot thinks, so a seat can resign and the operator can pause."""
        asked, match.bot_is_thinking = match.position, True
        try:
            move = await bot_moves.think(match)
        except Exception as error:
            async with match.lock:
                await self._fail(match, error, self._stalls.now(), pause=True)
        else:
            async with match.lock:
                if move is not None and bot_moves.is_still_asked(asked, match.position):
                    play = partial(bot_moves.play_move, match.bots, move)
                    await self._commit_bots(match, await self._run_rules(match, play, self._stalls.now()))
        finally:
            match.bot_is_thinking = False

    async def _run_rules(
        self,
        match: CachedMatch,
        make_steps: StepMaker,
        now: int,
        request_bytes: int = 0,
        for_caller: bool = False,
    ) -> list[Step]:
        """Runs a game's code so that a bug in it affects no other match, and costs nobody the game.

        The match is paused for the operator, unless it has no clock and the caller can try another move.
        """
        try:
            return await match.work.steps(
                make_steps, match.position, max(now, match.position.at), request_bytes
            )
        except Exception as error:
            if for_caller and isinstance(error, Refusal):
                raise
            await self._fail(match, error, now, pause=bool(match.position.timers) or not for_caller)

    async def _fail(self, match: CachedMatch, error: Exception, now: int, pause: bool) -> NoReturn:
        if isinstance(error, Refusal) and error.code == HostCode.UNAVAILABLE:
            raise error  # A worker has stopped, and the next sweep tries again.
        log_fault(error, match=match.id)
        if pause and (steps := timeouts.pause_for_fault(match.position, now)):
            with suppress(Conflict):
                await match.commit(steps)
        raise internal_error("Nothing was played.")
