"""Why an entry reads as it does: the rules applied, each draw from label to face, the signature, the time."""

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

_WORD_RANGE = 2**32
_WORDS_IN_A_BLOCK = 8


class Use(Word):
    DIE = "die"
    PICK = "pick"
    SHUFFLE = "shuffle"


class Draw(Value):
    """One `below(n)` of the log format. A die shows `value` + 1."""

    use: Use
    label: str
    block: int
    index: int
    """The word's place among the eight of HMAC-SHA256(key, label "/" block), from 0."""
    word: int
    n: int
    value: int


class Shuffle(Value):
    label: str
    draws: tuple[Draw, ...]
    order: tuple[str, ...]


Chanced = Draw | Shuffle


class Happening(Value):
    event: Event
    text: str
    """As told to the seat that the entry is about. Empty if no viewer is told."""
    rules: tuple[str, ...]
    rolls: tuple[Roll, ...]


class Signature(Value):
    public_key: str
    message: str
    signature: str


class Timing(Value):
    """Of the seat that was prompted when the entry arrived."""

    seat: Seat
    used_ms: int
    """Since the prompt was put, less any pauses."""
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
    events: tuple[Happening, ...]
    rules: tuple[Rule, ...]
    chance_key: str
    chance: tuple[Chanced, ...]
    join: lifecycle.Join | None
    signature: Signature | None
    at: int | None
    since_last_ms: int | None
    timing: Timing | None


def explain(before: Position, entry: AnyEntry) -> Explanation:
    """What the rules and the seed make of the entry's command, whatever events the entry claims.

    Raises Refusal if the command should not have been let in.
    """
    step, chance = traced(before, entry)
    after = step.position
    asked = before.question if after.prompt_id == entry.seq else None
    viewer = entry.by if isinstance(entry.by, int) else asked.seat if asked else None
    events = tuple(
        Happening(event, describe_event(after, step.entry, event, viewer), event.rules, rolls_in(event))
        for event in step.entry.events
    )
    rules = [asked.rule if asked else "", *(id for each in events for id in each.rules)]
    return Explanation(
        seq=entry.seq,
        by=entry.by,
        who=describe_actor(after, entry.by),
        command=describe_command(after, entry.command),
        prompt=asked.kind if asked else "",
        events=events,
        rules=cited(before.terms.game, rules),
        chance_key=after.chance_key.hex(),
        chance=chance,
        join=entry.command if isinstance(entry.command, lifecycle.Join) else None,
        signature=_signature(before, entry),
        at=entry.at,
        since_last_ms=entry.at - before.at if entry.at is not None and before.at else None,
        timing=_timing(before, after) if asked and not before.owes_default else None,
    )


def traced(before: Position, entry: AnyEntry) -> tuple[Step, tuple[Chanced, ...]]:
    """Decides the entry's command again, noting every draw in order."""
    trace: list[Chanced] = []

    class TracedChance(SeededChance):
        def stream(self, label: str) -> Dice:
            if label not in self.streams:
                self.streams[label] = TracedDice(self._key, label, trace)
            return self.streams[label]

    step = advance(before, entry.by, entry.command, entry.at, entry.signed, TracedChance)
    return step, tuple(trace)


def cited(game: AnyGame, ids: Iterable[str]) -> tuple[Rule, ...]:
    """Each rule once, in the order given."""
    rulebook = {rule.id: rule for rule in rules_in(game.rulebook)}
    return tuple(rulebook[id] for id in dict.fromkeys(ids) if id in rulebook)


class TracedDice(Dice):
    """Draws as `SeededDice` does, and adds each draw or shuffle to the trace."""

    def __init__(self, key: bytes, label: str, trace: list[Chanced]) -> None:
        self._words = SeededDice(key, label)
        self._label = label
        self._trace = trace
        self._taken = 0
        self._swaps: list[Draw] | None = None

    def below(self, n: int) -> int:
        return self._draw(n, Use.PICK if self._swaps is None else Use.SHUFFLE)

    def die(self, sides: int) -> int:
        return self._draw(sides, Use.DIE) + 1

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        self._swaps = []
        order = super().shuffle(items)
        self._trace.append(Shuffle(self._label, tuple(self._swaps), tuple(map(_name, order))))
        self._swaps = None
        return order

    def _draw(self, n: int, use: Use) -> int:
        word = _WORD_RANGE
        while word >= _WORD_RANGE - _WORD_RANGE % n:
            word = self._words.below(_WORD_RANGE)  # The whole word, which is never passed over.
            self._taken += 1
        draw = Draw(use, self._label, *divmod(self._taken - 1, _WORDS_IN_A_BLOCK), word, n, word % n)
        (self._trace if self._swaps is None else self._swaps).append(draw)
        return draw.value


def _name(item: object) -> str:
    """A shuffled thing's own name if it has one, and otherwise its JSON."""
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
