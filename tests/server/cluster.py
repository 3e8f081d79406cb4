"""A PostgreSQL cluster for tests. It lives in a temporary folder, and listens only on a socket there."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

from tests.servers import eventually

NEEDED = "PostgreSQL's server programs (on Debian: apt install postgresql)"


def programs():
    """Returns the folder with `initdb`, which Debian keeps off the PATH, or None if there is none."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(each).resolve().parent for each in found if each), None)


class Cluster:
    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="gnomes-pg-"))
        self._numbers = count()
        self._run_as = []
        if os.geteuid() == 0:
            # PostgreSQL will not run as root, and Popen's `user` forks, which gRPC's threads can crash.
            nobody = pwd.getpwnam("nobody")
            shutil.chown(self.folder, nobody.pw_uid)
            self._run_as = [
                "setpriv",
                f"--reuid={nobody.pw_uid}",
                f"--regid={nobody.pw_gid}",
                "--clear-groups",
            ]
        initdb = [programs() / "initdb", "data", "-U", "gnomes", "-A", "trust", "-E", "UTF8", "--no-locale"]
        subprocess.run([*self._run_as, *initdb, "-N"], check=True, stdout=subprocess.DEVNULL, cwd=self.folder)
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def start(self):
        command = [programs() / "postgres", "-D", "data", "-k", self.folder, "-c", "listen_addresses="]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*self._run_as, *command], stdout=log, stderr=log, cwd=self.folder
            )
        eventually(self._accepts_connections, 120)

    def stop(self, how=signal.SIGINT):
        """SIGINT is an orderly stop. After SIGQUIT, as after a crash, the cluster recovers from its WAL."""
        self.process.send_signal(how)
        self.process.wait(60)

    def url(self, name):
        return f"postgresql://gnomes@/{name}?host={self.folder}"

    def new_database(self, options=""):
        name = f"test{next(self._numbers)}"
        ask(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _accepts_connections(self):
        assert self.process.poll() is None, (
            self.process.returncode,
            (self.folder / "log").read_text()[-2000:],
        )
        try:
            return ask(self.url("postgres"), "SELECT 1")
        except psycopg.OperationalError:
            return False


def ask(url, statement):
    with psycopg.connect(url, autocommit=True) as db:
        found = db.execute(statement)
        return found.fetchall() if found.description else []


def cut_connections(url):
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    ask(url, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {others}")
