"""Copies each built-in game's rulebook to docs/rules. With --check, it only reports stale copies."""

import sys
from pathlib import Path

from gnome_core import GAME_IDS, find_game

FOLDER = Path(__file__).resolve().parent / "rules"
NOTE = "<!-- Written by `make generate` from gnome_core/games/{}/rulebook.md. -->\n"


def main() -> None:
    wanted = {f"{id}.md": (NOTE.format(id) + find_game(id).rulebook).encode() for id in GAME_IDS}
    present = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date in docs/rules; run `make generate`: {', '.join(stale)}")
    for name in stale:
        if name in wanted:
            (FOLDER / name).write_bytes(wanted[name])
        else:
            (FOLDER / name).unlink()


if __name__ == "__main__":
    main()
