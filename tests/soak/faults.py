"""The faults to inject. Each is undone before it returns, and touches only processes started here."""

import os
import resource
import signal
import time
from contextlib import suppress
from pathlib import Path

from tests.heavy_inputs import large_battle
from tests.server.cluster import cut_connections
from tests.soak.damage import Damage
from tests.soak.players import PATIENCE_SECONDS

# Python imports `sitecustomize` as it starts.
WALL_CLOCK = """
import os, time

real_time_ns = time.time_ns

def time_ns():
    with open(os.path.join(os.path.dirname(__file__), "wall-clock-error")) as file:
        return real_time_ns() + int(file.read()) * 10**9

time.time_ns = time_ns
"""


def adjustable_wall_clock(folder):
    """Returns the environment for a server whose wall clock `set_wall_clock_error` can step."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(WALL_CLOCK)
    (folder / "wall-clock-error").write_text("0")
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def set_wall_clock_error(server, seconds):
    folder = Path(server.env["PYTHONPATH"].split(os.pathsep)[0])
    (draft := folder / "draft").write_text(str(seconds))
    draft.replace(folder / "wall-clock-error")


class Faults:
    def __init__(self, rng, servers, cluster):
        """The servers must have been started with `adjustable_wall_clock`."""
        self.rng, self.servers, self.cluster = rng, servers, cluster
        self.kinds = [self.server_killed, self.disk_full, self.server_frozen, self.server_drained]
        self.kinds += [self.wall_clock_stepped, self.costly_calls]
        if cluster:
            self.kinds[1:2] = [
                self.database_crashed,
                self.database_restarted,
                self.connections_cut,
            ]
        damage = Damage(rng, servers)
        self.kinds += [damage.rows_damaged] if cluster else [damage.rows_damaged, damage.file_emptied]

    def __iter__(self):
        """Yields every kind of fault once, in a random order, before any is repeated."""
        while True:
            yield from self.rng.sample(self.kinds, len(self.kinds))

    def server_killed(self):
        (server := self.rng.choice(self.servers)).kill()
        server.start()

    def server_drained(self):
        server = self.rng.choice(self.servers)
        assert server.stop() == 0
        server.start()

    def server_frozen(self):
        (process := self.rng.choice(self.servers).process).send_signal(signal.SIGSTOP)
        time.sleep(self.rng.uniform(0.2, 1.5))
        process.send_signal(signal.SIGCONT)

    def wall_clock_stepped(self):
        """One server's wall clock is an hour wrong for a while, and the server may restart meanwhile."""
        server = self.rng.choice(self.servers)
        set_wall_clock_error(server, self.rng.choice([-3600, 3600]))
        time.sleep(self.rng.uniform(0.2, 1.5))
        if self.rng.random() < 0.5:
            server.kill()
            server.start()
        set_wall_clock_error(server, 0)

    def costly_calls(self):
        """Two bots fight a large battle, and their workers are killed under them."""
        server = self.rng.choice(self.servers)
        with server.client(patience=PATIENCE_SECONDS) as client:
            scenario = large_battle(in_a_unit=2, walls=300).replace("turns = 100", "turns = 1")
            battle = client.create_match("wars", scenario_text=scenario, bots=["greedy"] * 2)
            for pid in server.workers():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            assert list(client.watch(battle.match_id))[-1].snapshot.HasField("outcome")
            assert client.verify_log(client.export_log(battle.match_id)).valid

    def database_crashed(self):
        self.cluster.stop(signal.SIGQUIT)
        self.cluster.start()

    def database_restarted(self):
        self.cluster.stop()
        time.sleep(self.rng.choice([0, 0, 0, 3.5]))  # The longest counts as an outage.
        self.cluster.start()

    def connections_cut(self):
        cut_connections(self.servers[0].db)

    def disk_full(self):
        """Makes the kernel refuse the server's writes past some byte of any file, perhaps in mid-page."""
        pid = self.servers[0].process.pid
        before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (self.rng.randrange(100_000), before[1]))
        time.sleep(self.rng.uniform(0.3, 1.2))
        if self.rng.random() < 0.3:
            self.server_killed()
        else:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, before)
