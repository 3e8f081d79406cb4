"""Decides which errors are the user's to fix, and words each of them as one line."""

from gnome_cli.errors import UsageError
from gnome_client import CallFailed
from gnome_core import Refusal
from gnome_core.text.phrases import printable


def explained(error: Exception) -> str:
    """Returns the line to print. Any other error is a bug, and is raised again to keep its traceback."""
    match error:
        case ExceptionGroup():
            return explained(error.exceptions[0])
        case UsageError() | Refusal():
            return printable(str(error))
        case CallFailed():
            return printable(error.message if error.code else f"The server cannot be reached: {error}")
        case OSError(filename=name) if name is not None:
            return printable(f"{name}: {error.strerror}.")
        case OSError():
            return printable(str(error))
    return _explained_server_error(error)


def _explained_server_error(error: Exception) -> str:
    # These imports are here so that a command that is only a client never loads the server.
    from gnome_server.rpc.addresses import CannotListen
    from gnome_server.store.interface import CannotOpen, StoreUnavailable

    match error:
        case CannotOpen() | CannotListen():
            return printable(str(error))
        case StoreUnavailable():
            return printable(f"The database failed: {error}")
    raise error
