"""Plug-in games for tests: nim, a second revision of it, and a way to install either for a subprocess."""

import os
import shutil
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

NIM = Path(__file__).parent.parent / "examples/games/nim"


def install(folder, entry_points, **modules):
    """Lays out a package as pip would, and returns the environment in which a subprocess finds it.

    `entry_points` maps names to values such as "gnome_nim:GAME". Each of `modules` is a module's source.
    Calling it again on the same folder is an upgrade.
    """
    (info := Path(folder) / "test_games-1.dist-info").mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: test-games\nVersion: 1\n")
    lines = [f"{name} = {value}\n" for name, value in entry_points.items()]
    (info / "entry_points.txt").write_text("".join(["[gnome_rules.games]\n", *lines]))
    shutil.copy(NIM / "gnome_nim.py", folder)
    for name, source in modules.items():
        (Path(folder) / f"{name}.py").write_text(source)
    return os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}


def install_nim(folder):
    return install(folder, {"nim": "gnome_nim:GAME"})


def install_nim_with_revision_2(folder):
    return install(folder, {"nim": "gnome_nim:REVISIONS"}, gnome_nim=_with_revision_2())


@cache
def nim_module(with_revision_2=False):
    """Imports nim into this process, without registering it."""
    sys.modules[name] = module = ModuleType(name := f"nim_{with_revision_2}")
    exec(_with_revision_2() if with_revision_2 else (NIM / "gnome_nim.py").read_text(), vars(module))
    return module


def _with_revision_2():
    """Upgrades nim as its author would: the shared types gain a field, and a subclass is added."""
    source = (NIM / "gnome_nim.py").read_text()
    old_option = "le=200)] = 21\n"
    new_option = "    spill: Annotated[int, kit.Meta(ge=1), kit.since(2)] | kit.UnsetType = kit.UNSET\n"
    assert old_option in source
    source = source.replace("Seat | None = None\n", "Seat | None = None\n    spill: int = 0\n")
    return source.replace(old_option, old_option + new_option) + _REVISION_2


_REVISION_2 = '''

class Spill(kit.Command, tag="spill"):
    """Instead of taking stones, a seat may knock some off a heap that has more than twice as many."""


class Spilled(kit.Event, tag="spilled"):
    seat: kit.Seat


class Nim2(Nim):
    revision = 2
    defaults = {"stones": 30, "spill": 7}
    schema = kit.Schema(Options, Take | Spill, Events | Spilled, Events | Spilled, State)

    def initial(self, options, seats):
        return State(options.stones, spill=options.spill)

    def choices(self, state):
        may_spill = state.limit and state.stones > 2 * state.spill
        return [*super().choices(state), *([Spill()] if may_spill else [])]

    def decide(self, state, seat, command, chance):
        if isinstance(command, Spill):
            return Spilled(seat), self.roll(1 - seat, state.stones - state.spill, chance)
        return super().decide(state, seat, command, chance)

    def evolve(self, state, event):
        if isinstance(event, Spilled):
            return kit.replace(state, stones=state.stones - state.spill)
        return super().evolve(state, event)


REVISIONS = (GAME, Nim2())
'''
