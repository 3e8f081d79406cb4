"""A pipe to a program's standard input that shows whether the program has read from it. It needs POSIX."""

import asyncio
import os
import select


class InputPipe:
    """Keeps a copy of the program's end, which is readable for as long as something in the pipe is unread."""

    def __init__(self) -> None:
        self.program_end, write_end = os.pipe()
        self._file = os.fdopen(write_end, "wb", buffering=0)
        self._writer: asyncio.WriteTransport | None = None

    async def connect(self) -> asyncio.WriteTransport:
        self._writer, _ = await asyncio.get_running_loop().connect_write_pipe(asyncio.Protocol, self._file)
        return self._writer

    def has_unread(self) -> bool:
        poll = select.poll()
        poll.register(self.program_end, select.POLLIN)
        return any(events & select.POLLIN for _, events in poll.poll(0))

    def close(self) -> None:
        """With the last reader gone, a write that is still pending fails, and so releases its end too."""
        (self._writer or self._file).close()
        os.close(self.program_end)
