"""Explains one entry: the rules that it applied, its random draws, its signature and its timing.

`gnomes explain --json` prints these values, so the names of their fields are public.
"""

from collections.abc import Iterable
from typing import TypeVar

from gnome_core.audit.descriptions import describe_actor, describe_command, describe_event, rolls_in
from gnome_core.audit.json_diff import brief
from gnome_core.chance import Dice, SeededChance, SeededDice
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step, advance, signed_message
from gnome_core.game import AnyGame
from gnome_core.log import lifecycle
from gnome_core.log.records import Actor, AnyEntry
from gnome_core.text.phrases import printable
from gnome_core.text.rulebook import Rule, rules_in
from gnome_core.values import Event, Roll, Seat, Value, Word

T = TypeVar("T")


class DrawKind(Word):
    DIE = "die"
    PICK = "pick"
    SHUFFLE = "shuffle"


class RandomDraw(Value):
    """One call of the log format's `below(n)`. A die shows `value` + 1."""

    use: DrawKind
    label: str
    block: int
    index: int
    """The index of the word among the eight of HMAC-SHA256(key, label "/" block), counted from 0."""
    word: int
    n: int
    value: int


class Shuffle(Value):
    label: str
    draws: tuple[RandomDraw, ...]
    order: tuple[str, ...]


TraceItem = RandomDraw | Shuffle


class ExplainedEvent(Value):
    event: Event
    text: str
    """The narration for the seat that the entry is about. It is empty if no viewer is shown the event."""
    rules: tuple[str, ...]
    rolls: tuple[Roll, ...]


class Signature(Value):
    public_key: str
    message: str
    signature: str


class Timing(Value):
    """The clock of the seat that was prompted when the entry arrived."""

    seat: Seat
    used_ms: int
    """The time since the prompt opened, not counting pauses."""
    grace_ms: int
    bank_before_ms: int
    bank_after_ms: int
    deadline: int


class Explanation(Value):
    seq: int
    by: Actor
    who: str
    command: str
    prompt: str
    """The kind of prompt that the entry answers, if it answers one."""
    events: tuple[ExplainedEvent, ...]
    rules: tuple[Rule, ...]
    chance_key: str
    chance: tuple[TraceItem, ...]
    join: lifecycle.Join | None
    signature: Signature | None
    at: int | None
    since_last_ms: int | None
    timing: Timing | None


def explain(before: Position, entry: AnyEntry) -> Explanation:
    """Explains what the rules and the seed give for the entry's command, whatever events the entry claims.

    Raises Refusal if the command should not have been accepted.
    """
    step, chance = trace_entry(before, entry)
    after = step.position
    question = before.question if after.prompt_id == entry.seq else None
    viewer = entry.by if isinstance(entry.by, int) else question.seat if question else None
    events = tuple(
        ExplainedEvent(event, describe_event(after, step.entry, event, viewer), event.rules, rolls_in(event))
        for event in step.entry.events
    )
    rules = [question.rule if question else "", *(id for each in events for id in each.rules)]
    return Explanation(
        seq=entry.seq,
        by=entry.by,
        who=describe_actor(after, entry.by),
        command=describe_command(after, entry.command),
        prompt=question.kind if question else "",
        events=events,
        rules=cited_rules(before.terms.game, rules),
        chance_key=after.chance_key.hex(),
        chance=chance,
        join=entry.command if isinstance(entry.command, lifecycle.Join) else None,
        signature=_signature(before, entry),
        at=entry.at,
        since_last_ms=entry.at - before.at if entry.at is not None and before.at else None,
        timing=_timing(before, after) if question and not before.owes_default else None,
    )


def trace_entry(before: Position, entry: AnyEntry) -> tuple[Step, tuple[TraceItem, ...]]:
    """Runs the entry's command again, and returns the step with every draw and shuffle in order."""
    trace: list[TraceItem] = []

    class TracedChance(SeededChance):
        def stream(self, label: str) -> Dice:
            if label not in self.streams:
                self.streams[label] = TracedDice(self._key, label, trace)
            return self.streams[label]

    step = advance(before, entry.by, entry.command, entry.at, entry.signed, TracedChance)
    return step, tuple(trace)


def cited_rules(game: AnyGame, ids: Iterable[str]) -> tuple[Rule, ...]:
    """Looks up each rule once, in the order given. An id that the rulebook lacks is left out."""
    rulebook = {rule.id: rule for rule in rules_in(game.rulebook)}
    return tuple(rulebook[id] for id in dict.fromkeys(ids) if id in rulebook)


class TracedDice(SeededDice):
    """Draws as `SeededDice` does, and adds each draw or shuffle to the trace."""

    def __init__(self, key: bytes, label: str, trace: list[TraceItem]) -> None:
        super().__init__(key, label)
        self._trace = trace
        self._swaps: list[RandomDraw] | None = None

    def below(self, n: int) -> int:
        return self._draw(n, DrawKind.PICK if self._swaps is None else DrawKind.SHUFFLE)

    def die(self, sides: int) -> int:
        return self._draw(sides, DrawKind.DIE) + 1

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        self._swaps = []
        order = super().shuffle(items)
        self._trace.append(Shuffle(self._label, tuple(self._swaps), tuple(map(_item_name, order))))
        self._swaps = None
        return order

    def _draw(self, n: int, use: DrawKind) -> int:
        value = super().below(n)
        draw = RandomDraw(use, self._label, *self.last_word(), n, value)
        (self._trace if self._swaps is None else self._swaps).append(draw)
        return draw.value


def _item_name(item: object) -> str:
    """Returns a shuffled item's own name if it has one, and otherwise its JSON."""
    return brief(item) if type(item).__str__ is object.__str__ else printable(str(item))


def _signature(before: Position, entry: AnyEntry) -> Signature | None:
    if entry.signed is None or isinstance(entry.by, str):
        return None
    join = before.joins[entry.by]
    assert join
    assert join.public_key
    message = signed_message(before, entry.by, entry.command, entry.signed.text).decode()
    return Signature(join.public_key, message, entry.signed.signature)


def _timing(before: Position, after: Position) -> Timing | None:
    if not (before.timers and after.timers and before.question):
        return None
    seat, timers = before.question.seat, before.timers
    used, grace = after.at - timers.opened_at, timers.clock.grace_ms
    return Timing(seat, used, grace, timers.banks[seat], after.timers.banks[seat], timers.deadline(seat))
