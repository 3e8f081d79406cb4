"""Nim with a die: take from one stone up to the number rolled. Whoever takes the last stone wins."""

from typing import Annotated

from gnome_core import kit


class Options(kit.Value):
    stones: Annotated[int, kit.Meta(ge=1, le=200)] = 21


class State(kit.Value):
    stones: int
    seat: kit.Seat = 0
    limit: int = 0
    winner: kit.Seat | None = None


class Take(kit.Command, tag="take"):
    count: int


class Rolled(kit.Event, tag="rolled"):
    reveals = True
    seat: kit.Seat
    die: kit.Roll


class Took(kit.Event, tag="took"):
    seat: kit.Seat
    count: int


class Won(kit.Event, tag="won"):
    seat: kit.Seat


Events = Rolled | Took | Won


class Nim(kit.BaseGame):
    id = "nim"
    title = "Nim with a die"
    seat_counts = (2,)
    schema = kit.Schema(options=Options, commands=Take, events=Events, shown=Events, view=State)

    def initial(self, options: Options, seats: int) -> State:
        return State(options.stones)

    def start(self, state: State, chance: kit.Chance) -> tuple[Events, ...]:
        return (self.roll(0, state.stones, chance),)

    def prompt(self, state: State) -> kit.Question | None:
        return kit.Question(state.seat, "take", "", default=Take(1)) if state.limit else None

    def choices(self, state: State) -> list[Take]:
        return [Take(count) for count in range(1, min(state.limit, state.stones) + 1)]

    def decide(self, state: State, seat: kit.Seat, command: Take, chance: kit.Chance) -> tuple[Events, ...]:
        left = state.stones - command.count
        return Took(seat, command.count), self.roll(1 - seat, left, chance) if left else Won(seat)

    def roll(self, seat: kit.Seat, stones: int, chance: kit.Chance) -> Rolled:
        face = chance.stream(f"stones/{stones}").die(6)  # No two turns may share a label.
        return Rolled(seat, kit.Roll(sides=6, faces=(face,), modifier=0, needed=None, purpose="limit"))

    def concede(self, state: State, seat: kit.Seat) -> tuple[Events, ...]:
        return (Won(1 - seat),)

    def evolve(self, state: State, event: Events) -> State:
        match event:
            case Rolled(seat, die):
                return kit.replace(state, seat=seat, limit=die.faces[0])
            case Took(_, count):
                return kit.replace(state, stones=state.stones - count)
            case Won(seat):
                return kit.replace(state, limit=0, winner=seat)

    def outcome(self, state: State) -> kit.Outcome | None:
        if state.winner is None:
            return None
        ranks, scores = ((1, 2), (1, 0)) if state.winner == 0 else ((2, 1), (0, 1))
        return kit.Outcome(ranks, scores, winners=(state.winner,), reason="won")


GAME = Nim()
