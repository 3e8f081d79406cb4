"""Says how each program entrant of a tournament file is run, and where what it leaves behind goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from gnome_api.v1.tournament_pb2 import Assignment
from gnome_cli.bots.advice import advice_for
from gnome_cli.tournament import usage
from gnome_cli.tournament.definition_file import Source
from gnome_cli.tournament.entrant_folders import EntrantFolders, root_for
from gnome_cli.tournament.progress import say
from gnome_cli.tournament.sandbox_check import check_hidden, limits_of, working_folder
from gnome_cli.tournament.versions import Versions
from gnome_client.programs.player import PlayReport
from gnome_client.programs.process import Program
from gnome_core.text.phrases import quoted
from gnome_core.tournament.plan import Kind, Plan
from gnome_core.tournament.scoring.summary import Summary
from gnome_files import write_atomically


def check_places(source: Source, db: str, out: Path | None) -> None:
    """Refuses a run that would write where a sandboxed program can read. `db` may be a URL."""
    private = root_for(source.path)
    places = {"the entrants' standard error": private}
    if "://" not in db:
        places["the database"] = Path(db)
    if out:
        places["the results"] = out
    check_hidden(source, places)
    if out and any(source.definition.commands) and private.resolve().is_relative_to(out.resolve()):
        say(f"{private} is inside the results folder. Do not publish it: it can show a program's cards.")


class ProgramEntrants:
    def __init__(
        self, source: Source, tournament_id: str, versions: Versions, check: Callable[[Source], None]
    ) -> None:
        """`check` refuses a source. It is used on each program that was entered after the start."""
        self._source, self._versions, self._check = source, versions, check
        self._limits = limits_of(source)
        self._checked = set(source.launches().values())
        self._folders = EntrantFolders(source.path, tournament_id)

    def create_folders(self) -> None:
        self._folders.create()

    def program_for(self, seat: Assignment) -> Program:
        launch = self._versions.launch(seat.entrant, seat.hash)
        if launch not in self._checked:
            self._check(self._source.with_programs({seat.entrant: launch}))
            self._checked.add(launch)
        return Program(
            launch.command,
            working_folder(self._source, launch.folder),
            self._stderr(seat),
            self._limits,
            on_exit=partial(usage.record, self._folders.path, seat.entrant),
        )

    def explain_forfeit(self, seat: Assignment, report: PlayReport) -> None:
        if not report.forfeit:
            return
        note = f"Match {seat.number}, seat {seat.seat}: {report.forfeit}."
        if report.refused:
            answer, reason = report.refused[-1]
            say(f"Match {seat.number}: {seat.entrant} last answered {quoted(answer)}. {reason}")
            note += f" Its last illegal answer was {quoted(answer)}. {reason}"
        self._folders.note_forfeit(seat.entrant, " ".join([note, *advice_for(report.forfeit)]))
        if (file := self._stderr(seat)).exists():
            say(f"Match {seat.number}: the standard error of {seat.entrant} is in {file}")

    def _stderr(self, seat: Assignment) -> Path:
        return self._folders.stderr(seat.entrant, seat.number, seat.seat)


def used(source: Source, summary: Summary) -> list[usage.EntrantUsage]:
    """Returns what each program entrant has used, in the order of the standings."""
    folder = EntrantFolders(source.path, summary.tournament_id).path
    return usage.totals(folder, [each.name for each in summary.standings])


def write_results(source: Source, summary: Summary, plan: Plan, out: Path) -> None:
    """Adds the programs' figures to a results folder, and copies its logs to their entrants' folders."""
    if figures := used(source, summary):
        write_atomically(out / usage.CSV, usage.to_csv(figures))
    if authors := {each.name for each in plan.entrants if each.kind is not Kind.BUILT_IN}:
        folders = EntrantFolders(source.path, summary.tournament_id)
        folders.create()
        folders.copy_logs(summary, authors, out)
        say(f"Each entrant's own logs and standard error are in {folders.path}. They are private.")
