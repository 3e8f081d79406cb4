"""The commands that the terminal adds for a game that is played on a map."""

from collections.abc import Iterable
from typing import Any, Protocol, runtime_checkable

from gnome_core.game import Previews

COMMANDS = {
    "map": "draw only the map. `map numbers` names its figures, and `map unit N` is a close-up",
    "preview MOVE": "measure a move, or a choice by its number, and give its odds without playing it",
    "detail": "give the dice and positions behind what was just told",
}


@runtime_checkable
class Tabletop(Previews, Protocol):
    def draw_map(self, view: Any, request: str, colour: bool) -> str:
        """`request` is what was typed after "map". Raises Refusal if it means nothing."""

    def describe_preview(self, view: Any, preview: Any) -> Iterable[str]:
        """Returns the preview as lines of text."""

    def caption(self, view: Any, command: Any) -> str:
        """Returns a few words to show beside a choice whose notation says too little, or an empty text."""
