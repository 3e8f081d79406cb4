"""Says what a sandboxed program may see, as a command line for bubblewrap."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

WRAPPERS = 2
"""Bubblewrap keeps this many processes of its own above the program: one outside, and the init inside."""

_SCRATCH = "/tmp"
_SYSTEM_FOLDERS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "mono", "perl", "php", "python3*", "R")
"""These are the parts of /etc that interpreters need. The rest of it can hold the host's secrets."""
_DEVICES = ("null", "zero", "random", "urandom")
_DEVICE_LINKS = {
    "shm": _SCRATCH,
    "fd": "/proc/self/fd",
    "stdin": "fd/0",
    "stdout": "fd/1",
    "stderr": "fd/2",
}
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--cap-drop", "ALL", "--hostname", "sandbox"),
    "--disable-userns",  # In a namespace of its own, a program could mount more scratch space.
)
_INHERITED_VARIABLES = ("PATH", "LANG", "LC_ALL", "TZ")


class SandboxUnavailable(Exception):
    """No program may be run, because the sandbox does not work on this machine."""


@dataclass(frozen=True)
class Sandbox:
    paths: tuple[Path, ...] = ()
    """Every program may read these absolute paths, as well as the system's programs."""
    scratch: int = 64 * 2**20
    """This is the size in bytes of the program's /tmp, which is the only place where it can write."""

    def visible(self, folder: Path | None) -> list[Path]:
        """Returns all the host's paths that a program with this folder can read."""
        settings = (path for pattern in _SYSTEM_SETTINGS for path in Path("/etc").glob(pattern))
        system = filter(Path.exists, (*map(Path, _SYSTEM_FOLDERS), *settings))
        return [*system, *self.paths, *([folder] if folder else [])]

    def wrap(self, command: tuple[str, ...], folder: Path | None, processes: int) -> tuple[str, ...]:
        """Returns a command that runs `command` in the sandbox. Start it in a session of its own.

        The kernel refuses a fork well above `processes`. That holds a fork bomb back until it is noticed.
        """
        rlimits = ("prlimit", f"--nproc={2 * processes + WRAPPERS}", "--core=0")
        start = ("--chdir", str(folder or _SCRATCH))
        return ("bwrap", *_ISOLATION, *self._mounts(folder), *start, "--", *rlimits, "--", *command)

    def environment(self) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
        return inherited | {"HOME": _SCRATCH, "TMPDIR": _SCRATCH}

    def check(self) -> None:
        """Raises SandboxUnavailable unless a sandbox can be made here."""
        if not shutil.which("bwrap"):
            raise SandboxUnavailable("bubblewrap is not installed. Try `apt install bubblewrap`.")
        if (trial := self._run(("true",), None)).returncode:
            raise SandboxUnavailable(
                f"this machine refused to make one ({trial.stderr.strip()}). "
                "It needs bubblewrap 0.8 or later, and permission to create user namespaces."
            )

    def has_path(self, path: str, folder: Path | None) -> bool:
        return self._run(("test", "-e", path), folder).returncode == 0

    def has_program(self, program: str, folder: Path | None) -> bool:
        script = 'test -x "$(command -v -- "$0")"'
        return self._run(("sh", "-c", script, program), folder).returncode == 0

    def _run(self, command: tuple[str, ...], folder: Path | None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.wrap(command, folder, processes=8),
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )

    def _mounts(self, folder: Path | None) -> Iterator[str]:
        """Bubblewrap's own /dev is not used, because a program could fill the memory by writing there."""
        yield from ("--proc", "/proc", "--size", str(self.scratch), "--tmpfs", _SCRATCH)
        for name in _DEVICES:
            yield from ("--dev-bind", f"/dev/{name}", f"/dev/{name}")
        for name, target in _DEVICE_LINKS.items():
            yield from ("--symlink", target, f"/dev/{name}")
        for path in map(str, self.visible(folder)):
            yield from ("--ro-bind", path, path)
        yield from ("--remount-ro", "/")
