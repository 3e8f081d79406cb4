"""The base class of games, which supplies everything but the rules."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from gnome_core.chance import Chance, Dice
from gnome_core.game import Lookahead, Schema
from gnome_core.kit import default_bots, default_notation, default_text
from gnome_core.options import from_table
from gnome_core.options.resolve import merged
from gnome_core.refusal import Code, Refusal, check_turn
from gnome_core.text.phrases import hint, quoted
from gnome_core.values import Outcome, Question, Seat, Viewer


class BaseGame(ABC):
    """One revision of one game's rules. `gnome_core.Game` gives the contract of each member.

    A subclass sets `id`, `title`, `seat_counts` and `schema`, and writes the abstract methods. The next
    revision is a subclass of that, which raises `revision` and replaces only what differs.
    """

    id: str
    title: str
    seat_counts: tuple[int, ...]
    schema: Schema
    revision: int = 1
    rulebook: str = ""
    scenarios: Mapping[str, str] = MappingProxyType({})
    choices_complete: bool = True
    cooperative: bool = False
    """Whether the seats win or lose together. A tournament of such a game is a league."""
    defaults: Mapping[str, object] = MappingProxyType({})
    """The options whose default in this revision is not the one in their class, as a file would give them."""

    @abstractmethod
    def initial(self, options: Any, seats: int) -> Any: ...

    @abstractmethod
    def prompt(self, state: Any) -> Question | None: ...

    @abstractmethod
    def choices(self, state: Any) -> Sequence[Any]: ...

    @abstractmethod
    def decide(self, state: Any, seat: Seat, command: Any, chance: Chance) -> tuple[Any, ...]: ...

    @abstractmethod
    def concede(self, state: Any, seat: Seat) -> tuple[Any, ...]: ...

    @abstractmethod
    def evolve(self, state: Any, event: Any) -> Any: ...

    @abstractmethod
    def outcome(self, state: Any) -> Outcome | None: ...

    def read_options(self, table: Mapping[str, object]) -> Any:
        return from_table.read(merged(self.defaults, table), self.schema.options)

    def complete(self, options: Any, seats: int) -> Any:
        return options

    def start(self, state: Any, chance: Chance) -> tuple[Any, ...]:
        return ()

    def check(self, state: Any, seat: Seat, command: Any) -> None:
        """By default, a command is legal if it is among the choices."""
        question = self.prompt(state)
        check_turn(question, seat)
        if question and command not in (choices := self.choices(state)):
            advice = hint("", [self.notation(each) for each in choices])
            message = f"{quoted(self.notation(command))} is not legal now. {advice}"
            raise Refusal(Code.NOT_ALLOWED, question.rule, message)

    def view(self, state: Any, viewer: Viewer) -> Any:
        """By default, everyone sees the whole state, but only if `schema.view` says so by naming its type."""
        if not isinstance(state, self.schema.view):
            raise NotImplementedError(
                f"{self.title} has a view that is not its state, so it must write view()."
            )
        return state

    def show(self, event: Any, viewer: Viewer) -> Any:
        """By default, everyone sees the events in `schema.shown`, and nobody sees the others."""
        return event if isinstance(event, self.schema.shown) else None

    def resample(self, view: Any, rng: Dice) -> Any:
        """By default, the view is the state. A game with secrets writes this, or its bots play at random."""
        if type(self).view is not BaseGame.view:
            raise NotImplementedError(f"{self.title} has secrets, and has not written resample().")
        return view

    def notation(self, command: Any) -> str:
        return default_notation.notation(command)

    def parse(self, text: str) -> Any:
        return default_notation.parse(text, self.schema.commands)

    def group(self, command: Any) -> str:
        return self.notation(command).split()[0]

    def narrate(self, event: Any, initial: Any, names: Sequence[str]) -> str:
        return default_text.narrate(event, names)

    def render(self, view: Any, names: Sequence[str], colour: bool) -> str:
        return default_text.render(view, names)

    def greedy(self, view: Any, choices: Sequence[Any], rng: Dice) -> Any:
        return default_bots.greedy(self, view, choices, rng)

    def lookahead(self, view: Any, choices: Sequence[Any], rng: Dice) -> Lookahead:
        return default_bots.lookahead(self, view, choices, rng)

    def __repr__(self) -> str:
        return f"<Game {self.id}, revision {self.revision}>"
