"""A game from another package, and its second rules revision, through a real server."""

import asyncio
import json
from uuid import uuid4

import pytest
from google.protobuf.json_format import MessageToDict

from gnome_api.v1 import game_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.replay_service_pb2 import VERDICT_VALID, VerifyLogRequest
from gnome_api.v1.rules_service_pb2 import ListGamesRequest
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest
from gnome_cli.server_flags import stored_token
from gnome_client import CallFailed
from tests import plugins
from tests.servers import ServerProcess, Table, eventually


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nim")
    server = ServerProcess(folder, env=plugins.install_nim_with_revision_2(folder / "packages"))
    with server, server.client(patience=0) as client:
        yield client


def generic(value, game="nim"):
    return {"generic": {"game": game, "json": json.dumps(value, sort_keys=True, separators=(",", ":"))}}


def play_to_the_end(table):
    while table.snapshot().HasField("prompt"):
        table.move(lambda prompt: prompt.choices[-1].command)
    log = table.client.export_log(table.id)
    assert table.client.call(VerifyLogRequest(log=log)).verdict == VERDICT_VALID
    return [json.loads(line) for line in log.splitlines()]


def test_a_match_keeps_revision_1_through_an_upgrade_beside_a_match_of_revision_2(tmp_path):
    packages = tmp_path / "packages"
    with ServerProcess(tmp_path, env=plugins.install_nim(packages)) as server, server.client() as client:
        old = Table(client, "nim", sign=True)
        old.move()
        server.stop()
        plugins.install_nim_with_revision_2(packages)
        server.start()
        new, chosen = Table(client, "nim", sign=True), Table(client, "nim", rules=1)

        new.move(lambda prompt: "spill")
        for table in (old, chosen):
            for move in ("spill", game_pb2.Command(**generic({"type": "spill"}))):
                with pytest.raises(CallFailed) as failed:
                    table.move(lambda prompt, move=move: move)
                assert failed.value.code == "MALFORMED"
        logs = [play_to_the_end(table) for table in (old, new, chosen)]
    headers = [(log[0]["rules"], log[0]["options"]) for log in logs]
    assert headers == [(1, {"stones": 21}), (2, {"stones": 30, "spill": 7}), (1, {"stones": 21})]
    assert logs[1][3]["events"][0] == {"type": "spilled", "seat": 0}


def test_creating_a_tournament_can_be_retried_after_an_upgrade(tmp_path):
    packages = tmp_path / "packages"
    entrants = [{"name": name, "remote": True} for name in ("north", "south")]
    definition = json.dumps({"game": "nim", "format": "swiss", "entrants": entrants})
    request = CreateTournamentRequest(request_id=str(uuid4()), definition=definition)
    with ServerProcess(tmp_path, env=plugins.install_nim(packages)) as server, server.client() as client:
        token = asyncio.run(stored_token(str(server.db)))
        first = client.call(request, token)
        server.stop()
        plugins.install_nim_with_revision_2(packages)
        server.start()
        assert client.call(request, token) == first


def test_the_game_is_listed_with_its_revisions_and_options(client):
    game = client.call(ListGamesRequest()).games[-1]
    assert (game.id, game.revision, game.revisions, list(game.rules)) == ("nim", 2, [1, 2], [])
    assert MessageToDict(game.default_options) == generic({"stones": 30, "spill": 7})


def test_options_views_choices_and_events_travel_as_json(client):
    table = Table(client, "nim", options=generic({"stones": 21}))
    seat, prompt = table.prompted()
    assert MessageToDict(prompt.default.command) == generic({"type": "take", "count": 1})
    seq = seat.submit(prompt, prompt.default.command).seq
    update = next(client.watch(table.id, after_seq=seq - 1, include_text=True))
    took = generic({"type": "took", "seat": 0, "count": 1})
    assert MessageToDict(update.events[0]) == {"text": "Player 0 took: count 1.", **took}
    assert json.loads(update.snapshot.view.generic.json)["stones"] == 20
    assert "Stones: 20" in update.snapshot.text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"rules": 3}, "no rules revision 3"),
        ({"rules": 1, "options": generic({"spill": 2})}, "spill: it needs rules revision 2"),
        ({"options": generic({"stones": 1.5})}, "stones"),
        ({"options": generic({"stones": float("nan")})}, "options cannot be read"),
        ({"options": generic([1])}, "options cannot be read"),
        ({"options": {"generic": {"json": '{"stones":' + "[" * 100_000}}}, "options cannot be read"),
        ({"options": generic({"stones": 0})}, "stones"),
        ({"options": generic({"pebbles": 1})}, "pebbles"),
        ({"options": generic({}, "chess")}, 'must be for nim, not "chess"'),
        ({"options": {"sweet": {}}}, "not sweet"),
    ],
)
def test_a_bad_request_names_its_cause(client, fields, message):
    with pytest.raises(CallFailed, match=message):
        client.create_match("nim", **fields)


def test_the_servers_own_bots_play_it(client):
    match_id = client.create_match("nim", bots=["search:50", "greedy"]).match_id
    eventually(lambda: client.get_match(match_id).snapshot.HasField("outcome"))
    assert client.call(pb.ListMatchesRequest(game="nim")).matches[0].outcome.reason == "won"
