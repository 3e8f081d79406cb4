"""What `gnomes play` does for a person at a real terminal, and never for a script."""

from pathlib import Path

import msgspec
import pytest

import gnome_core as gnomes
from gnome_cli.play.automatic import Automation
from gnome_cli.play.backend import Turn
from gnome_cli.play.lineup import HUMAN, names_one_seat_on
from gnome_cli.play.local import LocalBackend
from tests.cli.test_play import SWEET, saved, screen
from tests.cli.test_play import _in_an_empty_folder as _in_an_empty_folder
from tests.cli.test_play import play as play


def turns(seat=0):
    """Yields the seat's prompts in one deal between greedy bots, each with the match at that moment."""
    match = gnomes.new_match("sweet", seed=1, options={"deals": 1})
    while match.prompt:
        if match.prompt.seat == seat:
            turn = LocalBackend(match, [HUMAN] * 3).poll()
            assert isinstance(turn, Turn)
            yield match, turn
        match = match.submit(match.prompt.seat, match.suggest())


def test_help_says_how_to_win_what_cards_do_and_the_terms(play):
    start, general, cards, terms, _ = play("help\nhelp cards\nhelp terms\n", *SWEET).split("Seat 0> ")
    assert "highest total" not in start
    assert "highest total" in general
    assert "fire: Blocks a fire element set" in cards
    assert "Deals: 1. How many deals" in terms


def test_only_a_prompt_with_one_legal_answer_is_answered_and_by_default_only_against_bots():
    game = gnomes.find_game("sweet")
    against_bots, among_people = Automation(game, True), Automation(game, False)
    for match, turn in turns():
        assert against_bots.answer(turn) == (match.choices[0] if len(match.choices) == 1 else None)
        assert among_people.answer(turn) is None
        assert against_bots.delay_seconds(turn) == 0


def test_among_people_the_delay_is_like_the_players_own_and_spares_the_clock():
    automation = Automation(gnomes.find_game("sweet"), False)
    blocks = {len(match.choices) > 1: turn for match, turn in turns() if turn.kind == "block"}
    for _ in range(12):
        automation.note_thinking(blocks[True], 20)
        automation.note_thinking(blocks[False], 0.1)
    assert 16 <= automation.delay_seconds(blocks[False]) <= 24
    assert automation.delay_seconds(msgspec.structs.replace(blocks[False], seconds_left=8)) == 2


def test_declining_to_block_lasts_for_that_turn_alone():
    automation = Automation(gnomes.find_game("sweet"), False)
    seen, declined = set(), 0
    for match, turn in turns():
        answer, number = automation.answer(turn), match.view().turn
        assert automation.is_declining(turn, "Pass ALL") == (turn.kind == "block")
        assert not automation.is_declining(turn, ",")
        assert (answer is not None) == (turn.kind == "block" and number in seen)
        declined += answer is not None
        if turn.kind == "block":
            automation.decline(turn)
            seen.add(number)
    assert declined
    assert len(seen) > 1


def test_a_rematch_moves_names_and_renumbers_the_rest():
    assert names_one_seat_on(["Ada", "Seat 1", "random-2"]) == ["random-0", "Ada", ""]


def test_a_terminal_plays_forced_moves_and_takes_pass_all_and_auto():
    match = next(match for match, turn in turns() if turn.kind == "block")
    named = gnomes.new_match("sweet", seed=1, options={"deals": 1}, names=["Ada", "greedy-1", "greedy-2"])
    while named.seq < match.seq:
        named = named.submit(named.prompt.seat, named.suggest())
    Path("game.jsonl").write_bytes(named.save())
    with screen("--resume", "game.jsonl") as terminal:
        terminal.until("Playing for you: pass")
        assert 'Type "pass all" if you will not block this turn.' in terminal.until("Ada>")
        terminal.type("pass all\r")
        terminal.until("Ada does not block.")
        terminal.until("Ada>")
        terminal.type("auto off\r")
        terminal.until("You are asked even when")


@pytest.mark.parametrize("hosted", [False, True], ids=["local", "hosted"])
def test_a_terminal_teaches_guards_moves_and_offers_a_rematch(hosted, request):
    server = ("--private", "--server", request.getfixturevalue("served").address) if hosted else ()
    with screen(*SWEET, *server, "--name", "Ada", "--save", "game.jsonl") as terminal:
        assert "highest total" in terminal.until("Ada>")
        terminal.type("pick fire\rdraw\r")
        terminal.until("What you typed ahead was ignored.")
        assert "Ada draws" not in terminal.until("Ada>")
        for answer, shown in (("", "Ada>"), ("y", "Play again?")):
            terminal.type("resign\r")
            assert "Ada resigns" not in terminal.until("for good?")
            terminal.type(f"{answer}\r")
            terminal.until(shown)
        assert saved().outcome
        terminal.type("y\r")
        assert "greedy-0" in terminal.until("Ada>")
        terminal.type("resign\r")
        terminal.until("for good?")
        terminal.type("yes\r")
        terminal.until("gnomes verify ")
        again = saved(terminal.until(".jsonl") + ".jsonl")
    assert again.names == ("greedy-0", "Ada", "greedy-2")
    assert again.header.options == saved().header.options
