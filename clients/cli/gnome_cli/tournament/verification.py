"""Reads a results folder from disk for `gnomes tournament verify`. The checks themselves are the core's."""

from pathlib import Path

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_cli.output import with_progress
from gnome_core.tournament import results
from gnome_core.tournament.audit import Findings, audit_results

_MAX_SUMMARY_BYTES = 256 * 1024 * 1024


def verify_folder(folder: Path, host_key: str | None) -> Findings:
    if not (folder / results.LOG).is_file():
        advice = (
            "It is written when the tournament ends: resume it with the same `run` command."
            if (folder / results.LOGS).is_dir()
            else "Name the folder that `run --out` wrote."
        )
        raise UsageError(f"{folder} has no {results.LOG}. {advice}")

    def read(path: str) -> bytes:
        if path == results.JSON:
            return read_file(folder / path, _MAX_SUMMARY_BYTES)
        return read_file(folder / path)

    # Hidden files are skipped, because operating systems leave their own beside the user's.
    logs = [path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.[jJ][sS][oO][nN][lL]")]
    return audit_results(read, logs, host_key, lambda each: with_progress(each, len(each), "Verifying"))
