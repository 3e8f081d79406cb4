"""Writes every generated file: the protobuf modules and the rulebooks. With --check, only compares."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gnome_core import GAME_IDS, find_game

ROOT = Path(__file__).resolve().parent.parent
MODULES = ROOT / "proto/gen/python"
RULEBOOKS = ROOT / "docs/rules"


def modules() -> dict[Path, bytes]:
    protos = sorted(str(path.relative_to(ROOT / "proto")) for path in ROOT.glob("proto/gnome_api/**/*.proto"))
    services = [path for path in protos if path.endswith("_service.proto")]
    with TemporaryDirectory() as folder:
        for plugins, files in ((("python", "mypy"), protos), (("grpc_python", "mypy_grpc"), services)):
            outputs = [f"--{name}_out={'quiet:' * name.startswith('mypy')}{folder}" for name in plugins]
            protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *outputs, *files]
            subprocess.run(protoc, cwd=ROOT / "proto", check=True)
        made = {MODULES / path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.py*")}
    packages = {parent for path in made for parent in path.parents if MODULES in parent.parents}
    return (
        made | {package / "__init__.py": b"" for package in packages} | {MODULES / "gnome_api/py.typed": b""}
    )


def rulebooks() -> dict[Path, bytes]:
    note = "<!-- Written by `make generate` from gnome_core/games/{}/rulebook.py. -->\n"
    return {RULEBOOKS / f"{id}.md": (note.format(id) + find_game(id).rulebook).encode() for id in GAME_IDS}


def main() -> None:
    wanted = modules() | rulebooks()
    present = {
        path: path.read_bytes()
        for path in (*MODULES.rglob("*"), *RULEBOOKS.glob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }
    stale = sorted(path for path in wanted | present if wanted.get(path) != present.get(path))
    if stale and "--check" in sys.argv:
        sys.exit(
            "Out of date; run `make generate`:\n" + "\n".join(str(path.relative_to(ROOT)) for path in stale)
        )
    for path in stale:
        if path in wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted[path])
        else:
            path.unlink()


if __name__ == "__main__":
    main()
