"""A program bot's process: one line in, one line out, and every way in which that can go wrong."""

import asyncio
import errno
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from gnome_client.programs.reaper import Reaper

MAX_ANSWER_LENGTH = 65_536
STDERR_KEPT = 1024 * 1024

_WITHHELD = ("GNOMES_", "PG")
"""Our own variables and PostgreSQL's can hold a token, a key or a database's password."""
_STDERR_TAIL = 16 * 1024
_LAST_WORDS_SECONDS = 0.5
_OUR_SHORTAGES = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path | None = None
    """Where it runs."""
    stderr: Path | None = None
    """The file that its standard error is added to. It is made only if there is any."""


class BotFailed(Exception):
    """The bot must forfeit. The message is the reason, and quotes nothing that the bot was told in secret."""


class Bot(asyncio.SubprocessProtocol):
    """Reads both outputs all the time, so that a bot never blocks on them and a flood fills no memory."""

    def __init__(self, program: Program) -> None:
        self.stderr_tail = b""
        self.exited = asyncio.Event()
        self.silent = asyncio.Event()
        """Both of its outputs have closed."""
        self._program = program
        self._transport: asyncio.SubprocessTransport | None = None
        self._heard = bytearray()
        self._news = asyncio.Event()
        self._failure = ""
        self._open = {1, 2}
        self._stderr_size = 0

    async def ask(self, line: str) -> str:
        """Waits for as long as it takes: keeping time is the server's job. Raises BotFailed."""
        if self._heard.strip():
            self.fail("it wrote a line that was not asked for")
        if not self._failure and (stdin := self._stdin()):
            stdin.write(line.encode() + b"\n")
        while not self._failure:
            self._news.clear()
            answer, newline, rest = self._heard.lstrip().partition(b"\n")
            if newline or (answer and 1 not in self._open):
                self._heard = rest
                return answer.decode("utf-8-sig", "replace").strip()
            if 1 not in self._open or self.exited.is_set():
                await self._find_why_it_stopped()
            else:
                await self._news.wait()
        raise BotFailed(self._failure)

    def fail(self, reason: str) -> str:
        """It is asked nothing more. The first reason stands, and is returned."""
        self._failure = self._failure or reason
        self._news.set()
        return self._failure

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self._keep_stderr(data)
        elif len(self._heard) + len(data) > MAX_ANSWER_LENGTH:
            self.fail(f"it flooded its output with more than {MAX_ANSWER_LENGTH:,} bytes")
            self._close_pipe(1)
        else:
            self._heard += data
            self._news.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open.discard(fd)
        self._news.set()
        if not self._open:
            self.silent.set()

    def process_exited(self) -> None:
        self.exited.set()
        self._news.set()

    async def dismiss(self) -> None:
        """Closes its input, and gives it a moment to finish by itself."""
        self._close_pipe(0)
        await _briefly(self.exited)

    async def _find_why_it_stopped(self) -> None:
        """Its exit and its last line come by separate ways, in either order."""
        await _briefly(self.exited, 4 * _LAST_WORDS_SECONDS)
        await _briefly(self.silent)
        code = self._transport.get_returncode() if self._transport else None
        if b"\n" in self._heard.lstrip() or (self._heard.strip() and 1 not in self._open):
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

    def _keep_stderr(self, data: bytes) -> None:
        self.stderr_tail = (self.stderr_tail + data[-_STDERR_TAIL:])[-_STDERR_TAIL:]
        self._write_stderr(data[: max(0, STDERR_KEPT - self._stderr_size)])
        self._stderr_size += len(data)

    def end_stderr(self) -> None:
        """The last words of a talkative bot are those that say why it stopped."""
        if (unwritten := self._stderr_size - STDERR_KEPT) > 0:
            gap = b"\n[%d bytes left out]\n" % (unwritten - _STDERR_TAIL) if unwritten > _STDERR_TAIL else b""
            self._write_stderr(gap + self.stderr_tail[-unwritten:])

    def _write_stderr(self, data: bytes) -> None:
        if data and (path := self._program.stderr):
            with suppress(OSError):  # A full disk is no reason for a bot to lose.
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(data)


@asynccontextmanager
async def running(program: Program, reaper: Reaper) -> AsyncIterator[Bot]:
    """Afterwards neither the bot nor anything in its process group is left.

    A program that cannot be started fails at its first prompt, unless this machine is to blame: then OSError.
    """
    bot = Bot(program)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(_WITHHELD)}
    reaper.start()
    try:
        transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: bot, *program.command, cwd=program.folder, env=environment, start_new_session=True
        )
    except OSError as error:
        if error.errno in _OUR_SHORTAGES:
            raise
        bot.fail(f"it could not be started: {error.strerror}")
        transport = None
    if transport is None:
        yield bot
        return
    reaper.adopt(transport.get_pid())
    try:
        yield bot
        await bot.dismiss()
    finally:
        reaper.kill(transport.get_pid())
        try:
            await _briefly(bot.exited)
            await _briefly(bot.silent)
        finally:
            transport.close()
            bot.end_stderr()


async def _briefly(event: asyncio.Event, seconds: float = _LAST_WORDS_SECONDS) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
