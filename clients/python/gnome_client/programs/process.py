"""Runs a program bot's process, exchanges lines with it, and detects each way in which it can fail."""

import asyncio
import errno
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from gnome_client.programs.reaper import Reaper

MAX_ANSWER_BYTES = 65_536
_STDERR_HEAD_BYTES = 1024 * 1024

_SECRET_VARIABLE_PREFIXES = ("GNOMES_", "PG")
"""A bot does not inherit these variables, because they can hold a token, a key or a database password."""
_STDERR_TAIL_BYTES = 16 * 1024
_EXIT_GRACE_SECONDS = 0.5
_RESOURCE_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path | None = None
    """The program's working directory."""
    stderr: Path | None = None
    """The file that its standard error is appended to. The file is created only if there is some output."""


class BotFailed(Exception):
    """The bot must forfeit. The message is the public reason, so it never quotes the bot's output."""


class BotProcess(asyncio.SubprocessProtocol):
    """Drains stdout and stderr into bounded buffers, so that a bot can neither block nor fill our memory."""

    def __init__(self, program: Program) -> None:
        self.stderr_tail = b""
        self.exited = asyncio.Event()
        self.pipes_closed = asyncio.Event()
        """This is set when both stdout and stderr have closed."""
        self._program = program
        self._transport: asyncio.SubprocessTransport | None = None
        self._stdout = bytearray()
        self._changed = asyncio.Event()
        self._failure = ""
        self._open_fds = {1, 2}
        self._stderr_size = 0

    async def ask(self, line: str) -> str:
        """Sends a line and returns the bot's answer, or raises BotFailed.

        There is no time-out here, because the server enforces the clock.
        """
        if self._stdout.strip():
            self.fail("it wrote a line that was not asked for")
        if not self._failure and (stdin := self._stdin()):
            stdin.write(line.encode() + b"\n")
        while not self._failure:
            self._changed.clear()
            answer, newline, rest = self._stdout.lstrip().partition(b"\n")
            if newline or (answer and 1 not in self._open_fds):
                self._stdout = rest
                return answer.decode("utf-8-sig", "replace").strip()
            if 1 not in self._open_fds or self.exited.is_set():
                await self._diagnose_exit()
            else:
                await self._changed.wait()
        raise BotFailed(self._failure)

    def fail(self, reason: str) -> str:
        """Marks the bot as failed, so that it is asked nothing more. Returns the first reason given."""
        self._failure = self._failure or reason
        self._changed.set()
        return self._failure

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._record_stderr(data)
        elif len(self._stdout) + len(data) > MAX_ANSWER_BYTES:
            self.fail(f"it flooded its output with more than {MAX_ANSWER_BYTES:,} bytes")
            self._close_pipe(1)
        else:
            self._stdout += data
            self._changed.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_fds.discard(fd)
        self._changed.set()
        if not self._open_fds:
            self.pipes_closed.set()

    def process_exited(self) -> None:
        self.exited.set()
        self._changed.set()

    async def close_stdin(self) -> None:
        """Closes the bot's input, and gives it a moment to exit by itself."""
        self._close_pipe(0)
        await _wait_briefly(self.exited)

    async def _diagnose_exit(self) -> None:
        """Records why the bot stopped, unless its answer is still on the way.

        The exit status and the last output arrive separately and in either order, so this waits for both.
        """
        await _wait_briefly(self.exited, 4 * _EXIT_GRACE_SECONDS)
        await _wait_briefly(self.pipes_closed)
        code = self._transport.get_returncode() if self._transport else None
        if b"\n" in self._stdout.lstrip() or (self._stdout.strip() and 1 not in self._open_fds):
            return
        if code is None:
            self.fail("it closed its output")
        else:
            self.fail(f"it exited with status {code}" if code >= 0 else f"it was killed by signal {-code}")

    def _stdin(self) -> asyncio.WriteTransport | None:
        pipe = self._transport.get_pipe_transport(0) if self._transport else None
        return None if pipe is None or pipe.is_closing() else pipe  # type: ignore[return-value]

    def _close_pipe(self, fd: int) -> None:
        if self._transport and (pipe := self._transport.get_pipe_transport(fd)):
            pipe.close()

    def _record_stderr(self, data: bytes) -> None:
        self.stderr_tail = (self.stderr_tail + data[-_STDERR_TAIL_BYTES:])[-_STDERR_TAIL_BYTES:]
        self._write_stderr(data[: max(0, _STDERR_HEAD_BYTES - self._stderr_size)])
        self._stderr_size += len(data)

    def write_stderr_tail(self) -> None:
        """Appends the end of a standard error that was cut short, since it often says why the bot failed."""
        if (unwritten := self._stderr_size - _STDERR_HEAD_BYTES) > 0:
            gap = (
                b"\n[%d bytes left out]\n" % (unwritten - _STDERR_TAIL_BYTES)
                if unwritten > _STDERR_TAIL_BYTES
                else b""
            )
            self._write_stderr(gap + self.stderr_tail[-unwritten:])

    def _write_stderr(self, data: bytes) -> None:
        if data and (path := self._program.stderr):
            with suppress(OSError):  # A full disk must not make the bot lose.
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(data)


@asynccontextmanager
async def start_program(program: Program, reaper: Reaper) -> AsyncIterator[BotProcess]:
    """Runs the program for the length of the block, and then kills its whole process group.

    A program that cannot be started fails at its first prompt. If the cause is that this machine has run out
    of processes, files or memory, the bot is not to blame, and OSError is raised instead.
    """
    bot = BotProcess(program)
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(_SECRET_VARIABLE_PREFIXES)
    }
    reaper.start()
    try:
        transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: bot, *program.command, cwd=program.folder, env=environment, start_new_session=True
        )
    except OSError as error:
        if error.errno in _RESOURCE_ERRORS:
            raise
        bot.fail(f"it could not be started: {error.strerror}")
        transport = None
    if transport is None:
        yield bot
        return
    reaper.adopt(transport.get_pid())
    try:
        yield bot
        await bot.close_stdin()
    finally:
        reaper.kill(transport.get_pid())
        try:
            await _wait_briefly(bot.exited)
            await _wait_briefly(bot.pipes_closed)
        finally:
            transport.close()
            bot.write_stderr_tail()


async def _wait_briefly(event: asyncio.Event, seconds: float = _EXIT_GRACE_SECONDS) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
