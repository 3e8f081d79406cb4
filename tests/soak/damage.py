"""The faults that damage what is stored. Each is mended as an operator would, while the others play on."""

import shutil
import tempfile
from pathlib import Path

from gnome_api.v1 import match_service_pb2 as pb
from gnome_client import CallFailed
from tests.server.damage import MATCH_DAMAGE, cut_listing, lose_last_entry
from tests.servers import Table, gnomes_command


class Damage:
    def __init__(self, rng, servers):
        self.rng, self.servers, self.db = rng, servers, servers[0].db

    def rows_damaged(self):
        """Damages a match that is over and one in play, which the restarted server must read from disk."""
        server = self.rng.choice(self.servers)
        with server.client(patience=60) as client, tempfile.TemporaryDirectory() as folder:
            ended, live = Table(client), Table(client, clock={"bank_ms": 3_600_000})
            (file := Path(folder) / "log.jsonl").write_bytes(log := ended.finish())
            server.kill()
            self.rng.choice([*MATCH_DAMAGE.values(), lose_last_entry])(self.db, ended.id)
            self.rng.choice([*MATCH_DAMAGE.values()])(self.db, live.id)
            cut_listing(self.db, live.id)
            server.start()

            assert client.call(pb.ListMatchesRequest()).matches
            for id in (ended.id, live.id):
                assert _code_of(client.export_log, id) == "BAD_LOG", "a damaged log was not refused"
            self._operate("match", "abort", live.id, "--server", server.address)
            self._operate("db", "import", file)
            assert client.export_log(ended.id) == log

    def file_emptied(self):
        """Cuts a SQLite file to 0 bytes. Its write-ahead log must outlive the refusal to serve it."""
        (server := self.servers[0]).kill()
        shutil.copy(self.db, whole := f"{self.db}.whole")
        self.db.write_bytes(b"")
        refused = gnomes_command("serve", "--db", self.db, "--port", 0)
        assert (refused.returncode, "is empty" in refused.stderr) == (2, True), refused.stderr
        Path(whole).replace(self.db)
        server.start()

    def _operate(self, *arguments):
        ran = gnomes_command(*arguments, "--db", self.db)
        assert ran.returncode == 0, ran.stderr


def _code_of(call, *arguments):
    try:
        call(*arguments)
    except CallFailed as failure:
        return failure.code
    return None
