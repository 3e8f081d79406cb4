"""What a game must offer: a few facts and some pure functions. `kit.BaseGame` supplies many of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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
    """A game's types, from which the log's codec and the wire's converter are derived."""

    options: type[Value]
    commands: Any
    """The type of the game's command, or a union of several."""
    events: Any
    """The type or union of the events that the log holds, secrets included."""
    shown: Any
    """The type or union of the events that `show` returns to viewers."""
    view: type[Value]
    preview: type[Value] | None = None


class Lookahead(Value):
    """Tells the `search` bot how to weigh one decision."""

    candidates: Sequence[Command]
    """The few legal commands that deserve playouts. The first is played unless another does better."""
    playout: Callable[[Any, Any, Callable[[Any, Any], Any]], int]
    """Takes a resampled state, a candidate and `play`, and says how well it turns out for the deciding seat.

    `play(state, command)` returns the next state, and spends one command of the budget.
    """
    budget: int
    """The default number of commands to simulate, which should take well under a tenth of a second."""


class Game(Protocol[OptionsT, StateT, CommandT, EventT, ShownT, ViewT]):
    """One revision of one game's rules. Nothing here does I/O, reads a clock or changes its arguments."""

    id: str
    title: str
    revision: int
    seat_counts: tuple[int, ...]
    """The numbers of seats that can play, in rising order. The first is the default."""
    schema: Schema
    rulebook: str
    """The rules in Markdown. Each rule is a list item that opens with its id and mark in bold."""
    scenarios: Mapping[str, str]
    """The built-in option files, in TOML, by name."""
    choices_complete: bool
    """This is False if `choices` is only a menu, and other commands can be legal too."""

    def __hash__(self) -> int:
        """A game is hashed by identity, so that what is derived from its types can be cached."""

    def read_options(self, table: Mapping[str, object]) -> OptionsT:
        """Reads options from a table as people write it. What the table leaves out gets its default."""

    def complete(self, options: OptionsT, seats: int) -> OptionsT:
        """Spells out every default, for the log's header. Completing twice changes nothing."""

    def initial(self, options: OptionsT, seats: int) -> StateT:
        """Returns the state before set-up, which holds no secret. Refuses impossible or unbounded options."""

    def start(self, state: StateT, chance: Chance) -> tuple[EventT, ...]:
        """Returns the events of the set-up, such as the first deal."""

    def prompt(self, state: StateT) -> Question | None:
        """Says which seat must answer, or None at the end. Who is asked must depend on public facts alone."""

    def choices(self, state: StateT) -> Sequence[CommandT]:
        """Lists the legal answers to the prompt, the default among them, in a stable order."""

    def check(self, state: StateT, seat: Seat, command: CommandT) -> None:
        """Raises Refusal unless the command is legal. It is given no dice, so it cannot reveal a roll."""

    def decide(self, state: StateT, seat: Seat, command: CommandT, chance: Chance) -> tuple[EventT, ...]:
        """Returns all the events that follow from a legal command, up to the next prompt."""

    def concede(self, state: StateT, seat: Seat) -> tuple[EventT, ...]:
        """Returns the events of a resignation or forfeit, which end the game or leave the prompt as it is."""

    def evolve(self, state: StateT, event: EventT) -> StateT:
        """The reducer, which returns the state after an event. It trusts the event, and rolls nothing."""

    def outcome(self, state: StateT) -> Outcome | None:
        """Says how the game ended, or None while it goes on."""

    def view(self, state: StateT, viewer: Viewer) -> ViewT:
        """Returns all that the viewer may know. It must work before set-up too."""

    def show(self, event: EventT, viewer: Viewer) -> ShownT | None:
        """Returns the event as the viewer may see it. An event may be None only if it is so for everyone."""

    def resample(self, view: ViewT, rng: Dice) -> StateT:
        """Returns a whole state that fits the view, with its secrets drawn afresh."""

    def notation(self, command: CommandT) -> str:
        """Writes a command as one line of text, which is what a seat signs."""

    def parse(self, text: str) -> CommandT:
        """Reads what `notation` writes, in any case and spacing. Raises a MALFORMED Refusal."""

    def group(self, command: CommandT) -> str:
        """Returns the heading under which a menu lists the choice."""

    def narrate(self, event: ShownT, initial: StateT, names: Sequence[str]) -> str:
        """Returns the event as a sentence. `initial` is the state before set-up, for the names of things."""

    def render(self, view: ViewT, names: Sequence[str], colour: bool) -> str:
        """Draws the view in 80 columns. Colour is ANSI, and must never be the only sign of anything."""

    def greedy(self, view: ViewT, choices: Sequence[CommandT], rng: Dice) -> CommandT:
        """Returns the heuristic bot's answer."""

    def lookahead(self, view: ViewT, choices: Sequence[CommandT], rng: Dice) -> Lookahead:
        """Tells the `search` bot about this decision. It is not public, and may change with that bot."""


@runtime_checkable
class Previews(Protocol):
    """A game offers this if a frontend builds its commands up piece by piece."""

    def preview(self, view: Any, seat: Viewer, command: Any) -> Value:
        """Says what a whole or partial command would involve, on anyone's turn, as a `Schema.preview`."""


class Stories(Protocol):
    """A game offers this if one command causes more events than a player wants to read one by one."""

    def story(self, shown: Sequence[Any], initial: Any, names: Sequence[str]) -> Sequence[str]:
        """Returns a text for each of an entry's shown events, from the arguments that `narrate` takes.

        The event that opens a passage gets the whole passage in brief, and the others get an empty text.
        """


class Statistic(Value):
    """Something that a game counted in one match. Counts with the same topic and name are added together."""

    topic: str
    """The heading under which it is listed and plotted, such as "Losses by cause"."""
    name: str
    count: int
    out_of: int | None = None
    """With this, the count is reported as a share of it. Without, it is reported as a mean for each match."""


@runtime_checkable
class Statistics(Protocol):
    """A game offers this to add its own statistics to those of `gnomes simulate`."""

    def statistics(self, state: Any, events: Sequence[Any]) -> Iterable[Statistic]:
        """Counts what happened in a finished match, from its last state and all its events, secret or not.

        A share must be given even when its count is 0, or its `out_of` is missing from the total.
        """


AnyGame = Game[Any, Any, Any, Any, Any, Any]


def is_cooperative(game: AnyGame) -> bool:
    """Whether the seats win or lose together, which a game declares with `cooperative = True`."""
    return bool(getattr(game, "cooperative", False))
