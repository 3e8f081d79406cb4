"""Playing, saving and verifying need only msgspec. The parts that need more import it when they are used."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needed_for(purpose: str, package: str) -> Iterator[None]:
    """Wraps an import, so that an install without the package says what needs it and how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{purpose} needs {error.name}, which is not installed. Run: pip install {package}"
        raise ModuleNotFoundError(message, name=error.name) from None
