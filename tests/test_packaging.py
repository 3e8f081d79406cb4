"""What users install works, from anywhere, with nothing but its declared dependencies."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

from tests.plugins import NIM
from tests.programs import program

ROOT = Path(__file__).parent.parent
installs = pytest.mark.skipif(
    not os.environ.get("CI"), reason="installs from the network; set CI=true to run it"
)


def test_the_wheel_holds_six_typed_packages_and_their_data_files(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    packages = {"gnome_api", "gnome_cli", "gnome_client", "gnome_core", "gnome_files", "gnome_server"}
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == packages
    assert {f"{package}/py.typed" for package in packages} <= names
    assert {
        f"gnome_api/{path.relative_to(ROOT)}" for path in ROOT.glob("proto/gnome_api/**/*.proto")
    } <= names
    data = [path for suffix in ("md", "toml") for path in ROOT.glob(f"gnome_core/games/**/*.{suffix}")]
    assert data
    assert {path.relative_to(ROOT).as_posix() for path in data} <= names


@pytest.mark.parametrize(
    ("package", "pattern"),
    [("protobuf", r"Protobuf Python Version: (\S+)"), ("grpcio", r"GRPC_GENERATED_VERSION = '(.+)'")],
)
def test_the_declared_floor_is_not_below_what_the_generated_code_demands(package, pattern):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (floor,) = [each.split(">=")[1] for each in declared if each.startswith(f"{package}>=")]
    demands = {
        found
        for path in ROOT.glob("proto/gen/python/**/*.py")
        for found in re.findall(pattern, path.read_text())
    }
    assert demands
    assert all([*map(int, floor.split("."))] >= [*map(int, each.split("."))] for each in demands)


@installs
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_in_a_clean_environment_runs_the_demo_from_another_folder(source, wheel, tmp_path):
    venv.create(environment := tmp_path / "venv")
    target = wheel if source == "wheel" else program("git") and f"git+{ROOT.as_uri()}"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        environment / "bin/python",
        "install",
        "-q",
        "--no-compile",
    ]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", target], check=True)
    demo = subprocess.run([environment / "bin/gnomes", "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert (demo.returncode, "ran every move again: valid" in demo.stdout) == (0, True), demo.stderr
    if source == "wheel":
        subprocess.run([*pip, shutil.copytree(NIM, tmp_path / "nim")], check=True)
        shutil.rmtree(tmp_path / "nim")
        check_nim_works(environment / "bin", tmp_path)


def check_nim_works(programs, folder):
    def run(program, *arguments):
        ran = subprocess.run([programs / program, *arguments], cwd=folder, capture_output=True, text=True)
        assert (ran.returncode, "Traceback" in ran.stderr) == (0, False), ran.stderr
        return ran.stdout

    run("python", "-c", "import gnome_nim, gnome_core.testing as t; t.check_game(gnome_nim.GAME)")
    run("gnomes", "simulate", "nim", "--bots", "search,greedy", "--matches", "4", "--logs", "logs")
    assert "4 of 4 logs are valid" in run("gnomes", "verify", "logs")
    assert "ran every move again: valid" in run("gnomes", "demo", "nim")


def test_nim_is_under_a_hundred_lines():
    files = [NIM / "pyproject.toml", *NIM.glob("*.py")]
    assert sum(len(file.read_text().splitlines()) for file in files) < 100
