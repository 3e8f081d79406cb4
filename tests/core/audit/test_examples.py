from tests.core.audit.examples import FOLDER, files


def test_the_example_files_are_those_that_their_script_writes():
    kept = {path.name: path.read_bytes() for path in FOLDER.iterdir() if path.is_file()}
    assert kept == dict(files()), "run: python -m tests.disputes.examples"
