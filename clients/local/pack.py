"""Writes the runtime's two archives. `build.mjs` runs this inside Pyodide, whose bytecode they hold.

Compiling at every start would take longer than all the rest of the start does.
"""

import importlib
import marshal
import pkgutil
import re
import sys
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

SOURCE, OUTPUT = Path("/source"), Path("/output")
UNUSED = ("gnome_core/rl/", "gnome_core/testing/", "gnome_core/tournament/")
UNUSED_LIBRARY = re.compile(
    r"(_pyrepl|argparse|ctypes|dbm|doctest|ftplib|html|http|imaplib|mailbox|multiprocessing|optparse|pdb"
    r"|pickletools|pydoc|smtplib|tarfile|unittest|wsgiref|xml|xmlrpc)[./]"
)


def rules() -> Iterator[tuple[str, bytes]]:
    for path in sorted(SOURCE.rglob("*")):
        name = path.relative_to(SOURCE).as_posix()
        if path.is_file() and "__pycache__" not in name and not name.startswith(UNUSED):
            yield compiled(name, path.read_bytes()) if name.endswith(".py") else (name, path.read_bytes())


def standard_library() -> Iterator[tuple[str, bytes]]:
    """Only the modules that the rules import are compiled, because bytecode is larger than source."""
    for module in pkgutil.walk_packages([str(SOURCE / "gnome_core/games")], "gnome_core.games."):
        importlib.import_module(module.name)
    importlib.import_module("gnome_local.host")
    used = {getattr(module, "__file__", None) for module in sys.modules.values()}
    (path,) = Path("/lib").glob("python*.zip")
    with ZipFile(path) as archive:
        for name in archive.namelist():
            if f"{path}/{name}" in used:
                yield compiled(name, archive.read(name))
            elif not UNUSED_LIBRARY.match(name):
                yield name, archive.read(name)


def compiled(name: str, source: bytes) -> tuple[str, bytes]:
    """A .pyc file that stands in its source's place needs no date or size in its header."""
    return f"{name}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec"))


def write(name: str, files: Iterator[tuple[str, bytes]]) -> None:
    with ZipFile(OUTPUT / name, "w") as archive:
        for path, content in files:
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED, 9)


sys.path.insert(0, str(SOURCE))
sys.dont_write_bytecode = True
OUTPUT.mkdir()
write("rules.zip", rules())
write("python_stdlib.zip", standard_library())
