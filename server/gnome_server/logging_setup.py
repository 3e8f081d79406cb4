"""The server's own log, on stderr: readable on a terminal, and JSON anywhere else."""

import logging
import sys
from contextlib import suppress

import structlog


class _Stderr:
    """A log that cannot be written, as on a full disk, must not stop a match."""

    def _write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = _write


class _Libraries(logging.Handler):
    """Brings libraries' warnings into our format, without the tracebacks and values that follow them."""

    def emit(self, record: logging.LogRecord) -> None:
        level = "debug" if record.name.startswith("psycopg") else "warning"  # "store away" says it once.
        getattr(structlog.get_logger(), level)(record.getMessage().partition("\n")[0], library=record.name)


def configure_logging(level: str = "info") -> None:
    terminal = sys.stderr.isatty()
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="%H:%M:%S" if terminal else "iso", utc=not terminal),
            structlog.dev.ConsoleRenderer() if terminal else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.getLevelNamesMapping()[level.upper()]),
        logger_factory=lambda *_: _Stderr(),
        cache_logger_on_first_use=True,
    )
    logging.basicConfig(handlers=[_Libraries()], level=logging.WARNING, force=True)
