"""Turns the limits of a tournament file, or the same ones given as flags, into limits on a process."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_cli.arguments import whole
from gnome_client.programs.sandbox import Sandbox, SandboxUnavailable
from gnome_client.programs.supervisor import Limits
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import quoted
from gnome_core.tournament.definition.limits import MAX_PROCESSES, ProgramLimits, read_limits
from gnome_core.tournament.definition.numbers import read_duration


def add_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("limits", "These mean the same as the keys of a tournament file.")
    group.add_argument("--startup", default="0", metavar="TIME", help="extra time for the first answer")
    group.add_argument("--memory", metavar="SIZE", help="resident memory, such as 256MB")
    group.add_argument("--processes", type=whole(1, MAX_PROCESSES), metavar="N", help="processes and threads")
    group.add_argument("--sandbox", action="store_true", help="show the bot only the current folder")
    group.add_argument(
        "--sandbox-path",
        action="append",
        default=[],
        metavar="PATH",
        help="show it this too; may be repeated",
    )
    group.add_argument("--scratch", metavar="SIZE", help="the size of its /tmp in the sandbox")


def from_flags(args: Namespace) -> Limits:
    given = read_limits(args.sandbox, args.sandbox_path, args.memory, args.processes, args.scratch)
    limits = process_limits(given, read_duration(args.startup, "startup"), Path.cwd())
    check_enforceable(limits)
    return limits


def process_limits(given: ProgramLimits, startup_ms: int, base: Path) -> Limits:
    """Relative paths start from `base`."""
    # Unlike Path.expanduser, this leaves an unknown "~name" alone, to be reported as a missing path.
    expanded = map(os.path.expanduser, given.sandbox_paths)
    paths = tuple(absolute(base / path) for path in expanded)
    sandbox = Sandbox(paths, given.scratch or Sandbox.scratch) if given.sandbox else None
    return Limits(startup_ms / 1000, given.memory, given.processes, sandbox)


def absolute(path: Path) -> Path:
    """Links are kept, so that a path has the same name in the sandbox as on the PATH."""
    return Path(os.path.normpath(path.absolute()))


def check_enforceable(limits: Limits) -> None:
    """Refuses a limit that cannot be applied on this machine, so that no program runs without it."""
    for key in ("sandbox", "memory", "processes"):
        if getattr(limits, key) and not Path(f"/proc/self/task/{os.getpid()}/children").exists():
            raise bad_option(key, "needs Linux, and its lists of child processes in /proc.")
    if sandbox := limits.sandbox:
        for index, path in enumerate(sandbox.paths):
            if not path.exists():
                raise bad_option(f"sandbox_paths[{index}]", f"there is no {path}.")
        try:
            sandbox.check()
        except SandboxUnavailable as error:
            raise bad_option("sandbox", str(error)) from None


def hidden_by(sandbox: Sandbox, command: tuple[str, ...], folder: Path | None, outside: Path) -> str:
    """Says which file the command needs and cannot see, if any. Unsandboxed, it would run in `outside`."""
    script = next((word for word in command[1:] if not word.startswith("-")), "")
    # Unlike Path.exists, this allows an argument that is too long to be a file's name.
    if script and os.access(outside / script, os.F_OK) and not sandbox.has_path(script, folder):
        return f"{quoted(script)} is not in the program's folder, so the sandbox hides it."
    if not sandbox.has_program(command[0], folder):
        return f"the sandbox hides {quoted(command[0])}. Add the folder that it is installed in to its paths."
    return ""
