"""Checks, before anything runs, that each program can start in the sandbox and can see no secret there."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from gnome_cli import program_limits
from gnome_cli.tournament.definition_file import Source
from gnome_client.programs.sandbox import Sandbox
from gnome_client.programs.supervisor import Limits
from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.phrases import quoted


def limits_of(source: Source) -> Limits:
    definition = source.definition
    return program_limits.process_limits(definition.limits, definition.plan.startup_ms, source.folder)


def working_folder(source: Source, folder: str) -> Path | None:
    """A sandboxed program with no `folder` gets none, since the file's own folder holds the secrets."""
    if not source.definition.limits.sandbox:
        return source.folder / folder
    return program_limits.absolute(source.folder / folder) if folder else None


def check_limits(source: Source) -> None:
    """Raises BadFile unless this machine can run every program within the file's limits."""
    limits = limits_of(source)
    try:
        program_limits.check_enforceable(limits)
        if limits.sandbox:
            _check_commands(source, limits.sandbox)
    except Refusal as refusal:
        raise source.bad(refusal) from None
    if limits.sandbox:
        check_hidden(source, {"the tournament's file": source.path})
        _check_rivals(source, limits.sandbox)


def check_hidden(source: Source, secrets: Mapping[str, Path]) -> None:
    """Raises BadFile if a sandboxed program could read any of the paths, which are keyed by what they are."""
    if sandbox := limits_of(source).sandbox:
        visible = _shared(sandbox) | dict(_folders(source))
        for what, secret in secrets.items():
            _refuse_visible(source, visible, what, secret.resolve())


def _check_commands(source: Source, sandbox: Sandbox) -> None:
    for index, command in enumerate(source.definition.commands):
        folder, outside = working_folder(source, source.definition.folders[index]), source.folder_of(index)
        if command and (problem := program_limits.hidden_by(sandbox, command, folder, outside)):
            advice = "" if folder else " This entrant has no `folder`."
            raise bad_option(f"entrants[{index}].command", problem + advice)


def _check_rivals(source: Source, sandbox: Sandbox) -> None:
    """Entrants may share a folder, as two settings of one bot do. But no folder may lie inside another."""
    shared, folders = _shared(sandbox), dict(_folders(source))
    for index, entrant in enumerate(source.definition.plan.entrants):
        if folder := working_folder(source, source.definition.folders[index]):
            what, path = f"the folder of {quoted(entrant.name)}", folder.resolve()
            _refuse_visible(source, shared, what, path)
            _refuse_visible(source, folders, what, path.parent)


def _refuse_visible(source: Source, visible: Mapping[Path, str], what: str, secret: Path) -> None:
    for path in (secret, *secret.parents):
        if path in visible:
            problem = f"a program that can read {path} can read {what}. Move one of them."
            raise source.bad(bad_option(visible[path], problem))


def _shared(sandbox: Sandbox) -> dict[Path, str]:
    """Maps each path that all programs can read to the key that makes it so."""
    added = {path.resolve(): f"sandbox_paths[{index}]" for index, path in enumerate(sandbox.paths)}
    return {path.resolve(): "sandbox" for path in sandbox.visible(None)} | added


def _folders(source: Source) -> Iterator[tuple[Path, str]]:
    for index, named in enumerate(source.definition.folders):
        if folder := working_folder(source, named):
            yield folder.resolve(), f"entrants[{index}].folder"
