"""The registry of games: the built-in ones, those that installed packages add, and those registered by hand.

A game is imported when it is first asked for. Installed packages are looked at only when a game that is not
built in is asked for, or when all games are listed.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from gnome_core.game import AnyGame
from gnome_core.kit.definition import check_definition
from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import hint, listed, printable, quoted

GAME_IDS: tuple[str, ...] = ("sweet", "awakens", "wars")
"""The built-in games. `game_ids()` lists the installed and registered ones too."""

ENTRY_POINT_GROUP = "gnome_rules.games"

_games: dict[str, dict[int, AnyGame]] = {}
"""The games that have been loaded, by id and then by revision."""


class PluginWarning(RuntimeWarning):
    """An installed package's game could not be loaded, and was left out."""


def game_ids() -> tuple[str, ...]:
    """Returns the id of every game that can be played here, with the built-in games first."""
    _load_plugins()
    return (*GAME_IDS, *sorted(_games.keys() - set(GAME_IDS)))


def find_game(id: str, revision: int | None = None) -> AnyGame:
    """Returns the game's functions, in its newest rules revision unless one is named."""
    key = str(id).strip().lower()
    if not (known := _revisions(key)):
        if key in _load_plugins():
            raise Refusal(Code.NO_SUCH_GAME, "", f"The game {quoted(id)} is installed, but failed to load.")
        advice = hint(str(id), game_ids())
        if revision is not None:  # A stored log names a revision, and there the id is no typing mistake.
            advice = f"If another package adds it, install that package. {advice}"
        raise Refusal(Code.NO_SUCH_GAME, "", f"There is no game {quoted(id)}. {advice}")
    if revision is None:
        return known[max(known)]
    if not isinstance(revision, int) or revision not in known:
        numbers = listed(sorted(known))
        message = f"There is no rules revision {revision!r:.20} of {quoted(key)} here, only {numbers}."
        raise Refusal(Code.NO_SUCH_GAME, "", message)
    return known[revision]


def revisions(id: str) -> tuple[int, ...]:
    """Returns the numbers of a game's rules revisions, oldest first."""
    return tuple(sorted(_revisions(find_game(id).id)))


def register_game(game: AnyGame) -> None:
    """Adds a game, or another revision of one, to this process. Registering it again changes nothing.

    Raises TypeError if it is not a whole game, and ValueError if its id and revision are taken. The command
    line and the server run in other processes, so they need an entry point instead.
    """
    check_definition(game)
    _revisions(game.id)
    _add(game)


@contextmanager
def registered(game: AnyGame) -> Iterator[None]:
    """Within the block, the game takes the place of any other with its id and revision. It is for tests."""
    check_definition(game)
    before = _revisions(game.id)
    _games[game.id] = before | {game.revision: game}
    try:
        yield
    finally:
        if before:
            _games[game.id] = before
        else:
            del _games[game.id]


def _revisions(id: str) -> dict[int, AnyGame]:
    if id not in GAME_IDS:
        _load_plugins()
    elif id not in _games:
        _games[id] = {game.revision: game for game in import_module(f"{__name__}.{id}.game").REVISIONS}
    return _games.get(id, {})


def _add(game: AnyGame) -> None:
    first = _games.setdefault(game.id, {}).setdefault(game.revision, game)
    if type(first) is not type(game):
        raise ValueError(f"Revision {game.revision} of {quoted(game.id)} is already {type(first).__name__}.")


_failed_plugins: set[str] = set()
_plugins_loaded = False


def _load_plugins() -> set[str]:
    """Loads each entry point once, and returns the names of those that failed."""
    global _plugins_loaded
    if not _plugins_loaded:
        from importlib.metadata import entry_points  # It is slow to import, and most programs never need it.

        _plugins_loaded = True  # This is set first because a plug-in may use the registry as it is imported.
        for entry_point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
            try:
                _add_plugin(entry_point.load())
            except (Exception, SystemExit) as error:
                _failed_plugins.add(entry_point.name)
                cause = f"{type(error).__name__}: {error}"
                message = f"The game plug-in {entry_point.name} ({entry_point.value}) was left out. {cause}"
                warnings.warn(printable(message), PluginWarning, stacklevel=1)
    return _failed_plugins


def _add_plugin(loaded: Any) -> None:
    """An entry point names a game, or a tuple of a game's revisions."""
    games = loaded if isinstance(loaded, tuple | list) else (loaded,)
    for game in games:
        check_definition(game)
        if game.id in GAME_IDS:  # Installing a package must not change the rules of a built-in game.
            raise ValueError(f"The id {quoted(game.id)} belongs to a built-in game.")
    for game in games:
        _add(game)
