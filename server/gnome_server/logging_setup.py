"""Configures the server's diagnostic log on stderr. It is plain text on a terminal, and otherwise JSON."""

import logging
import sys
from contextlib import suppress

import structlog


class _Stderr:
    """Ignores write errors, so that a full disk under the diagnostic log does not stop a match."""

    def _write(self, line: str) -> None:
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")
            sys.stderr.flush()

    debug = info = warning = error = critical = _write


class _LibraryHandler(logging.Handler):
    """Logs the first line of a library's warning. The traceback and values after it may hold secrets."""

    def emit(self, record: logging.LogRecord) -> None:
        # The outage monitor reports a lost database once, whereas psycopg reports every attempt.
        level = "debug" if record.name.startswith("psycopg") else "warning"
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
    logging.basicConfig(handlers=[_LibraryHandler()], level=logging.WARNING, force=True)
