"""Builds the messages that a viewer is sent, from only what that viewer may see.

The library's `json_shape.updates` builds the same ones as JSON, and a test holds the two equal.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import msgspec

from gnome_api.common.v1 import common_pb2
from gnome_api.v1 import game_pb2, match_pb2
from gnome_core import Outcome, Receipt, Refusal, Status, to_json
from gnome_core.caching import CacheBudget
from gnome_core.engine.briefing import team_numbers
from gnome_core.engine.narration import narrate_event, with_stories
from gnome_core.engine.position import Position
from gnome_core.engine.visibility import shown_banks, shown_choices, shown_events
from gnome_core.log.lifecycle import Join
from gnome_core.log.records import AnyEntry, Clock
from gnome_core.values import Event, Seat, Viewer
from gnome_server.wire.converter import converter
from gnome_server.wire.games import wire_for

T = TypeVar("T")

_EVENTS = CacheBudget(megabytes=4).table()

STATUSES = {status: match_pb2.Status.Value(f"STATUS_{status.name}") for status in Status}
clocks = converter(Clock, match_pb2.Clock.DESCRIPTOR)
outcomes = converter(Outcome, common_pb2.Outcome.DESCRIPTOR)
receipts = converter(Receipt, match_pb2.Receipt.DESCRIPTOR)

Fields = dict[str, Any]
"""A message's fields, for its constructor. One nested dict is built faster than nested messages are."""


class UpdateBuilder(msgspec.Struct, frozen=True):
    """Builds one viewer's updates and snapshots. With `include_text`, they have the view as text too."""

    viewer: Viewer
    include_text: bool

    def update(self, entries: Sequence[AnyEntry], position: Position, now: int, with_prompt: bool) -> Fields:
        """`position` is the one after the last of the entries."""
        return {
            "seq": position.seq,
            "hash": position.hash.hex(),
            "events": written_events(position, entries, self.viewer, _event),
            "snapshot": self.snapshot(position, now, with_prompt),
        }

    def snapshot(self, position: Position, now: int, with_prompt: bool = True) -> Fields:
        game = position.terms.game
        view = game.view(position.state, self.viewer)
        return {
            "seq": position.seq,
            "hash": position.hash.hex(),
            "status": STATUSES[position.status],
            "view": wire_for(game).view.pack(view),
            "text": game.render(view, position.names, False) if self.include_text else "",
            "clocks": _clocks(position, now),
            "outcome": position.outcome and outcomes.pack(position.outcome),
            "prompt": self._prompt(position) if with_prompt else None,
            "players": _players(
                position.names, position.joins, position.conceded, team_numbers(position.terms)
            ),
        }

    def _prompt(self, position: Position) -> Fields | None:
        if (question := position.question) is None:
            return None
        game = position.terms.game
        prompt: Fields = {
            "id": position.prompt_id,
            "hash": position.prompt_hash.hex(),
            "seat": question.seat,
            "kind": question.kind,
            "deadline": position.deadline,
            "choices_complete": game.choices_complete,
        }
        if choices := shown_choices(position, self.viewer):
            choice = wire_for(game).choice
            prompt["choices"] = list(map(choice, choices))
            prompt["default"] = choice(question.default)
        return prompt


def written_events(
    position: Position,
    entries: Sequence[AnyEntry],
    viewer: Viewer,
    write: Callable[[Position, Event, str], T],
) -> list[T]:
    """Most entries look the same from every seat, so each is narrated and written only once.

    `write` is given a shown event and its story. Of the position, it may use only the terms and the names.
    """
    written: list[T] = []
    for entry in entries:
        shown = shown_events(position, entry, viewer)
        key = (write, position.terms.header_hash, position.names, *shown)
        if (found := _EVENTS.get(key)) is None:
            found = _EVENTS.keep(key, [write(position, *each) for each in with_stories(position, shown)])
        written += found
    return written


def _event(position: Position, shown: Event, story: str) -> game_pb2.Event:
    text = narrate_event(position.terms, position.names, shown)
    return wire_for(position.terms.game).event(shown, text, story)


@lru_cache(maxsize=1024)
def _players(
    names: tuple[str, ...],
    joins: tuple[Join | None, ...],
    conceded: tuple[Seat, ...],
    teams: tuple[int | None, ...],
) -> list[match_pb2.Player]:
    return [
        match_pb2.Player(
            name=name, joined=joins[seat] is not None, conceded=seat in conceded, team=teams[seat]
        )
        for seat, name in enumerate(names)
    ]


def _clocks(position: Position, now: int) -> Fields | None:
    if (timers := position.timers) is None:
        return None
    return {"clock": clocks.pack(timers.clock), "banks_ms": shown_banks(position, now), "server_time": now}


def receipt(receipt: Receipt) -> match_pb2.Receipt:
    return match_pb2.Receipt(**receipts.pack(receipt))


def refusal(refusal: Refusal) -> match_pb2.Refusal:
    return match_pb2.Refusal(**to_json(refusal))
