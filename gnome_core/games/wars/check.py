"""Checks that a command is legal."""

from gnome_core.games.wars.choices import prompt
from gnome_core.games.wars.commands import WarsCommand
from gnome_core.games.wars.rules.legality import check_answer
from gnome_core.games.wars.state import State
from gnome_core.refusal import check_turn
from gnome_core.values import Seat


def check(state: State, seat: Seat, command: WarsCommand) -> None:
    question = prompt(state)
    check_turn(question, seat)
    assert question
    check_answer(state, question, command)
