"""What a game must offer: a few facts and a handful of pure functions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

from gnome_core.chance import Chance, Dice
from gnome_core.values import Command, Event, Outcome, Question, Seat, Value, Viewer

OptionsT = TypeVar("OptionsT", bound=Value)
StateT = TypeVar("StateT", bound=Value)
CommandT = TypeVar("CommandT", bound=Command)
EventT = TypeVar("EventT", bound=Event)
ShownT = TypeVar("ShownT", bound=Event)
ViewT = TypeVar("ViewT", bound=Value)


class Schema(Value):
    """A game's types, from which the log's codec and the protobuf converter are derived."""

    options: type[Value]
    commands: Any
    """A union of commands."""
    events: Any
    """The union of events that the log holds."""
    shown: Any
    """The union of events that `show` returns."""
    view: type[Value]
    preview: type[Value] | None = None


class Lookahead(Value):
    """How the `search` bot is to weigh one decision."""

    candidates: Sequence[Command]
    """The few legal commands that deserve playouts. The first is played unless another does better."""
    playout: Callable[[Any, Any, Callable[[Any, Any], Any]], int]
    """Given a resampled state, a candidate and `play`: how well things turn out for the deciding seat.

    `play(state, command)` gives the next state, and spends one command of the budget.
    """
    budget: int
    """The default number of commands to simulate, which should take well under a tenth of a second."""


class Game(Protocol[OptionsT, StateT, CommandT, EventT, ShownT, ViewT]):
    """One revision of one game's rules. Nothing here does I/O, reads a clock or changes its arguments."""

    id: str
    title: str
    revision: int
    seat_counts: tuple[int, ...]
    """In rising order. The first is the default."""
    schema: Schema
    """Not public: it serves the log and the server, and may change."""
    rulebook: str
    """Markdown, in which each rule is a list item that opens with its id and mark in bold."""
    scenarios: Mapping[str, str]
    """Built-in option files in TOML, by name."""
    choices_complete: bool
    """False if `choices` is only a menu, and other commands can be legal too."""

    def __hash__(self) -> int:
        """By identity, so that what is derived from a game's types can be cached."""

    def read_options(self, table: Mapping[str, object]) -> OptionsT:
        """Options from a table as people write it. What it leaves out keeps its default."""

    def complete(self, options: OptionsT, seats: int) -> OptionsT:
        """Spells out every default, for the log's header. Completing twice changes nothing."""

    def initial(self, options: OptionsT, seats: int) -> StateT:
        """The state before set-up, which holds no secret. Refuses impossible or unbounded options."""

    def start(self, state: StateT, chance: Chance) -> tuple[EventT, ...]:
        """The set-up."""

    def prompt(self, state: StateT) -> Question | None:
        """None before set-up and at the end. Who is asked depends on public facts alone."""

    def choices(self, state: StateT) -> Sequence[CommandT]:
        """Legal answers to the prompt, the default among them, in a stable order."""

    def check(self, state: StateT, seat: Seat, command: CommandT) -> None:
        """Raises Refusal unless the command is legal. Having no chance, it cannot reveal a roll."""

    def decide(self, state: StateT, seat: Seat, command: CommandT, chance: Chance) -> tuple[EventT, ...]:
        """All that follows from a legal command, up to the next prompt. It does not check again."""

    def concede(self, state: StateT, seat: Seat) -> tuple[EventT, ...]:
        """A resignation or forfeit. It either ends the game or leaves the prompt as it is."""

    def evolve(self, state: StateT, event: EventT) -> StateT:
        """The reducer. It trusts the event, and draws nothing."""

    def outcome(self, state: StateT) -> Outcome | None: ...

    def view(self, state: StateT, viewer: Viewer) -> ViewT:
        """All that the viewer may know. It works before set-up too."""

    def show(self, event: EventT, viewer: Viewer) -> ShownT | None:
        """The event as the viewer may see it. None hides it from everyone alike."""

    def resample(self, view: ViewT, rng: Dice) -> StateT:
        """A whole state that fits the view, with its secrets drawn afresh."""

    def notation(self, command: CommandT) -> str: ...

    def parse(self, text: str) -> CommandT:
        """The inverse of `notation`, forgiving of case and spacing. Raises a MALFORMED Refusal."""

    def group(self, command: CommandT) -> str:
        """The heading under which a menu lists the choice."""

    def narrate(self, event: ShownT, initial: StateT, names: Sequence[str]) -> str:
        """A sentence. `initial` is the state before set-up, for the names of things that never change."""

    def render(self, view: ViewT, names: Sequence[str], colour: bool) -> str:
        """The view in 80 columns. Colour is ANSI, and never the only sign of anything."""

    def greedy(self, view: ViewT, choices: Sequence[CommandT], rng: Dice) -> CommandT:
        """The heuristic bot's answer."""

    def lookahead(self, view: ViewT, choices: Sequence[CommandT], rng: Dice) -> Lookahead:
        """What the `search` bot needs to know of this game. Not public: it may change with the bot."""


@runtime_checkable
class Previews(Protocol):
    """Offered by a game whose commands a frontend builds up piece by piece."""

    def preview(self, view: Any, seat: Viewer, command: Any) -> Value:
        """What a whole or partial command would involve, on anyone's turn, as `Schema.preview`."""


AnyGame = Game[Any, Any, Any, Any, Any, Any]
