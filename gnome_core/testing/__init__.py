"""The harness that every game must pass. It needs no test framework: a failure is an AssertionError."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from gnome_core.game import AnyGame
from gnome_core.games import registered
from gnome_core.testing.checks import CHECKS
from gnome_core.testing.samples import play_sample

__all__ = ["check_game"]


def check_game(
    game: AnyGame,
    *,
    setups: Iterable[Mapping[str, Any]] | None = None,
    invariant: Callable[[Any], object] | None = None,
    matches: int = 3,
) -> None:
    """Plays seeded matches of one revision of a game, and checks what must hold for every game.

    The game need not be installed or registered. Each of `setups` holds arguments for `new_match`, such as
    `seats` and `options`. The default is the default options at each number of seats. Each setup is played
    `matches` times. `invariant` is called with every state, and should assert that no piece was lost.
    """
    if isinstance(game, tuple):
        raise TypeError("check_game takes one revision at a time. Call it for each game in the tuple.")
    with registered(game):
        for setup in setups or [{"seats": seats} for seats in game.seat_counts]:
            for seed in range(max(1, matches)):
                try:
                    sample = play_sample(game, setup, str(seed), invariant)
                    for check in CHECKS:
                        check(sample)
                except Exception as error:
                    error.add_note(f"This was in {game!r}, with the seed {str(seed)!r} and {dict(setup)}.")
                    raise
