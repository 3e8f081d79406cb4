"""An entry as a viewer may see it. Every event that leaves a live match passes through here."""

from collections.abc import Sequence
from typing import assert_never

from gnome_core.log import records
from gnome_core.log.records import AnyEntry
from gnome_core.position import SHARED_EVENTS, Position, Terms
from gnome_core.text import listed, printable
from gnome_core.values import Event, Outcome, Viewer


def shown_events(position: Position, entry: AnyEntry, viewer: Viewer) -> list[Event]:
    shown: list[Event] = []
    for event in entry.events:
        if isinstance(event, records.Joined):
            assert isinstance(entry.command, records.Join)
            shown.append(records.SeatJoined(int(entry.by), entry.command.name))
        elif type(event) in SHARED_EVENTS:
            shown.append(event)
        elif (seen := position.terms.game.show(event, viewer)) is not None:
            shown.append(seen)
    return shown


def sentence(terms: Terms, names: Sequence[str], shown: Event) -> str:
    if not isinstance(shown, records.ShownSharedEvent):
        return terms.game.narrate(shown, terms.initial, names)
    match shown:
        case records.SeatJoined(seat):
            return f"{names[seat]} joins{'' if names[seat] == f'Seat {seat}' else f' in seat {seat}'}."
        case records.Resigned(seat):
            return f"{names[seat]} resigns."
        case records.TimedOut(seat):
            return f"{names[seat]} runs out of time."
        case records.Forfeited(seat, reason):
            return _with_reason(f"{names[seat]} forfeits", reason)
        case records.Paused(reason):
            return _with_reason("The match is paused", reason)
        case records.Resumed(reason):
            return _with_reason("The match resumes", reason)
        case records.Aborted(reason):
            return _with_reason("The match is aborted", reason)
        case records.Ended(outcome):
            return f"The match is over. {result(outcome, names)}"
        case _:
            assert_never(shown)


def result(outcome: Outcome, names: Sequence[str]) -> str:
    winners = [names[seat] for seat in outcome.winners]
    who = f"{listed(winners)} win{'s' * (len(winners) == 1)}" if winners else "Nobody wins"
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, outcome.scores, strict=True))
    return f"{who}. Scores: {scores}."


def _with_reason(news: str, reason: str) -> str:
    return f"{news}: {printable(reason).rstrip('.')}." if reason else f"{news}."
