"""A TCP balancer on loopback, which gives each new connection to the next server in turn."""

import asyncio
import threading
from contextlib import suppress
from itertools import cycle


class Balancer:
    def __init__(self, *addresses):
        self.connected = []
        """The server that each connection so far was given to."""
        self.frozen = set()
        """Nothing passes to or from these servers, and their connections stay open."""
        self.open_connections = 0
        self._addresses = cycle(addresses)
        self._started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True)

    def __enter__(self):
        self._thread.start()
        assert self._started.wait(30)
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(30)

    async def _serve(self):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        self._started.set()
        await self._stop.wait()
        listener.close()

    async def _connect(self, from_client, to_client):
        self.connected.append(address := next(self._addresses))
        self.open_connections += 1

        async def copy(reader, writer):
            try:
                while data := await reader.read(65_536):
                    if address not in self.frozen:
                        writer.write(data)
            finally:
                writer.close()

        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection(*address.split(":"))
            await asyncio.gather(copy(from_client, to_server), copy(from_server, to_client))
        to_client.close()
        self.open_connections -= 1
