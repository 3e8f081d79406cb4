"""Runs a program bot's process, exchanges lines with it, and detects each way in which it can fail."""

import asyncio
import errno
import os
import re
import signal
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from gnome_client.programs.input_pipe import InputPipe
from gnome_client.programs.reaper import Reaper
from gnome_client.programs.stderr_log import StderrLog
from gnome_client.programs.supervisor import SANDBOX_PROCESSES, Limits, Supervisor

MAX_ANSWER_BYTES = 65_536

_SECRET_VARIABLE_PREFIXES = ("GNOMES_", "PG")
"""A bot does not inherit these variables, because they can hold a token, a key or a database password."""
_COMMENT = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*#.*(?:\n|\Z)", re.MULTILINE)
_EXIT_GRACE_SECONDS = 0.5
_RESOURCE_ERRORS = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)


@dataclass
class Usage:
    """What one process used. The times run from the sending of a line to its answer, or to the forfeit."""

    answers: int = 0
    thinking_seconds: float = 0.0
    slowest_seconds: float = 0.0
    peak_memory: int = 0
    """This is in bytes. It is 0 if it could not be measured."""


@dataclass(frozen=True)
class Program:
    command: tuple[str, ...]
    folder: Path | None = None
    """The program's working directory. In a sandbox it must be absolute, and None means the scratch space."""
    stderr: Path | None = None
    """The file that its standard error and its comments are appended to."""
    limits: Limits = field(default_factory=Limits)
    on_exit: Callable[[Usage], None] | None = None
    """This is called when the process has ended, even if its match has not."""


class BotFailed(Exception):
    """The bot must forfeit. The message is the public reason, so it never quotes the bot's output."""


class BotProcess(asyncio.SubprocessProtocol):
    """Drains stdout and stderr into bounded buffers, so that a bot can neither block nor fill our memory."""

    def __init__(self, program: Program) -> None:
        self.stderr = StderrLog(program.stderr)
        self.usage = Usage()
        self._program = program
        self._transport: asyncio.SubprocessTransport | None = None
        self._supervisor: Supervisor | None = None
        self._stdin: asyncio.WriteTransport | None = None
        self._free_seconds = program.limits.startup_seconds
        self._stdout = bytearray()
        self._changed = asyncio.Event()
        self._exited = asyncio.Event()
        self._pipes_closed = asyncio.Event()
        self._failure = ""
        self._open_fds = {1, 2}

    async def ask(self, line: str) -> str:
        """Sends a line and returns the bot's answer, or raises BotFailed.

        There is no time-out here, because the server enforces the clock.
        """
        if self.has_unasked_output():
            self.fail("it wrote a line that was not asked for")
        if self._failure or not (self._supervisor and self._stdin):
            raise BotFailed(self._failure)
        usage, asked_at = self.usage, time.monotonic()
        if not self._stdin.is_closing():
            self._stdin.write(line.encode() + b"\n")
        self._supervisor.begin_turn()
        try:
            answer = await self._read_answer()
        finally:
            seconds, self._free_seconds = max(0, time.monotonic() - asked_at - self._free_seconds), 0
            usage.thinking_seconds += seconds
            usage.slowest_seconds = max(usage.slowest_seconds, seconds)
            self._supervisor.end_turn()
        if self._failure:
            raise BotFailed(self._failure)
        usage.answers += 1
        return answer

    def fail(self, reason: str) -> str:
        """Marks the bot as failed, so that it is asked nothing more. Returns the first reason given."""
        self._failure = self._failure or reason
        self._changed.set()
        return self._failure

    def has_unasked_output(self) -> bool:
        """A comment that is only partly written does not count."""
        return bool(self._stdout and _COMMENT.sub(b"", self._stdout).strip())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport  # type: ignore[assignment]

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr.add(data)
            return
        self._stdout += data
        if b"#" in self._stdout:
            self._remove_comments()
        if len(self._stdout) > MAX_ANSWER_BYTES:
            self.fail(f"it flooded its output with more than {MAX_ANSWER_BYTES:,} bytes")
            if self._transport and (stdout := self._transport.get_pipe_transport(1)):
                stdout.close()
        self._changed.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_fds.discard(fd)
        self._changed.set()
        if not self._open_fds:
            self._pipes_closed.set()

    def process_exited(self) -> None:
        if self._supervisor:
            self._supervisor.close()
        self._exited.set()
        self._changed.set()

    @asynccontextmanager
    async def _running(
        self, transport: asyncio.SubprocessTransport, reaper: Reaper, input_pipe: InputPipe | None
    ) -> AsyncIterator[None]:
        pid = transport.get_pid()
        reaper.adopt(pid)
        self._supervisor = supervisor = Supervisor(pid, self._program.limits, self.fail)
        if self._exited.is_set():
            supervisor.close()
        try:
            own_pipe = await input_pipe.connect() if input_pipe else None
            self._stdin = stdin = own_pipe or cast(asyncio.WriteTransport, transport.get_pipe_transport(0))
            supervisor.end_turn()
            yield
            supervisor.finish()
            stdin.close()
            await _wait_briefly(self._exited)
        finally:
            supervisor.kill()
            reaper.kill(pid)
            self.usage.peak_memory = supervisor.peak_memory
            await _wait_briefly(self._exited)
            await _wait_briefly(self._pipes_closed)

    async def _read_answer(self) -> str:
        while not self._failure:
            self._changed.clear()
            if self._has_answer():
                answer, _, self._stdout = self._stdout.lstrip().partition(b"\n")
                return answer.decode("utf-8-sig", "replace").strip()
            if 1 not in self._open_fds or self._exited.is_set():
                await self._diagnose_exit()
            else:
                await self._changed.wait()
        raise BotFailed(self._failure)

    def _has_answer(self) -> bool:
        return b"\n" in self._stdout.lstrip() or (1 not in self._open_fds and self.has_unasked_output())

    def _remove_comments(self) -> None:
        """Moves each whole comment from the output to the log of standard error."""
        lines, newline, rest = self._stdout.rpartition(b"\n")
        self.stderr.add(b"".join(_COMMENT.findall(lines + newline)))
        self._stdout = bytearray(_COMMENT.sub(b"", lines + newline)) + rest

    async def _diagnose_exit(self) -> None:
        """Records why the bot stopped, unless its answer is still on the way.

        The exit status and the last output arrive separately and in either order, so this waits for both.
        """
        await _wait_briefly(self._exited, 4 * _EXIT_GRACE_SECONDS)
        await _wait_briefly(self._pipes_closed)
        if self._has_answer():
            return
        code = self._transport.get_returncode() if self._transport else None
        if code is None:
            self.fail("it closed its output")
            return
        if self._program.limits.sandbox and 128 < code < 128 + signal.NSIG:
            code = 128 - code  # Bubblewrap reports a signal as a shell does.
        self.fail(f"it exited with status {code}" if code >= 0 else f"it was killed by signal {-code}")


@asynccontextmanager
async def start_program(
    program: Program, reaper: Reaper, input_pipe: InputPipe | None = None
) -> AsyncIterator[BotProcess]:
    """Runs the program for the length of the block, and then kills its whole process group.

    A program that cannot be started fails at its first prompt. If the cause is that this machine has run out
    of processes, files or memory, the bot is not to blame, and OSError is raised instead.
    """
    bot = BotProcess(program)
    reaper.start()
    with ExitStack() as cleanup:
        if program.on_exit:
            cleanup.callback(program.on_exit, bot.usage)
        cleanup.callback(bot.stderr.close)
        if transport := await _spawn(program, bot, input_pipe):
            cleanup.callback(transport.close)
            async with bot._running(transport, reaper, input_pipe):
                yield bot
        else:
            yield bot


async def _spawn(
    program: Program, bot: BotProcess, input_pipe: InputPipe | None
) -> asyncio.SubprocessTransport | None:
    if sandbox := program.limits.sandbox:
        command = sandbox.wrap(program.command, program.folder, program.limits.processes or SANDBOX_PROCESSES)
        environment = sandbox.environment()
    else:
        command = program.command
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(_SECRET_VARIABLE_PREFIXES)
        }
    stdin = input_pipe.program_end if input_pipe else asyncio.subprocess.PIPE
    try:
        transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: bot, *command, stdin=stdin, cwd=program.folder, env=environment, start_new_session=True
        )
    except OSError as error:
        if error.errno in _RESOURCE_ERRORS:
            raise
        bot.fail(f"it could not be started: {error.strerror}")
        return None
    return transport


async def _wait_briefly(event: asyncio.Event, seconds: float = _EXIT_GRACE_SECONDS) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
