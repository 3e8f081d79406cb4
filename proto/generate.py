# /// script
# dependencies = [
#     "grpcio-tools==1.76.0",
#     "mypy-protobuf==5.1.0",
# ]
# ///
"""Generates the Python modules from the .proto files. With --check, it only reports those that are stale.

Generated code refuses a runtime older than its generator, so the generator sets the floors of grpcio and
protobuf in pyproject.toml. It is therefore an old one, which `uv run` keeps in an environment of its own.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
MODULES = ROOT / "proto/gen/python"


def modules() -> dict[Path, bytes]:
    protos = sorted(str(path.relative_to(ROOT / "proto")) for path in ROOT.glob("proto/gnome_api/**/*.proto"))
    services = [path for path in protos if path.endswith("_service.proto")]
    with TemporaryDirectory() as folder:
        for code, stubs, files in (("python", "mypy", protos), ("grpc_python", "mypy_grpc", services)):
            outputs = [f"--{code}_out={folder}", f"--{stubs}_out=quiet:{folder}"]
            protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", *outputs, *files]
            subprocess.run(protoc, cwd=ROOT / "proto", check=True)
        made = {MODULES / path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*.py*")}
    packages = {parent for path in made for parent in path.parents if MODULES in parent.parents}
    return (
        made | {package / "__init__.py": b"" for package in packages} | {MODULES / "gnome_api/py.typed": b""}
    )


def main() -> None:
    wanted = modules()
    present = {
        path: path.read_bytes() for path in MODULES.rglob("*") if path.is_file() and path.suffix != ".pyc"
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
