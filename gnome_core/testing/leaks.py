"""Looks for events that tell a viewer a secret.

A secret is whatever is in the state and not in the viewer's view. Both checks make two states that look
the same to a viewer, and demand that the events which led to them look the same too.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from gnome_core.chance import Chance, QuickChance, SeededChance
from gnome_core.engine.reducer import evolve_all
from gnome_core.game import AnyGame
from gnome_core.testing.samples import Sample, require, some
from gnome_core.values import Command, Event, Seat, Viewer

_OTHER_SEEDS = 6


def moves_reveal_no_secret(sample: Sample) -> int:
    """Deals the secrets afresh with `resample`, and plays one move in both the real state and that twin."""
    game, compared = sample.game, 0
    for match, following in some(list(pairwise(sample.moments)), 40):
        assert match.prompt
        seat, command = match.prompt.seat, following.entries(match.seq)[0].command
        for viewer in sample.viewers:
            try:
                twin = game.resample(match.view(viewer), QuickChance(match.seq))
            except NotImplementedError:
                warnings.warn(f"{game!r} has no resample(), so some leaks were not checked.", stacklevel=1)
                return 0
            sample.invariant(twin)
            where = f"At entry {match.seq}, for {_describe(viewer)},"
            require(game.view(twin, viewer) == match.view(viewer), f"{where} resample() changes the view.")
            asked = game.prompt(twin)
            require(asked and asked.seat == seat, f"{where} a secret decides who is prompted.")
            if viewer == seat:
                require(
                    list(game.choices(twin)) == list(match.choices), f"{where} the choices show a secret."
                )
            elif command in game.choices(twin):
                real, other = (_seen_after(game, each, seat, command, viewer) for each in (match.state, twin))
                if real[0] == other[0]:
                    require(real[2] == other[2], f"{where} a secret decides who is prompted next.")
                    _require_alike(where, real[1], other[1])
                    compared += 1
    return compared


def chance_reveals_no_secret(sample: Sample) -> int:
    """Decides the set-up and some moves under several seeds, and compares the results event by event."""
    game, compared = sample.game, 0
    for seq, state, decide in _decisions(sample):
        real, *others = (decide(SeededChance(bytes([seed]))) for seed in range(1 + _OTHER_SEEDS))
        for index, event in enumerate(real):
            after = game.evolve(state, event)
            for other in (each[index] for each in others if index < len(each) and each[index] != event):
                compared += 1
                twin = _evolved_if_possible(game, state, other) if type(other) is type(event) else None
                for viewer in () if twin in (None, after) else sample.viewers:
                    if game.view(twin, viewer) == game.view(after, viewer):
                        where = f"After entry {seq}, for {_describe(viewer)},"
                        _require_alike(where, game.show(event, viewer), game.show(other, viewer))
            state = after
    return compared


def _decisions(sample: Sample) -> Iterator[tuple[int, Any, Callable[[Chance], tuple[Event, ...]]]]:
    game, initial = sample.game, sample.last.at(0).state
    yield 0, initial, partial(game.start, initial)
    moves = [(match, later.entries(match.seq)[0]) for match, later in pairwise(sample.moments)]
    for match, entry in some([move for move in moves if move[1].revealed], 20):
        yield match.seq, match.state, partial(game.decide, match.state, int(entry.by), entry.command)


def _evolved_if_possible(game: AnyGame, state: Any, event: Event) -> Any:
    """The event comes from another run, in which earlier events differed, so the reducer may fail on it."""
    try:
        return game.evolve(state, event)
    except Exception:
        return None


def _seen_after(
    game: AnyGame, state: Any, seat: Seat, command: Command, viewer: Viewer
) -> tuple[object, ...]:
    """Returns what the viewer has after a move: the view, the events and the next seat to be prompted."""
    events = game.decide(state, seat, command, SeededChance(b"twin"))
    after = evolve_all(game, state, events)
    question = game.prompt(after)
    return game.view(after, viewer), [game.show(each, viewer) for each in events], question and question.seat


def _require_alike(where: str, shown: object, other: object) -> None:
    if shown != other:
        raise AssertionError(
            f"{where} the events tell more than the view: {shown} and {other} lead to the same view. "
            "If the difference is secret, hide it in show(). If it is public, keep it in the view."
        )


def _describe(viewer: Viewer) -> str:
    return "a spectator" if viewer is None else f"seat {viewer}"
