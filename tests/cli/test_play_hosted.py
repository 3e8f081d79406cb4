"""`gnomes play` on a server: tournaments, private matches, invites, terms and time-outs."""

import json
import re
from pathlib import Path

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_cli.play.entrant import Entrant
from tests.cli.test_play import SWEET, saved
from tests.cli.test_play import _in_an_empty_folder as _in_an_empty_folder
from tests.cli.test_play import play as play
from tests.servers import ManualTime, ServerThread

CLUB = """
name = "Club"
game = "sweet"
format = "swiss"
rounds = 2
options = { deals = 1 }
entrants = [{ name = "Ada", person = true }, { name = "Bo", bot = "greedy" }, { name = "Cy", bot = "greedy" }]
"""
LEAGUE = """
name = "Club"
game = "awakens"
format = "league"
rounds = 1
seats = 2
entrants = [{ name = "Ada", person = true }, { name = "Bo", person = true }]
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerThread(tmp_path_factory.mktemp("hosted") / "db", serving={"web_port": 0}) as server:
        yield server


def enter(server, definition):
    request = tournament_pb.CreateTournamentRequest(definition=definition)
    created = server.client.call(request, server.host.tokens.operator)
    return created.tournament_id, created.tokens[0]


def logs(shown):
    return [Path(name).read_bytes() for name in re.findall(r"gnomes verify (\S+)", shown)]


def test_a_person_plays_a_whole_tournament_and_comes_back_to_a_signed_seat(server, play, monkeypatch):
    _, ada = enter(server, CLUB)
    first = play("1\n", "--token", ada.link, "--server", server.address)
    assert "Ada, your rank is 1 of 3 entrants." in first
    assert "If your time runs out" in first
    assert "To play on: run the same command again." in first
    monkeypatch.setenv("GNOMES_TOKEN", ada.token)
    rest = play("1\nresign\nresign\n", "--server", server.address)
    assert re.findall(r"Match (\d): you have seat", rest) == ["1", "2"]
    assert re.search(r"Club is over\.\n.*Ada, your rank is 3 of 3 entrants.\n$", rest, re.DOTALL)
    assert ada.token not in first + rest
    assert len(logs(rest)) == 2
    for log in logs(rest):
        assert gnomes.verify(log).valid
        assert re.search(rb'"public_key":"[0-9a-f]{64}"', log)
    assert "Match" not in play("", "--server", server.address)


def test_a_person_with_several_seats_in_a_match_takes_them_all_and_gets_a_hidden_log_later(
    server, play, monkeypatch
):
    id, ada = enter(server, LEAGUE)
    monkeypatch.setattr(Entrant, "attend", Entrant._play_next_match)  # Ada does not wait for Bo.
    shown = play("resign\nresign\n", "--token", ada.token, "--server", server.address)
    file = re.search(r"To fetch it then: gnomes play --resume (\S+)", shown)[1]
    request = tournament_pb.WithdrawEntrantRequest(tournament_id=id, entrant="Bo", reason="Left")
    server.client.call(request, server.host.tokens.operator)
    list(server.client.stream(tournament_pb.WatchStandingsRequest(tournament_id=id)))
    assert gnomes.verify(*logs(play("", "--resume", file))).valid


def test_a_person_who_was_withdrawn_is_not_kept_waiting(server, play):
    id, ada = enter(server, CLUB)
    request = tournament_pb.WithdrawEntrantRequest(tournament_id=id, entrant="Ada", reason="Left")
    server.client.call(request, server.host.tokens.operator)
    assert "You are withdrawn." in play("", "--token", ada.token, "--server", server.address)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--token", "operator-00"), "not an entrant's token"),
        (("--token", "entrant0.abc-00"), "not valid"),
        (("--token", "entrant0.abc-00", "sweet", "--name", "Ada"), "leave out GAME and --names"),
        (("--join", "match", "invite0-00", "--private"), "leave out --private"),
        (("--join", "match", "invit"), "not an invite"),
    ],
)
def test_a_wrong_token_or_flag_gets_one_line(flags, message, server, play):
    assert message in play("", *flags, "--server", server.address, code=2)


@pytest.mark.parametrize("flags", [("--token", "entrant0.abc-00"), ("sweet", "--private")])
def test_a_token_or_a_private_match_needs_a_server(flags, play):
    assert "--server" in play("", *flags, code=2)


@pytest.mark.parametrize("bots", ["passive", "human"])
def test_a_private_match_is_played_resumed_and_exported_and_no_token_is_shown(bots, server, play):
    flags = ("--bots", bots, "--private", "--server", server.address, "--save", "game.jsonl")
    shown = play("1\n", *SWEET, *flags)
    match_id = json.loads(Path("game.jsonl").read_text())["match_id"]
    assert match_id not in str(server.client.call(pb.ListMatchesRequest()))
    shown += play("resign\n" * 3, "--resume", "game.jsonl")
    assert "Private: yes." in shown
    assert not re.search(r"(seat\d|spectator|owner|invite\d)-[0-9a-f]{8}", shown)
    assert saved().outcome


def test_a_private_match_is_followed_by_a_creator_who_has_no_seat(server, play):
    flags = ("--bots", "passive,passive,passive", "--seats", 3, "--private", "--server", server.address)
    play("", *SWEET, *flags, "--save", "game.jsonl")
    assert saved().outcome


@pytest.mark.parametrize(("private", "message"), [(False, "has been used by Ada"), (True, "has been used")])
def test_a_guest_is_told_the_terms_and_an_invite_works_once(private, message, server, play):
    created = server.client.create_match(
        "sweet", 4, bots=["", *["passive"] * 3], private=private, options={"sweet": {"teams": True}}
    )
    flags = ("--server", server.address, "--join", created.match_id, created.invites[0], "--name", "Ada")
    assert "Partners: Ada and passive-2 against passive-1 and passive-3." in play("", *flags)
    assert message in play("", *flags, code=2)


def test_an_invite_to_a_match_that_was_called_off_says_so(server, play):
    created = server.client.create_match("sweet")
    server.client.call(pb.AbortMatchRequest(match_id=created.match_id, reason="No"), created.owner_token)
    flags = ("--server", server.address, "--join", created.match_id, created.invites[0])
    assert "was called off" in play("", *flags, code=2)


def test_a_player_who_comes_back_is_told_of_the_moves_made_for_them(play, tmp_path):
    with ServerThread(tmp_path / "db", time := ManualTime()) as server:
        clock = {"grace_ms": 60_000, "on_timeout": "ON_TIMEOUT_DEFAULT"}
        created = server.client.create_match("sweet", bots=["", "passive", "passive"], clock=clock, seed="1")
        flags = ("--server", server.address, "--join", created.match_id, created.invites[0])
        shown = play("", *flags, "--name", "Ada", "--save", "game.jsonl")
        assert "Clock: 1 minute for each move." in shown
        assert "made for you" not in shown
        server.loop.call_soon_threadsafe(time.set, time.now() + 61_000)
        next(each for each in server.client.watch(created.match_id) if "out of time" in str(each.events))
        shown = play("1\n", "--resume", "game.jsonl")
        assert shown.count("Ada, your time ran out, so 1 move was made for you.") == 1
        assert "made for you" not in play("", "--resume", "game.jsonl")
