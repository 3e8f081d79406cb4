"""Puts events and outcomes into words: the shared events here, and a game's own through the game."""

from collections.abc import Sequence
from itertools import groupby
from typing import assert_never, cast

from gnome_core.engine.briefing import teams_of
from gnome_core.engine.position import Position
from gnome_core.engine.terms import Terms
from gnome_core.game import Stories
from gnome_core.guide import Teams
from gnome_core.log import lifecycle
from gnome_core.text.phrases import listed, printable
from gnome_core.values import Event, Outcome


def narrate_event(terms: Terms, names: Sequence[str], shown: Event) -> str:
    if not isinstance(shown, lifecycle.ShownSharedEvent):
        return terms.game.narrate(shown, terms.initial, names)
    match shown:
        case lifecycle.SeatJoined(seat):
            return f"{names[seat]} joins{'' if names[seat] == f'Seat {seat}' else f' in seat {seat}'}."
        case lifecycle.Resigned(seat):
            return f"{names[seat]} resigns."
        case lifecycle.TimedOut(seat):
            return f"{names[seat]} runs out of time."
        case lifecycle.Forfeited(seat, reason):
            return _with_reason(f"{names[seat]} forfeits", reason)
        case lifecycle.Paused(reason):
            return _with_reason("The match is paused", reason)
        case lifecycle.Resumed(reason):
            return _with_reason("The match resumes", reason)
        case lifecycle.Aborted(reason):
            return _with_reason("The match is aborted", reason)
        case lifecycle.Ended(outcome):
            return f"The match is over. {narrate_outcome(outcome, names, teams_of(terms))}"
        case _:
            assert_never(shown)


def with_stories(position: Position, shown: Sequence[Event]) -> list[tuple[Event, str]]:
    """Pairs each of an entry's shown events with its story, which is empty in a game that tells none."""
    terms, names = position.terms, position.names
    if not hasattr(terms.game, "story"):  # It runs for every update, and `isinstance` is slow for a protocol.
        return [(each, "") for each in shown]
    told: list[str] = []
    for shared, run in groupby(shown, lambda each: isinstance(each, lifecycle.ShownSharedEvent)):
        if shared:
            told += [narrate_event(terms, names, each) for each in run]
        else:
            told += cast(Stories, terms.game).story(list(run), terms.initial, names)
    return list(zip(shown, told, strict=True))


def narrate_outcome(outcome: Outcome, names: Sequence[str], teams: Teams = ()) -> str:
    """Partners who have one score are given it once, so that it is not taken for each one's own."""
    winners = [names[seat] for seat in outcome.winners]
    who = f"{listed(winners)} {'wins' if len(winners) == 1 else 'win'}" if winners else "Nobody wins"
    shared = {
        seat: team for team in teams if len({outcome.scores[each] for each in team}) == 1 for seat in team
    }
    sides = dict.fromkeys(shared.get(seat, (seat,)) for seat in range(len(names)))
    scores = ", ".join(
        f"{listed(names[seat] for seat in side)} {outcome.scores[side[0]]}{' together' if side[1:] else ''}"
        for side in sides
    )
    return f"{who}. Scores: {scores}."


def _with_reason(sentence: str, reason: str) -> str:
    return f"{sentence}: {printable(reason).rstrip('.')}." if reason else f"{sentence}."
