"""Starts the parts of a server in order, and stops them in reverse."""

import asyncio
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from gnome_server.hosting.errors import log
from gnome_server.hosting.host import Host
from gnome_server.hosting.settings import Settings
from gnome_server.hosting.timekeeping import SystemTime, Time
from gnome_server.rpc.grpc_endpoint import GrpcEndpoint
from gnome_server.store import CannotOpen, Store
from gnome_server.store.sqlite import SqliteStore

T = TypeVar("T")

_GRACE_SECONDS = 3


class Running(NamedTuple):
    address: str
    host: Host


async def open_store(db: str) -> Store:
    if "://" in db or db in ("", ":memory:"):
        raise CannotOpen("The database must be the path of a SQLite file.")
    return SqliteStore(Path(db))


@asynccontextmanager
async def serving(
    store: Store,
    host: str = "127.0.0.1",
    port: int = 0,
    settings: Settings | None = None,
    time: Time | None = None,
) -> AsyncIterator[Running]:
    """Serves until the block ends, and then closes the store. Raises CannotListen."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        hosting = Host(store, time or SystemTime(), settings or Settings())
        await hosting.matches.start()
        stack.push_async_callback(hosting.matches.stop)
        endpoint = GrpcEndpoint(hosting)
        address = await endpoint.start(host, port)
        stack.push_async_callback(endpoint.stop, _GRACE_SECONDS)
        stack.callback(hosting.matches.drain)
        stack.callback(log.info, "stopping")
        log.info("serving", address=address, host_key=hosting.signer.public_key)
        yield Running(address, hosting)


def run(main: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, on the faster loop where there is one."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)
