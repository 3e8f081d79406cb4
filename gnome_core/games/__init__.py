"""The registry. A game is imported only when it is first asked for."""

from functools import cache
from importlib import import_module

from gnome_core.game import AnyGame
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import hint, quoted

# For each game, the module of each rules revision, oldest first. A released revision is never removed.
_REVISIONS = {
    "sweet": ("gnome_core.games.sweet",),
    "awakens": ("gnome_core.games.awakens",),
    "wars": ("gnome_core.games.wars",),
}

GAME_IDS = tuple(_REVISIONS)


@cache
def find_game(id: str, revision: int | None = None) -> AnyGame:
    """The game's functions, in their newest revision unless one is named."""
    modules = _REVISIONS.get(str(id).strip().lower())
    if modules is None:
        raise Refusal(Code.NO_SUCH_GAME, "", f"There is no game {quoted(id)}. {hint(str(id), GAME_IDS)}")
    if revision is not None and not 1 <= revision <= len(modules):
        raise Refusal(Code.NO_SUCH_GAME, "", f"This release has no revision {revision} of {quoted(id)}.")
    game: AnyGame = import_module(modules[-1 if revision is None else revision - 1]).GAME
    return game
