"""`gnomes play`, through pipes and in a real terminal."""

import io
import json
import os
import pty
import re
import select
import shlex
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_cli.main import main
from gnome_cli.play.menu import Menu, next_words
from tests.play import finished, play_on
from tests.servers import GNOMES, ServerProcess

SWEET = ("sweet", "--seed", "1", "--option", "deals=1")
CARD = re.compile(r"(?:light|fire|sea|forest)-\w+-\w+")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def play(monkeypatch, capsys):
    """Runs the command in this process with that input, and returns all that it printed."""

    def play(typed, *flags, code=0):
        data = typed if isinstance(typed, bytes) else typed.encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert main(["play", *map(str, flags)]) == code
        return "".join(capsys.readouterr())

    return play


def saved(name="game.jsonl"):
    return gnomes.load(Path(name).read_bytes())


class Screen:
    """Drives the command in a terminal of its own."""

    def __init__(self, terminal):
        self._terminal, self._unread = terminal, b""

    def type(self, keys):
        os.write(self._terminal, keys.encode())

    def until(self, text):
        """Waits for that text, and returns all that was shown between the last call and it."""
        while text.encode() not in self._unread:
            assert select.select([self._terminal], [], [], 60)[0], self._unread
            self._unread += os.read(self._terminal, 65536)
        shown, _, self._unread = self._unread.partition(text.encode())
        return shown.decode()


@contextmanager
def screen(*flags):
    ours, theirs = pty.openpty()
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    with subprocess.Popen(
        [*GNOMES, "play", *flags], stdin=theirs, stdout=theirs, stderr=theirs, env=env
    ) as process:
        try:
            yield Screen(ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.parametrize("hosted", [False, True], ids=["local", "hosted"])
@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_every_game_is_played_to_its_end_by_numbers(game, hosted, play, served):
    flags = (
        *(SWEET if game == "sweet" else (game, "--seed", 1)),
        *(("--server", served.address) if hosted else ()),
    )
    shown = play("1\n" * 5000, *flags, "--bots", "passive", "--save", "game.jsonl")
    match = saved()
    assert gnomes.verify(match.export()).valid
    shown, _, advice = shown.rpartition("To check the log: gnomes ")
    assert advice.startswith("verify game.jsonl --receipts " if hosted else "verify game.jsonl\n")
    assert main(shlex.split(advice)) == 0
    flattened = " ".join(shown.split())
    assert all(" ".join(sentence.split()) in flattened for sentence in match.narrate(0))
    assert max(len(line) for line in shown.splitlines()) <= 80


@pytest.mark.parametrize(("answer", "blocks"), [("", 5), ("n", None)])
def test_a_person_at_a_terminal_is_offered_the_balanced_scenario(answer, blocks):
    with screen("sweet", "--save", "game.jsonl") as shown:
        shown.until("Play it?")
        shown.type(f"{answer}\n")
        shown.until("Seat 0>")
        assert saved().view().seats[0].blocks_left == blocks


@pytest.mark.parametrize("hosted", [False, True], ids=["local", "hosted"])
@pytest.mark.parametrize(
    ("flags", "at_once", "blocks"),
    [((), True, None), (("--scenario", "balanced", "--option", "last_draw_ends_at_once=false"), False, 5)],
)
def test_a_script_gets_the_options_that_it_asked_for(flags, at_once, blocks, hosted, play, served):
    play(
        "resign\n", "sweet", *flags, *(("--server", served.address) if hosted else ()), "--save", "game.jsonl"
    )
    assert saved().header.options.last_draw_ends_at_once is at_once
    assert saved().at(0).view().seats[0].blocks_left == blocks


def test_a_mistake_is_explained_and_costs_nothing(play):
    shown = play(
        "draw\nrule s4\npik fire\n5\n0\n²\n\nrule zzz\nhelp\nhint\npick\n", *SWEET, "--save", "game.jsonl"
    )
    assert 'See "rule S4".' in shown
    assert re.search(r"rule s4\nS4 \(printed", shown)
    assert 'Did you mean "pick"?' in shown
    assert shown.count("The choices are numbered from 1 to 4.") == 2
    assert 'No rule has "zzz".' in shown
    assert "take one CARD CARD" in shown
    assert "The greedy bot would type: pick " in shown
    assert shown.count("pick  1 light   2 fire    3 sea     4 forest") == 2
    assert saved().seq == 3


def test_a_long_group_is_folded_until_its_heading_or_first_words_are_typed(play):
    folded, whole, some = play("1\nTake One\ntake one sea-sword-shield\n", *SWEET).split("Seat 0> ")[1:4]
    assert '2–21 type "take one" to list them' in folded
    assert re.findall(r"\d+", whole) == [str(number) for number in range(2, 22)]
    assert re.findall(r"\d+ (\S+)", some) == ["sea-sword-shield"] * 4


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff PICK\tFire \r\n\r\n01\r\nEnd",
        "pick fire\rdraw\rend\r",
        "pick fire\r\ndraw\r\nend".encode("utf-16"),
    ],
)
def test_input_reads_the_same_however_it_was_typed_or_saved(typed, play):
    play("pick fire\ndraw\nend\n", *SWEET, "--save", "clean.jsonl")
    play(typed, *SWEET, "--save", "game.jsonl")
    assert saved() == saved("clean.jsonl")
    assert saved().seq > 7


def test_a_resumed_match_goes_on_as_if_it_had_never_stopped(play):
    flags = (*SWEET, "--bots", "random,human,greedy", "--name", "Ada")
    play("1\n" * 6, *flags, "--save", "whole.jsonl")
    first = play("1\n1\nquit\n1\n", *flags).split()[-1]
    assert "/data/gnome-rules/saves/" in first
    shown = play("1\nsave whole.jsonl\nsave no/where\nsave my game.jsonl\n1\n", "--resume", first)
    assert "whole.jsonl exists already" in shown
    assert "no/where: No such file" in shown
    assert shown.endswith("gnomes play --resume 'my game.jsonl'\n")
    play("1\n1\n", "--resume", "my game.jsonl")
    assert saved("my game.jsonl") == saved("whole.jsonl")
    assert saved("whole.jsonl").names == ("random-0", "Ada", "greedy-2")
    assert Path("my game.jsonl").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ((), ("Seat 0", "greedy-1", "greedy-2")),
        (("--bots", " Random ", "--seats", 4), ("Seat 0", "random-1", "random-2", "random-3")),
        (("--bots", "random,passive,greedy"), ("Seat 0", "random-1", "passive-2", "greedy-3")),
        (("--bots", "human,random", "--names", "Ada, Bo"), ("Ada", "Bo", "random-2")),
    ],
)
def test_people_take_the_seats_that_the_bots_leave(flags, names, play):
    play("", "sweet", *flags, "--save", "game.jsonl")
    assert saved().names == names


@pytest.mark.parametrize(
    ("flags", "typed", "message"),
    [
        ((), "", "Name a game"),
        (("swet",), "", 'Did you mean "sweet"?'),
        (("sweet", "--bots", "gredy"), "", 'Did you mean "greedy"?'),
        (("sweet", "--bots", "guest"), "", "give --server"),
        (("sweet", "--bots", "random,random,random,random", "--seats", 3), "", "4 players for 3 seats"),
        (("sweet", "--names", "Ada,Bo"), "", "2 names for 1 person"),
        (("sweet", "--name", "greedy-0"), "", "the name of a bot"),
        (("sweet", "--save", "over.jsonl"), "", "exists already"),
        (("--join", "match", "invite"), "", "--join needs --server"),
        (("--resume", "absent.jsonl"), "", "absent.jsonl: No such file"),
        (("--resume", "over.jsonl"), "", "the match is finished"),
        (("--resume", "broken.jsonl"), "", "broken.jsonl: "),
        (("sweet", "--resume", "over.jsonl", "--seed", 1), "", "leave out GAME and --seed"),
        (("sweet",), "x" * 70_000, "longer than the limit"),
        (("sweet",), "\n".encode("utf-16-be") * 2**20, "limited to 1 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_usage_gets_one_line_and_harms_no_file(flags, typed, message, play, tmp_path):
    over = finished("sweet").export()
    (tmp_path / "over.jsonl").write_bytes(over)
    (tmp_path / "broken.jsonl").write_bytes(over[:-200])
    assert message in play(typed, *flags, code=2).splitlines()[-1]
    assert (tmp_path / "over.jsonl").read_bytes() == over


def test_a_seat_on_a_server_is_resumed_from_a_file_saved_again_by_an_editor(play, served):
    play("pick fire\n", *SWEET, "--server", served.address, "--save", "seat.jsonl")
    seats = json.loads(Path("seat.jsonl").read_text())
    Path("seat.jsonl").write_text(json.dumps(seats, indent=2), "utf-16")
    assert "Seat 0 draws " in play("draw\nresign\n", "--resume", "seat.jsonl")
    assert saved("seat.jsonl").outcome
    seats["tickets"][0]["private_key"] = "oops"
    Path("damaged.jsonl").write_text(json.dumps(seats))
    assert "a key or token in it is damaged" in play("", "--resume", "damaged.jsonl", code=2)


def test_names_and_typed_text_cannot_send_control_codes(play):
    shown = play("\x1b[2J\nrule \x1b[2J\nsave no/\x1b[2J\n1\n", *SWEET, "--name", "\x1b[2JAda")
    assert "\x1b" not in shown
    assert "\\x1b[2JAda picks light" in shown


@pytest.mark.parametrize("hosted", [False, True], ids=["local", "hosted"])
def test_in_hot_seat_each_is_shown_only_what_their_own_seat_may_see(hosted, play, served):
    flags = ("--bots", "human", "--names", "0,1,2", *(("--server", served.address) if hosted else ()))
    turns = re.findall(r"--- (\d) ---\n(.*?)(?=\n--- |\Z)", play("1\n" * 15, *SWEET, *flags), re.DOTALL)
    assert len(turns) > 6
    match = gnomes.new_match("sweet", seed=1, options={"deals": 1})
    for seat, text in turns:
        for shown in text.split(f"\n{seat}> ")[:-1]:
            assert match.prompt.seat == int(seat)
            known = CARD.findall(" ".join(match.narrate(int(seat))))
            assert set(match.view(int(seat)).hand) <= set(CARD.findall(shown)) <= set(known)
            match = match.submit(int(seat), match.choices[0])
        assert not CARD.search(text.split(f"\n{seat}> ")[-1])


def test_people_with_nothing_to_hide_just_take_turns(play):
    shown = play("1\n" * 6, "awakens", "--bots", "human", "--names", "Ada,Bo", "--seed", 1)
    assert ("Bo> 1" in shown, "--- Bo ---" in shown, shown.count("Ada joins")) == (True, False, 1)


def test_a_terminal_completes_words_and_is_wiped_between_players():
    hands = [set(gnomes.new_match("sweet", seed=1).view(seat).hand) for seat in (0, 1)]
    with screen(*SWEET, "--bots", "human", "--names", "Ada,Bo,Cy") as terminal:
        assert not CARD.search(terminal.until("who presses Enter"))
        terminal.type("\r")
        assert hands[0] <= set(CARD.findall(terminal.until("Ada>")))
        terminal.type("pick fi\t")
        terminal.until("re")
        terminal.type("\r")
        terminal.until("\x1b[2J\x1b[3J")
        assert not CARD.search(terminal.until("who presses Enter"))
        terminal.type("\r")
        shown = terminal.until("Bo>")
        assert "Ada picks fire" in shown
        assert set(CARD.findall(shown)) & hands[0] <= hands[1]
        terminal.type("\x03")
        terminal.until("To play on: gnomes play --resume")


def test_a_guest_joins_leaves_and_comes_back_while_the_host_outlasts_a_restart(tmp_path):
    with (
        ServerProcess(tmp_path) as server,
        screen(*SWEET, "--bots", "guest,passive", "--name", "Ada", "--server", server.address) as host,
    ):
        host.until("joins with:")
        _, *command = host.until("Gnome sweet").split()
        host.until("Waiting for seat 1 to join.")
        with screen(*command[1:], "--name", "Bo", "--save", "bo.jsonl") as guest:
            guest.until("Waiting for Ada.")
        assert json.loads((tmp_path / "bo.jsonl").read_text())["server"] == server.address
        host.until("Ada>")
        server.kill()
        host.type("pick fire\r")
        host.until("Reconnecting")
        server.start()
        assert "Ada picks fire" in host.until("Waiting for Bo.")
        with screen("--resume", "bo.jsonl") as guest:
            guest.until("Bo>")
            guest.type("pick fire\r")
            guest.until('already picked fire. See "rule S4".')
            guest.until("Bo>")
            guest.type("pick sea\r")
            host.until("Bo picks sea")


@given(game=st.sampled_from(gnomes.GAME_IDS), seq=st.integers(4, 30), width=st.integers(60, 110))
def test_every_choice_has_one_number_and_can_be_listed_and_completed(game, seq, width):
    match = play_on(gnomes.new_match(game, seed=width), until=seq)
    if not match.prompt:
        return
    menu, texts = Menu(match.game, match.choices), [match.game.notation(each) for each in match.choices]
    assert sorted(menu.numbered(str(number + 1)) for number in range(len(texts))) == sorted(texts)
    listed = " ".join(menu.lines(width, False, menu.items)).split()
    for item in menu.items[:: len(texts) // 5 + 1]:
        *done, last = item.text.split()
        assert str(item.number) in listed
        assert item in menu.starting(item.group.upper())
        assert last in next_words(" ".join([*done, last[:1]]), texts)


@pytest.mark.parametrize("hosted", [False, True])
def test_a_battle_is_told_in_brief_and_can_be_measured_and_mapped(play, request, hosted):
    server = ["--server", request.getfixturevalue("served").address] if hosted else []
    flags = ["--scenario", "pitched", "--army", "swiss", "--army", "russian", "--seats", 4, "--seed", 1]
    typed = "preview deploy 24,30\npreview 99\npreview 2\n2\ndetail\nmap numbers\nmap north\n"
    story, _, asked = play(typed, "wars", *flags, *server).partition("> detail")
    assert story.count("Refused: ") == 3
    assert "a number from 1 to" in story
    assert "It is legal." in story
    assert "Uri Rifles deploy." in story
    assert "deploy around" not in story
    assert "Uri Rifles deploy around 23.69,5.88." in asked
    assert re.search(r"\|.*A0.*\|", asked)
    assert 'Expected "map", ' in asked
