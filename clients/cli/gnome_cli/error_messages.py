"""Which errors are the user's to mend, and how each is worded."""

from gnome_cli.errors import UsageError
from gnome_client import CallFailed
from gnome_core import Refusal
from gnome_core.text.phrases import printable
from gnome_server.rpc.addresses import CannotListen
from gnome_server.store.interface import CannotOpen, StoreUnavailable


def explained(error: Exception) -> str:
    """Any other error is a bug of ours, and is raised again to keep its traceback."""
    match error:
        case ExceptionGroup():
            return explained(error.exceptions[0])
        case UsageError() | Refusal() | CannotOpen() | CannotListen():
            return printable(str(error))
        case CallFailed():
            return printable(error.message if error.code else f"The server cannot be reached: {error}")
        case StoreUnavailable():
            return printable(f"The database failed: {error}")
        case OSError(filename=name) if name is not None:
            return printable(f"{name}: {error.strerror}.")
        case OSError():
            return printable(str(error))
    raise error
