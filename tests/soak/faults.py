"""The faults to inject. Each is undone before it returns, and touches only processes started here."""

import resource
import signal
import time

from tests.server.cluster import cut_connections
from tests.soak.damage import Damage


class Faults:
    def __init__(self, rng, servers, cluster):
        self.rng, self.servers, self.cluster = rng, servers, cluster
        self.kinds = [self.server_killed, self.disk_full, self.server_killed, self.server_drained]
        if cluster:
            self.kinds[1:2] = [
                self.database_crashed,
                self.database_restarted,
                self.connections_cut,
                self.server_frozen,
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
