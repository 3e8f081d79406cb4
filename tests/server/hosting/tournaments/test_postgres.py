"""Tests `gnomes tournament run` on PostgreSQL."""

from tests.cli.tournament.hosts import SHORT, field, in_background, write


def test_remote_entrants_find_a_resumed_run_on_the_same_port(url, tmp_path):
    write(tmp_path, f'{SHORT}format = "swiss"\n', {"far": None} | field(2))

    def announced():
        with in_background(tmp_path, "tournament", "run", "event.toml", "--db", url) as run:
            return next(line for line in run.stderr if line.startswith("Remote entrants connect to"))

    assert announced() == announced()
