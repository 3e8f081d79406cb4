"""Decides which errors are the user's to fix, and words each of them as one line."""

from gnome_cli.errors import UsageError
from gnome_core import Refusal
from gnome_core.text.phrases import printable


def explained(error: Exception) -> str:
    """Returns the line to print. Any other error is a bug, and is raised again to keep its traceback."""
    match error:
        case ExceptionGroup():
            return explained(error.exceptions[0])
        case UsageError() | Refusal():
            return printable(str(error))
        case ModuleNotFoundError(name=name):
            return f"This needs {name}. Install gnome-rules with its dependencies. In a clone: pip install ."
        case OSError(filename=name) if name is not None:
            return printable(f"{name}: {error.strerror}.")
        case OSError():
            return printable(str(error))
    return _explained_remote_error(error)


def _explained_remote_error(error: Exception) -> str:
    # These imports are late so that a local command needs no gRPC, and a client never loads the server.
    from gnome_client import CallFailed

    if isinstance(error, CallFailed):
        return printable(error.message if error.code else f"The server cannot be reached: {error}")
    from gnome_server.rpc.addresses import CannotListen
    from gnome_server.store.interface import CannotOpen, StoreUnavailable

    match error:
        case CannotOpen() | CannotListen():
            return printable(str(error))
        case StoreUnavailable():
            return printable(f"The database failed: {error}")
    raise error
