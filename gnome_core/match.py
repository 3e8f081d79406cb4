"""The immutable match that embedders hold."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

import msgspec

from gnome_core.bots.builtin import bot_move
from gnome_core.engine import referee
from gnome_core.engine.narration import narrate_event
from gnome_core.engine.position import Position, Prompt, Status, first_position
from gnome_core.engine.reducer import apply
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.engine.visibility import shown_events
from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import hashes, lifecycle
from gnome_core.log.canonical import canon, describe_error
from gnome_core.log.match_file import read_log, write_log
from gnome_core.log.records import HOST, Actor, AnyEntry, Header, SeedSource
from gnome_core.options.resolve import resolve
from gnome_core.refusal import Code, Refusal, bad_option
from gnome_core.values import Command, Event, Outcome, Seat, Value, Viewer

# A history is a linked list with the newest entry first. Branches share their past without copying it.
_History = tuple[AnyEntry, "_History"] | None


class Match:
    """A match and its log. It never changes: each command returns a new one, or raises `Refusal`.

    It holds every secret. Give a player only `view`, `events`, `narrate` and `render` for their own seat,
    and `choices` when the prompt is theirs.
    """

    __slots__ = ("_history", "_position", "_signature")

    def __init__(self, position: Position, history: _History, signature: str | None = None) -> None:
        """Use `new_match` or `load`."""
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
        found, history = [], self._history
        while history and history[0].seq > after:
            entry, history = history
            found.append(entry)
        return tuple(reversed(found))

    def view(self, seat: Viewer = None) -> Any:
        """All that a seat may know. None is a spectator."""
        self._position.check_viewer(seat)
        return self.game.view(self._position.state, seat)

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

    def validate(self, seat: Seat, command: Command | str) -> Refusal | None:
        """Why `submit` would refuse, or None if it would not. It neither uses nor reveals a roll."""
        try:
            if not self._is_owed_default(seat, command):
                referee.validate(self._position, seat, command)
        except Refusal as refusal:
            return refusal
        return None

    def preview(self, viewer: Viewer, command: Command | str) -> Any:
        """Measurements and odds for a whole or partial command, in a game that has them."""
        return referee.preview(self._position, viewer, command)

    def suggest(self, bot: str = "greedy") -> Command:
        """A built-in bot's answer to the prompt, from the prompted seat's view alone."""
        return self.choices[0] if self._position.owes_default else bot_move(bot, self._position)

    def submit(self, seat: Seat, command: Command | str) -> Self:
        if self._is_owed_default(seat, command):
            return self._play(HOST, lifecycle.Default())
        return self._play(seat, referee.read_move(self._position, seat, command))

    def join(self, seat: Seat, name: str = "") -> Self:
        """Takes a seat. `new_match` joins every seat, so this is only for a match that `at` has rewound."""
        self._position.check_seat(seat)
        return self._play(seat, referee.join_command(self._position, lifecycle.Join(name, "")))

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
        position = first_position(self._position.terms)
        for entry in self.entries()[:seq]:
            position = apply(position, entry)
        history = self._history
        while history and history[0].seq > seq:
            history = history[1]
        return type(self)(position, history)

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

    def _play(self, by: Actor, command: Command) -> Self:
        history = self._history
        for step in referee.play(self._position, by, command):
            history = (step.entry, history)
        return type(self)(step.position, history)

    def _with_owed_defaults(self) -> Self:
        """Plays the defaults that are owed, since `at` can stop between a resignation and its defaults."""
        return self._play(HOST, lifecycle.Default()) if self._position.owes_default else self

    def _is_owed_default(self, seat: Seat, command: Command | str) -> bool:
        position = self._position
        if not (position.owes_default and position.question and position.question.seat == seat):
            return False
        return referee.read_command(position, command) == position.question.default


def new_match(
    game: str,
    seats: int | None = None,
    *,
    seed: str | int | None = None,
    options: Value | Mapping[str, object] | None = None,
    scenario: str | Mapping[str, object] | None = None,
    names: Sequence[str] = (),
    match_id: str | None = None,
    rules: int | None = None,
) -> Match:
    """Returns a match in which every seat has joined and the set-up is done.

    `seats` defaults to the fewest that the game allows. The same `seed` and commands give the same log, and
    with no seed a secret one is drawn from the OS. `scenario` is a built-in's name or what `read_toml` gave
    for a file, and `options` overrides it. `names` are in seat order. `rules` is the rules revision, and
    defaults to the newest.
    """
    found = find_game(game, rules)
    seats = found.seat_counts[0] if seats is None else seats
    complete = resolve(found, seats, scenario, options)
    if names and (isinstance(names, str) or len(names) != seats):
        raise bad_option("names", f"expected a list of {seats}, one for each seat.")
    secret = secrets.token_bytes(32) if seed is None else hashes.seed_from_text(str(seed))
    source = SeedSource.HOST if seed is None else SeedSource.CREATOR
    header = write_header(found, seats, complete, secret, source, match_id=match_id)
    try:
        match = Match(first_position(read_terms(header, secret, find_game)), None)
    except msgspec.ValidationError as error:
        raise bad_option("match_id", f"{describe_error(error)}.") from None
    for seat in range(seats):
        match = match.join(seat, names[seat] if names else "")
    return match


def load(data: bytes | str) -> Match:
    """Returns the match in a saved or exported log. It runs every command again, and refuses a faulty log.

    Pickled matches name this function, so it must stay in this module.
    """
    # This import is here so that a program that only plays never loads the verifier.
    from gnome_core.audit.verifier import Verification

    verification = Verification(read_log(data), hosted=False)
    history: _History = None
    for step in verification:
        history = (step.entry, history)
    return Match(verification.check(), history, verification.signature)
