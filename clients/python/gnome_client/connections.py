"""A client's connections to its server.

A TCP balancer ties each connection to one server. If that server has lost its database or has frozen, only a
new connection can reach another, so a connection is replaced whenever a call on it finds no working server.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import grpc

from gnome_client.errors import CallFailed, from_rpc
from gnome_client.shared_stream import SharedStream
from gnome_client.transport import Routes

_NO_WORKING_SERVER = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)


class Connection(Routes):
    def __init__(self, channel: Any, api_key: str) -> None:
        super().__init__(channel, api_key)
        self.users = 0
        self.has_failed = False
        self.shared_stream = SharedStream(self, self.note)
        """Only the asyncio client uses this."""

    def note(self, failure: CallFailed) -> None:
        self.has_failed |= failure.status in _NO_WORKING_SERVER


class Connections:
    """Holds the current connection, and a replaced one until its last call has ended. It is thread-safe."""

    def __init__(
        self, server: Any, api_key: str, connect: Callable[[str], Any], close: Callable[[Any], object]
    ) -> None:
        """`server` is an address for `connect`, or the caller's own channel, which is never replaced."""
        self._address = server if isinstance(server, str) else None
        self._api_key = api_key
        self._connect = connect
        self._close = close
        self._lock = threading.RLock()  # The garbage collector may end an abandoned stream at any point.
        self.current = Connection(server if self._address is None else connect(server), api_key)
        self._open = {self.current}

    @contextmanager
    def use(self) -> Iterator[Connection]:
        """Lends the current connection. A gRPC error in the block is raised as CallFailed."""
        with self._lock:
            if self.current.has_failed and self._address is not None:
                failed, self.current = self.current, Connection(self._connect(self._address), self._api_key)
                self._open.add(self.current)
                self._discard_if_unused(failed)
            connection = self.current
            connection.users += 1
        try:
            yield connection
        except (grpc.RpcError, CallFailed) as error:
            failure = error if isinstance(error, CallFailed) else from_rpc(error)
            connection.note(failure)
            raise failure from None
        finally:
            with self._lock:
                connection.users -= 1
                self._discard_if_unused(connection)

    def close(self) -> None:
        with self._lock:
            self._address = None
            for connection in list(self._open):
                self._discard(connection)

    def _discard_if_unused(self, connection: Connection) -> None:
        if not connection.users and connection is not self.current:
            self._discard(connection)

    def _discard(self, connection: Connection) -> None:
        if connection in self._open:
            self._open.remove(connection)
            self._close(connection.channel)
