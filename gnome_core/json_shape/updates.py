"""A viewer's snapshots and updates. The server's `wire.updates` builds the same ones as messages."""

from collections.abc import Callable

from gnome_core.caching import CacheBudget
from gnome_core.engine.briefing import team_numbers
from gnome_core.engine.narration import narrate_event, with_stories
from gnome_core.engine.position import Position, Status
from gnome_core.engine.referee import Step
from gnome_core.engine.visibility import shown_banks, shown_choices, shown_events
from gnome_core.game import AnyGame
from gnome_core.json_shape.conventions import enum_names
from gnome_core.json_shape.games import write_for_game
from gnome_core.json_shape.writer import Json, write, write_tagged
from gnome_core.log.lifecycle import ShownSharedEvent
from gnome_core.log.records import AnyEntry
from gnome_core.values import Command, Event, Question, Viewer

_ChoiceWriter = Callable[[AnyGame, Command], object]

_STATUSES = enum_names(Status)
_SHARED_EVENTS = frozenset(ShownSharedEvent.__args__)


def update(step: Step, viewer: Viewer, with_prompt: bool, include_text: bool) -> Json:
    position = step.position
    return {
        "seq": position.seq,
        "hash": step.entry.hash,
        "events": events(position, step.entry, viewer),
        "snapshot": snapshot(position, viewer, with_prompt, include_text),
    }


def events(position: Position, entry: AnyEntry, viewer: Viewer) -> list[Json]:
    return [event(position, *each) for each in with_stories(position, shown_events(position, entry, viewer))]


def choice(game: AnyGame, command: Command) -> Json:
    text, group = _labels(game, command)
    return {"text": text, "group": group, "command": write_for_game(game.id, command)}


def snapshot(
    position: Position,
    viewer: Viewer,
    with_prompt: bool = True,
    include_text: bool = True,
    now: int | None = None,
    write_choice: _ChoiceWriter = choice,
) -> Json:
    """The library has no clock, so without `now` a timed match is shown as it stood at its latest entry."""
    game, now = position.terms.game, position.at if now is None else now
    view = game.view(position.state, viewer)
    fields: Json = {
        "seq": position.seq,
        "hash": position.hash.hex(),
        "status": _STATUSES[position.status],
        "view": write_for_game(game.id, view),
        "text": game.render(view, position.names, False) if include_text else "",
        "players": _players(position),
    }
    if position.timers:
        fields["clocks"] = {
            "clock": write(position.timers.clock),
            "banksMs": list(map(str, shown_banks(position, now))),
            "serverTime": str(now),
        }
    if position.outcome:
        fields["outcome"] = write(position.outcome)
    if with_prompt and position.question:
        fields["prompt"] = _prompt(position, position.question, viewer, write_choice)
    return fields


def _players(position: Position) -> list[Json]:
    teams = team_numbers(position.terms)
    return [
        {"name": name, "joined": position.joins[seat] is not None, "conceded": seat in position.conceded}
        | ({} if teams[seat] is None else {"team": teams[seat]})
        for seat, name in enumerate(position.names)
    ]


def _prompt(position: Position, question: Question, viewer: Viewer, write_choice: _ChoiceWriter) -> Json:
    game, choices = position.terms.game, shown_choices(position, viewer)
    fields: Json = {
        "id": position.prompt_id,
        "hash": position.prompt_hash.hex(),
        "seat": question.seat,
        "kind": question.kind,
        "choicesComplete": game.choices_complete,
        "choices": [write_choice(game, each) for each in choices],
    }
    if choices:
        fields["default"] = write_choice(game, question.default)
    if (deadline := position.deadline) is not None:
        fields["deadline"] = str(deadline)
    return fields


@CacheBudget(megabytes=12).cache
def _labels(game: AnyGame, command: Command) -> tuple[str, str]:
    """This is cached because the same choices come up again and again."""
    return game.notation(command), game.group(command)


def event(position: Position, shown: Event, story: str) -> Json:
    if type(shown) in _SHARED_EVENTS:
        fields: Json = {"common": write_tagged(shown)}
    else:
        fields = write_for_game(position.terms.game.id, shown)
    fields["text"] = narrate_event(position.terms, position.names, shown)
    fields["story"] = story
    return fields
