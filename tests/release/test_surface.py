"""Programs and scripts that were written against a release keep working."""

import argparse
import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

from tests.release import command_line, promises, python_api, shapes
from tests.release.snapshots import SNAPSHOTS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("path", SNAPSHOTS, ids=lambda path: path.stem)
def test_what_was_promised_holds_and_what_is_new_is_recorded(path):
    recorded, present = promises.read(path), SNAPSHOTS[path]()
    recorded = {
        name: each for name, each in recorded.items() if not name.startswith(python_api.NOT_INSTALLED)
    }
    assert promises.broken(recorded, present) == [], "this would break users' programs"
    assert promises.added(recorded, present) == [], "if users need these for ever, run `make record`"


def recorded_names(*stems):
    return [name for path in SNAPSHOTS if path.stem in stems for name in promises.read(path)]


def test_every_command_with_json_has_a_sample_run():
    flagged = {name.removesuffix(" --json") for name in command_line.promises() if name.endswith(" --json")}
    sampled = {name.partition(" (")[0] for name in recorded_names("json_output", "json_output_postgres")}
    assert flagged - sampled == set(), "add a sample to json_output.py, and run `make record`"


def test_every_variable_in_the_docs_is_recorded():
    text = "\n".join(path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    assert set(re.findall(r"\bGNOMES_[A-Z_]+", text)) - set(recorded_names("variables")) == set()


@pytest.mark.parametrize(
    ("document", "breaks"),
    [
        ({"a": ["other words"], "b": 1}, []),
        ({"b": ["text"]}, ["out $.a is gone", "out $.a[] is gone"]),
        ({"a": [1]}, ["out $.a[] no longer has: is string"]),
        ({"a": ["text", None]}, ["out $.a[] no longer has: is string"]),
    ],
)
def test_json_may_gain_a_key_but_not_lose_one_or_change_its_type(document, breaks):
    before, after = shapes.of_documents("out", [{"a": ["text"]}]), shapes.of_documents("out", [document])
    assert promises.broken(before, after) == breaks


def function(signature):
    scope = {}
    exec(f"def f{signature}: ...", scope)
    return dict(python_api.of_function("f", scope["f"]))


@pytest.mark.parametrize(
    ("signature", "breaks"),
    [
        ("(a: int, b: int = 1, c: int = 2) -> int", []),
        ("(a: int = 0, b: int = 1) -> int", []),
        ("(a: int | str, b: int = 1) -> int", []),
        ("(a: int) -> int", ["f b is gone"]),
        ("(a: int, b: int = 1, *, c: int) -> int", ["f c is now required"]),
        ("(a: int, c: int = 2, b: int = 1) -> int", ["f b no longer has: position 1"]),
        ("(a: int, /, b: int = 1) -> int", ["f a no longer has: by name"]),
        ("(a: int, b: int = 2) -> int", ["f b no longer has: default 1"]),
        ("(a: str, b: int = 1) -> int", ["f a no longer has: accepts int"]),
        ("(a: int, b: int = 1) -> int | None", ["f no longer has: returns int"]),
    ],
)
def test_a_changed_signature_is_a_break_only_if_a_caller_could_tell(signature, breaks):
    before, after = function("(a: int, b: int = 1) -> int"), function(signature)
    assert promises.broken(before, after) == breaks
    assert breaks or promises.added(before, after)


def command(*flags, **how):
    parser = argparse.ArgumentParser()
    parser.add_argument(*flags, **how)
    return dict(command_line.of_parser("run", parser))


def test_a_flag_may_gain_a_name_but_not_lose_one_or_change_its_use():
    before = command("--out")
    assert promises.broken(before, command("--out", "--output")) == []
    assert promises.broken(before, command("--output")) == ["run --out is gone"]
    assert promises.broken(before, command("--out", required=True)) == ["run --out is now required"]
    assert promises.broken(before, command("--out", action="store_true")) == [
        "run --out no longer has: takes one"
    ]


def test_the_docs_and_examples_import_only_public_names():
    paths = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.py")]
    text = "\n".join(path.read_text("utf-8") for path in paths)
    lines = re.findall(r"from gnome_(?!api)[\w.]+ import (?:\([^)]*\)|[\w, ]+)|import gnome_[\w.]+", text)
    used = {f"gnome_core.{name}" for name in re.findall(r"\bgnomes\.(?!db\b)(\w+)(?=[(.,\s`])", text)}
    for node in ast.parse("\n".join(lines)).body:
        package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        used |= {package + each.name for each in node.names}
    installed = set(python_api.PACKAGES) - set(python_api.NOT_INSTALLED)
    public = {f"{package}.{name}" for package in installed for name in import_module(package).__all__}
    assert {"gnome_core.new_match", "gnome_client.attend"} <= used
    assert used - public - set(python_api.PACKAGES) == set()
