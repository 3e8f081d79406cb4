"""A server's slow background work: it takes up rotated keys, and aborts abandoned matches."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import msgspec

from gnome_core.refusal import Refusal
from gnome_server.errors import log, log_fault
from gnome_server.hosting.matches import step_makers
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.store.interface import RequestKey, StoreUnavailable

_PAGE_SIZE = 200
_MAX_SWEEPS_BETWEEN_SEARCHES = 60
_ABANDONED = RequestKey(b"abandoned", b"")


class _Dated(msgspec.Struct):
    at: int = 0


@asynccontextmanager
async def housekeeping(host: MatchHost) -> AsyncIterator[None]:
    """Does the work until the block ends."""
    sweep_ms, abandon_ms = host.settings.sweep_ms, host.settings.abandon_ms
    tasks = [asyncio.create_task(_repeat(_KeyWatcher(host).check, sweep_ms))]
    if abandon_ms:
        every_ms = min(abandon_ms // 2, _MAX_SWEEPS_BETWEEN_SEARCHES * sweep_ms)
        tasks.append(asyncio.create_task(_repeat(partial(_abort_abandoned, host, abandon_ms), every_ms)))
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def _repeat(work: Callable[[], Awaitable[None]], every_ms: int) -> None:
    while True:
        await asyncio.sleep(every_ms / 1000)
        try:
            with suppress(StoreUnavailable):
                await work()
        except Exception as error:
            log_fault(error)


class _KeyWatcher:
    def __init__(self, host: MatchHost) -> None:
        self._host = host
        self._secrets = host.store.secrets

    async def check(self) -> None:
        await self._host.store.reload_secrets()
        if (secrets := self._host.store.secrets) is not self._secrets:
            self._secrets = secrets
            self._host.tokens.use(secrets)
            for match in self._host.cache:  # Streams then end, if their tokens may have been revoked.
                match.notify_watchers()
            log.info("keys rotated", host_key=self._host.signer.public_key)


async def _abort_abandoned(host: MatchHost, abandon_ms: int) -> None:
    """Loads only the matches whose last entry is old enough."""
    since, number = host.time.now() - abandon_ms, 0
    make_steps = partial(step_makers.abandonment, since)

    while page := await host.store.untimed(since, number, _PAGE_SIZE):
        number = page[-1][0]
        for _, match_id, last_line in page:
            with suppress(
                Refusal, msgspec.DecodeError, UnicodeError
            ):  # A damaged match is left to the operator.
                if msgspec.json.decode(last_line, type=_Dated).at < since:
                    await host.commands.execute(match_id, _ABANDONED, make_steps)
