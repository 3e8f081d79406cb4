"""Starts the parts of a server in order, and stops them in reverse."""

import warnings
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, NamedTuple

from gnome_core import GAME_IDS, game_ids, new_match
from gnome_core.games import PluginWarning
from gnome_server.errors import log
from gnome_server.hosting.housekeeping import housekeeping
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.time import SystemTime, Time
from gnome_server.hosting.tournaments import TournamentHost
from gnome_server.rpc.addresses import CannotListen, is_loopback
from gnome_server.rpc.endpoints.grpc import GrpcEndpoint
from gnome_server.rpc.endpoints.metrics import MetricsEndpoint
from gnome_server.rpc.guards.access import Access
from gnome_server.rpc.guards.middleware import CallGuard
from gnome_server.rpc.methods import Method, methods
from gnome_server.settings import Settings
from gnome_server.store.admin import open_store as open_store
from gnome_server.store.interface import Store
from gnome_server.wire.games import wire_for

if TYPE_CHECKING:
    from gnome_server.rpc.endpoints.web import WebEndpoint


_GRACE_SECONDS = 3


class RunningServer(NamedTuple):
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
) -> AsyncIterator[RunningServer]:
    """Serves until the block ends, and then closes the store. Port 0 means any. Raises CannotListen."""
    async with AsyncExitStack() as stack:
        stack.push_async_callback(store.close)
        access = access or Access()
        access.check_safe_on(host)
        _load_plugins()
        match_host = MatchHost(store, time or SystemTime(), settings or Settings())
        await match_host.start()
        stack.push_async_callback(match_host.stop)
        await stack.enter_async_context(housekeeping(match_host))
        tournaments = TournamentHost(match_host)
        await tournaments.start()
        stack.push_async_callback(tournaments.stop)
        served = list(methods(match_host, tournaments))
        guard = CallGuard(match_host, access, is_loopback(host))
        endpoint = GrpcEndpoint(served, guard)
        address = await endpoint.start(host, port)
        stack.push_async_callback(endpoint.stop, _GRACE_SECONDS)
        web_url = metrics_url = None
        if metrics_port is not None:
            metrics = stack.enter_context(MetricsEndpoint(guard, host, metrics_port))
            metrics_url = metrics.url
        if web_port is not None:
            web = _web_endpoint(served, guard, cors_origins)
            web_url = tournaments.web_url = await web.start(host, web_port)
            stack.push_async_callback(web.stop, _GRACE_SECONDS)
        stack.callback(match_host.drain)
        stack.callback(tournaments.drain)
        stack.callback(log.info, "stopping")
        log.info("serving", address=address, web=web_url, host_key=match_host.signer.public_key)
        yield RunningServer(address, web_url, match_host, tournaments, metrics_url)


def preload_games() -> None:
    """Imports the built-in games and builds their converters, which would stall the loop on first use."""
    for game_id in GAME_IDS:
        wire_for(new_match(game_id).game)


def _load_plugins() -> None:
    """Imports the installed games before the first call, and logs one line for each that fails."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", PluginWarning)
        game_ids()
    for warning in caught:
        log.warning("plug-in warning", reason=str(warning.message))


def _web_endpoint(served: Sequence[Method], guard: CallGuard, cors_origins: Sequence[str]) -> "WebEndpoint":
    try:
        from gnome_server.rpc.endpoints.web import WebEndpoint
    except ModuleNotFoundError:
        raise CannotListen("The web page needs the `web` extra. In a clone: pip install '.[web]'") from None
    return WebEndpoint(served, guard, cors_origins)
