"""The file in which a match is saved."""

import os
import secrets
import shlex
from pathlib import Path
from time import strftime

from platformdirs import user_data_path

from gnome_cli.errors import UsageError
from gnome_files import write_atomically


class SaveFile:
    """A save file holds the seed or a seat's token, so only its owner may read it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __str__(self) -> str:
        """Returns the path as it must be typed in a shell."""
        return shlex.quote(str(self.path))

    def write(self, data: bytes) -> None:
        write_atomically(self.path, data, private=True)


def new_file(name: str | Path | None) -> SaveFile:
    """Checks that a new save file can be created, before any seat is taken or any move is made.

    If there is no name, the file goes in the user's data folder.
    """
    if name is None:
        folder = user_data_path("gnome-rules", False) / "saves"
        folder.mkdir(parents=True, exist_ok=True)
        name = folder / f"{strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.jsonl"
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for an unknown ~user.)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise UsageError(
            f"{path} exists already. Pick another name, or play on from it with --resume."
        ) from None
    path.unlink()
    return SaveFile(path)
