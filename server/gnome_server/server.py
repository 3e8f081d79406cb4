"""Starts the parts of a server in order, and stops them in reverse."""

import asyncio
import sys
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from gnome_server.errors import log
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.time import SystemTime, Time
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.addresses import CannotListen, is_loopback
from gnome_server.rpc.endpoints.grpc import GrpcEndpoint
from gnome_server.rpc.endpoints.metrics import MetricsEndpoint
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.middleware import Gate
from gnome_server.rpc.methods import Call, calls
from gnome_server.settings import Settings
from gnome_server.store.admin import open_store as open_store
from gnome_server.store.interface import Store

if TYPE_CHECKING:
    from gnome_server.rpc.endpoints.web import WebEndpoint

T = TypeVar("T")

_GRACE_SECONDS = 3


class Running(NamedTuple):
    address: str
    web_url: str | None
    host: MatchHost
    tournaments: TournamentHost
    metrics_url: str | None = None


@asynccontextmanager
async def serving(
    store: Store,
    host: str = "127.0.0.1",
    port: int = 0,
    *,
    web_port: int | None = None,
    metrics_port: int | None = None,
    cors_origins: Sequence[str] = (),
    access: Access | None = None,
    settings: Settings | None = None,
    time: Time | None = None,
) -> AsyncIterator[Running]:
    """Serves until the block ends, and then closes the store. Port 0 is a free one. Raises CannotListen."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        access = access or Access()
        access.check_fit_for(host)
        hosting = MatchHost(store, time or SystemTime(), settings or Settings())
        await hosting.matches.start()
        stack.push_async_callback(hosting.matches.stop)
        tournaments = TournamentHost(hosting)
        await tournaments.start()
        stack.push_async_callback(tournaments.stop)
        served = list(calls(hosting, tournaments))
        gate = Gate(tournaments, access, is_loopback(host))
        endpoint = GrpcEndpoint(served, gate)
        address = await endpoint.start(host, port)
        stack.push_async_callback(endpoint.stop, _GRACE_SECONDS)
        web_url = metrics_url = None
        if metrics_port is not None:
            metrics = stack.enter_context(MetricsEndpoint(gate, host, metrics_port))
            metrics_url = metrics.url
        if web_port is not None:
            web = _web_endpoint(served, gate, cors_origins)
            web_url = await web.start(host, web_port)
            stack.push_async_callback(web.stop, _GRACE_SECONDS)
        stack.callback(hosting.matches.drain)
        stack.callback(tournaments.drain)
        stack.callback(log.info, "stopping")
        log.info("serving", address=address, web=web_url, host_key=hosting.signer.public_key)
        yield Running(address, web_url, hosting, tournaments, metrics_url)


def run(main: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, on the faster loop where there is one."""
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


def _web_endpoint(served: Sequence[Call], gate: Gate, cors_origins: Sequence[str]) -> "WebEndpoint":
    try:
        from gnome_server.rpc.endpoints.web import WebEndpoint
    except ModuleNotFoundError:
        raise CannotListen("The web page needs the `web` extra. In a clone: pip install '.[web]'") from None
    return WebEndpoint(served, gate, cors_origins)
