"""Real servers on loopback, either in a process of their own or on a thread with a manual clock."""

import asyncio
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

from gnome_client import Client
from gnome_server import event_loop, server
from gnome_server.settings import Settings

GNOMES = (sys.executable, "-m", "gnome_cli")


def gnomes_command(*arguments, **options):
    """Runs the command line as a user would."""
    return subprocess.run(
        [*GNOMES, *map(str, arguments)], capture_output=True, text=True, timeout=120, **options
    )


def eventually(condition, seconds=30):
    """Polls `condition` until it returns something true, and returns that."""
    stop = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < stop, "it never happened"
        time.sleep(0.01)
    return found


class ServerProcess:
    """Runs `gnomes serve`. After `kill` or `stop`, `start` brings it back on the same ports."""

    def __init__(self, folder, *flags, db=None, web=False, metrics=False, env=None):
        self.db = db or Path(folder) / "gnomes.db"
        self.stderr = Path(folder) / f"server-{id(self)}.log"
        self.address, self.web_url = "127.0.0.1:0", "http://127.0.0.1:0" if web else None
        self.metrics_url = "http://127.0.0.1:0/metrics" if metrics else None
        self._flags, self.env = flags, os.environ | (env or {})

    def start(self):
        ports = ["--port", self.address.rpartition(":")[2]]
        ports += ["--web-port", self.web_url.rpartition(":")[2]] if self.web_url else []
        ports += ["--metrics-port", str(urlsplit(self.metrics_url).port)] if self.metrics_url else []
        with self.stderr.open("a") as stderr:
            command = [*GNOMES, "serve", "--db", str(self.db), *ports, *map(str, self._flags)]
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=self.env
            )
        with self.process.stdout as stdout:
            line = stdout.readline()
            assert line.startswith("listening on "), self.stderr.read_text()
            self.address = line.split()[-1]
            self.web_url = self.web_url and stdout.readline().split()[-1]
            self.metrics_url = self.metrics_url and stdout.readline().split()[-1]
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def workers(self):
        """Returns the ids of the server's worker processes. It needs Linux."""
        pid = self.process.pid
        return [int(each) for each in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]

    def client(self, **options):
        return Client(self.address, **{"receipts": False} | options)

    __enter__ = start

    def __exit__(self, *exception):
        self.kill()


class ManualTime:
    """A clock that stands still until it is set."""

    def __init__(self, now=1_800_000_000_000):
        self._now = now
        self._alarms = {}

    def now(self):
        return self._now

    def advance_to(self, at):
        self._now = max(self._now, at)

    def call_at(self, at, callback):
        loop, alarms = asyncio.get_running_loop(), self._alarms
        if at <= self._now:
            return loop.call_soon(callback)

        class Alarm:
            def cancel(self):
                alarms.pop(self, None)

        alarms[alarm := Alarm()] = (at, loop, callback)
        return alarm

    def set(self, now, ring=True):
        """With `ring=False`, the alarms that are due do not fire yet, as happens on a busy server."""
        self._now = now
        for alarm, (at, loop, callback) in list(self._alarms.items()):
            if ring and at <= now and self._alarms.pop(alarm, None) and not loop.is_closed():
                loop.call_soon_threadsafe(callback)


class ServerThread:
    """Runs the server in this process, where a test can reach `host` and give it a `ManualTime`."""

    def __init__(self, db, time=None, serving=None, **settings):
        """`serving` has further arguments for `server.serving`."""
        self.db, self.time, self._serving = db, time, serving or {}
        # By default, a jump of the manual clock counts as time passing and not as an outage.
        # Nor is it a stall when the test's own thread holds the GIL.
        self._settings = Settings(**({"outage_ms": 2**50} if time else {}) | {"stall_ms": 2**50} | settings)

    def __enter__(self):
        started = Future()

        async def serve():
            self.loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            try:
                store = await server.open_store(str(self.db))
                async with server.serving(
                    store, settings=self._settings, time=self.time, **self._serving
                ) as running:
                    started.set_result(running)
                    await self._stop.wait()
            except Exception as error:
                started.set_exception(error)

        self._thread = threading.Thread(target=event_loop.run, args=(serve(),), daemon=True)
        self._thread.start()
        self.running = running = started.result(30)
        self.address, self.host = running.address, running.host
        self.client = Client(self.address, receipts=False, patience=0)
        return self

    def __exit__(self, *exception):
        self.client.close()
        self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(30)
        assert not self._thread.is_alive(), "the server did not stop"

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(30)


class Table:
    """A match with every seat joined through one client."""

    def __init__(self, client, game="sweet", sign=False, **fields):
        self.client = client
        self.created = client.create_match(game, **fields)
        self.id = self.created.match_id
        self.seats = [
            client.join(self.id, invite, f"Player {seat}", sign=sign) if invite else None
            for seat, invite in enumerate(self.created.invites)
        ]

    def snapshot(self):
        return self.client.get_match(self.id, self.created.spectator_token).snapshot

    def prompted(self):
        """Returns the prompted seat, and the prompt as that seat sees it."""
        seat = self.seats[self.snapshot().prompt.seat]
        return seat, seat.snapshot().prompt

    def move(self, pick=lambda prompt: prompt.default):
        seat, prompt = self.prompted()
        return seat.submit(prompt, pick(prompt))

    def finish(self):
        """Resigns seats until the match is over, and returns the log."""
        for seat, player in zip(self.seats, self.snapshot().players, strict=True):
            if seat and not player.conceded and self.snapshot().HasField("prompt"):
                seat.resign()
        eventually(lambda: not self.snapshot().HasField("prompt"))
        return self.client.export_log(self.id, self.created.spectator_token)
