from pathlib import Path

from examples.disputes import make


def test_the_example_files_are_those_that_their_script_writes():
    folder = Path(make.__file__).parent
    kept = {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".jsonl", ".txt")}
    assert kept == dict(make.files()), "run: python -m examples.disputes.make"
