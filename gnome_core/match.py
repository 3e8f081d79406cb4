"""The immutable match that embedders hold."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

import msgspec

from gnome_core.bots.builtin import bot_move
from gnome_core.engine import referee
from gnome_core.engine.narration import narrate_event
from gnome_core.engine.position import Position, Prompt, Status, first_position
from gnome_core.engine.visibility import shown_events
from gnome_core.game import AnyGame
from gnome_core.json_shape import updates
from gnome_core.json_shape.games import read_command
from gnome_core.log import lifecycle
from gnome_core.log.canonical import canon
from gnome_core.log.match_file import read_log, write_log
from gnome_core.log.records import HOST, Actor, AnyEntry, Header
from gnome_core.refusal import Code, Refusal, bad_option, malformed
from gnome_core.values import Command, Event, Outcome, Seat, Viewer

if TYPE_CHECKING:
    import typing_extensions  # Type checkers bring this module, so it need not be installed.

    # The default keeps a plain `Match` valid under `mypy --strict`. Python has such defaults only from 3.13.
    ViewT = typing_extensions.TypeVar("ViewT", covariant=True, default=Any)
else:
    ViewT = TypeVar("ViewT", covariant=True)

AnyCommand = Command | str | Mapping[str, Any]
"""A command is given as a typed value, as its text, or in the JSON shape."""

# A history is a linked list with the newest step first. Branches share their past without copying it.
_History = tuple[referee.Step, "_History"] | None

_ENTROPY = re.compile(r"([0-9a-fA-F]{2}){0,32}")


class Match(Generic[ViewT]):
    """A match and its log. It never changes: each command returns a new one, or raises `Refusal`.

    It holds every secret. Give a player only `snapshot`, `updates`, `view`, `events`, `narrate` and `render`
    for their own seat, and `choices` when the prompt is theirs.
    """

    __slots__ = ("_history", "_position", "_signature")

    def __init__(self, position: Position, history: _History, signature: str | None = None) -> None:
        """Use `new_match`, `open_match` or `load`."""
        self._position = position
        self._history = history
        self._signature = signature

    @property
    def game(self) -> AnyGame:
        """The game's own functions, such as `notation` and `group`."""
        return self._position.terms.game

    @property
    def header(self) -> Header:
        header = self._position.terms.header
        # `meta` is the header's only mutable part, and other branches of the match share it.
        return header if header.meta is None else msgspec.structs.replace(header, meta=deepcopy(header.meta))

    @property
    def names(self) -> tuple[str, ...]:
        """The seats' names, in seat order. They are safe to print."""
        return self._position.names

    @property
    def seq(self) -> int:
        """The number of entries."""
        return self._position.seq

    @property
    def hash(self) -> str:
        return self._position.hash.hex()

    @property
    def status(self) -> Status:
        return self._position.status

    @property
    def prompt(self) -> Prompt | None:
        return self._position.prompt

    @property
    def choices(self) -> Sequence[Command]:
        """Legal answers to the prompt."""
        position = self._position
        if position.question is None:
            return ()
        return (position.question.default,) if position.owes_default else self.game.choices(position.state)

    @property
    def outcome(self) -> Outcome | None:
        return self._position.outcome

    @property
    def state(self) -> Any:
        """The game's whole state, secrets included, for playouts through the game's functions."""
        return self._position.state

    def entries(self, after: int = 0) -> tuple[AnyEntry, ...]:
        """The log's entries after that `seq`, secrets included. It costs only as much as it returns."""
        return tuple(step.entry for step in self._steps(after))

    def view(self, seat: Viewer = None, *, viewer: Viewer = None) -> ViewT:
        """All that a viewer may know. None is a spectator. `seat` and `viewer` are two names for it."""
        if seat is not None and viewer is not None:
            raise TypeError("Give view() either seat or viewer, not both.")
        viewer = viewer if seat is None else seat
        self._position.check_viewer(viewer)
        return cast(ViewT, self.game.view(self._position.state, viewer))

    def snapshot(self, viewer: Viewer = None) -> dict[str, Any]:
        """The match as the viewer may see it, in the JSON shape. The result is the caller's to change."""
        self._position.check_viewer(viewer)
        return updates.snapshot(self._position, viewer)

    def updates(
        self, viewer: Viewer = None, after: int = 0, *, include_text: bool = False
    ) -> list[dict[str, Any]]:
        """An update in the JSON shape for each entry after that `seq`. Only the newest has the prompt.

        As on the server's streams, each snapshot's `text` is empty without `include_text`.
        """
        self._position.check_viewer(viewer)
        return [
            updates.update(step, viewer, step.entry.seq == self.seq, include_text)
            for step in self._steps(after)
        ]

    def render(self, viewer: Viewer = None, *, colour: bool = False) -> str:
        """The view, drawn for a terminal."""
        return self.game.render(self.view(viewer), self.names, colour)

    def events(self, viewer: Viewer = None, after: int = 0) -> tuple[Event, ...]:
        """What happened after that `seq`, as the viewer may see it."""
        self._position.check_viewer(viewer)
        return tuple(
            each for entry in self.entries(after) for each in shown_events(self._position, entry, viewer)
        )

    def narrate(self, viewer: Viewer = None, after: int = 0) -> tuple[str, ...]:
        """The same events as `events` gives, each as a sentence."""
        return tuple(
            narrate_event(self._position.terms, self.names, event) for event in self.events(viewer, after)
        )

    def validate(self, seat: Seat, command: AnyCommand) -> Refusal | None:
        """Why `submit` would refuse, or None if it would not. It neither uses nor reveals a roll."""
        try:
            if not self._is_owed_default(seat, command):
                referee.validate(self._position, seat, self._answer(seat, command))
        except Refusal as refusal:
            return refusal
        return None

    def preview(self, viewer: Viewer, command: AnyCommand) -> Any:
        """Measurements and odds for a whole or partial command, in a game that has them."""
        return referee.preview(self._position, viewer, self._from_json(command))

    def suggest(self, bot: str | Callable[[ViewT, Sequence[Command]], AnyCommand] = "greedy") -> Command:
        """A bot's answer to the prompt, from the prompted seat's view and choices alone.

        `bot` is a built-in bot's name, or a function of those two. Only `submit` checks that it is legal.
        """
        position = self._position
        if position.owes_default:
            return self.choices[0]
        if isinstance(bot, str):
            return bot_move(bot, position)
        if not callable(bot):
            raise bad_option("bots", f"expected a bot's name or a function, found {type(bot).__name__}.")
        if position.question is None:
            raise Refusal(Code.NOT_ALLOWED, "", "No seat is prompted.")
        # The choices are copied because a game's own sequence may be lazy, and so hold on to the state.
        answer = bot(self.view(position.question.seat), tuple(self.choices))
        return referee.read_command(position, self._from_json(answer))

    def submit(self, seat: Seat, command: AnyCommand) -> Self:
        if self._is_owed_default(seat, command):
            return self._play(HOST, lifecycle.Default())
        return self._play(seat, referee.read_move(self._position, seat, self._answer(seat, command)))

    def join(self, seat: Seat, name: str = "", *, entropy: str | bytes = "") -> Self:
        """Takes a seat of a match from `open_match`. The last to join starts the game.

        `entropy` is up to 32 bytes, or their hex, from the player. It goes into every die and shuffle.
        """
        self._position.check_seat(seat)
        if not isinstance(name, str):
            raise malformed(f"The name must be text, not {type(name).__name__}.")
        digits = entropy.hex() if isinstance(entropy, bytes) else entropy
        if not (isinstance(digits, str) and _ENTROPY.fullmatch(digits)):
            raise malformed("The entropy must be bytes or their hex digits, and at most 32 bytes.")
        header_hash = self._position.terms.header_hash.hex() if digits else None
        join = lifecycle.Join(name, digits.lower(), header_hash)
        return self._play(seat, referee.join_command(self._position, join))

    def resign(self, seat: Seat) -> Self:
        self._position.check_seat(seat)
        return self._with_owed_defaults()._play(seat, lifecycle.Resign())

    def time_out(self) -> Self:
        """The prompted seat did not answer, so its default is played. Keeping time is up to you."""
        if self._position.owes_default:
            return self._with_owed_defaults()
        return self._play(HOST, lifecycle.Timeout(self._position.deadline))

    def at(self, seq: int) -> Self:
        """The match as it stood after that entry, to look at or play on from."""
        if type(seq) is not int or not 0 <= seq <= self.seq:
            raise Refusal(Code.MALFORMED, "", f"There is no entry {seq!r:.20}: the last is {self.seq}.")
        if seq == self.seq:
            return self
        history = self._history
        while history and history[0].entry.seq > seq:
            history = history[1]
        return type(self)(history[0].position if history else first_position(self._position.terms), history)

    def save(self) -> bytes:
        """The log so far, for `load`. It holds the seed, so keep it from the players."""
        terms = self._position.terms
        return write_log(terms.header_bytes, map(canon, self.entries()), terms.seed, self._signature)

    def export(self) -> bytes:
        """The log of a match that is over, for anyone to `verify`."""
        referee.check_over(self._position)
        return self.save()

    def __eq__(self, other: object) -> bool:
        """The last hash covers the header, the seed and every entry."""
        return self._position.hash == other._position.hash if isinstance(other, Match) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._position.hash)

    def __reduce__(self) -> tuple[Callable[[bytes], "Match"], tuple[bytes]]:
        """Pickling the nested history would overflow the stack."""
        return load, (self.save(),)

    def __repr__(self) -> str:
        prompt = self.prompt
        waiting = f", seat {prompt.seat} to {prompt.kind}" if prompt else ""
        return (
            f"<Match of {self.header.game}, {len(self.names)} seats, seq {self.seq}, {self.status}{waiting}>"
        )

    def _steps(self, after: int) -> list[referee.Step]:
        found, history = [], self._history
        while history and history[0].entry.seq > after:
            step, history = history
            found.append(step)
        return found[::-1]

    def _from_json(self, command: AnyCommand) -> Command | str:
        if isinstance(command, (Command, str)) or not isinstance(command, Mapping):
            return command
        return read_command(self.game, command)

    def _answer(self, seat: Seat, command: AnyCommand) -> Command | str:
        """A command in JSON is refused for being out of turn before it is read, as any other is."""
        if isinstance(command, (Command, str)):
            return command
        referee.check_may_answer(self._position, seat)
        return self._from_json(command)

    def _play(self, by: Actor, command: Command) -> Self:
        history = self._history
        for step in referee.play(self._position, by, command):
            history = (step, history)
        return type(self)(step.position, history)

    def _with_owed_defaults(self) -> Self:
        """Plays the defaults that are owed, since `at` can stop between a resignation and its defaults."""
        return self._play(HOST, lifecycle.Default()) if self._position.owes_default else self

    def _is_owed_default(self, seat: Seat, command: AnyCommand) -> bool:
        position = self._position
        if not (position.owes_default and position.question and position.question.seat == seat):
            return False
        return referee.read_command(position, self._from_json(command)) == position.question.default


def load(data: bytes | str) -> Match:
    """Returns the match in a saved or exported log. It runs every command again, and refuses a faulty log.

    Pickled matches name this function, so it must stay in this module.
    """
    # This import is here so that a program that only plays never loads the verifier.
    from gnome_core.audit.verifier import Verification

    verification = Verification(read_log(data), hosted=False)
    history: _History = None
    for step in verification:
        history = (step, history)
    return Match(verification.check(), history, verification.signature)
