"""Hands, the deck, seeds and tokens reach nobody who may not see them."""

import json
import re
import stat
from itertools import islice

import pytest
from msgspec.structs import replace

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1.rules_service_pb2 import ListGamesRequest
from gnome_client import CallFailed
from gnome_core.games import sweet
from gnome_core.log.records import SeedSource
from gnome_server.hosting.matches.creation import NewMatch
from tests.server.raw_requests import METHODS, ManySeats, command, failure, new_id, opening, play_stream
from tests.servers import ManualTime, ServerThread, Table, eventually

REAL_START = sweet.GAME.start
ABOUT_MATCHES = [
    name for name, method in METHODS.items() if method.containing_service.name != "TournamentService"
]


def with_other_secrets(state, chance):
    """Makes the same deal, except for the hands of seats 1 and 2 and all but the top of the pile."""
    (dealt,) = REAL_START(state, chance)
    hands = (dealt.hands[0], dealt.hands[2], dealt.hands[1])
    assert hands != dealt.hands
    return (replace(dealt, hands=hands, pile=dealt.pile[:2] + dealt.pile[:1:-1]),)


def all_responses(server, table, token):
    """Returns each call's response or error. Play and PlayMany are made as seat 0 too."""
    client, id, prompt = server.client, table.id, table.snapshot().prompt
    seq, guess = table.snapshot().seq, "block fire-bow-dagger"

    requests = [
        ListGamesRequest(),
        pb.CreateMatchRequest(game="none"),
        pb.GetMatchRequest(match_id=id),
        pb.ListMatchesRequest(),
        pb.JoinMatchRequest(match_id=id, invite=table.created.invites[1]),
        command(table, prompt, text=guess),
        pb.ValidateCommandRequest(match_id=id, text=guess),
        pb.PreviewCommandRequest(match_id=id, text=guess),
        pb.ResignMatchRequest(match_id=id, signature="00" * 64),
        pb.RematchRequest(match_id=id),
        pb.WatchMatchRequest(match_id=id, include_text=True),
        pb.AbortMatchRequest(match_id=id, reason="r" * 999),
        pb.PauseMatchRequest(match_id=id, reason="r" * 999),
        pb.ResumeMatchRequest(match_id=id),
        pb.InspectMatchRequest(match_id=id),
        pb.DeleteMatchRequest(match_id=id),
        replay_pb.ExportLogRequest(match_id=id),
        replay_pb.VerifyLogRequest(log=client.get_match(id, table.created.owner_token).header),
        replay_pb.ReplayMatchRequest(match_id=id, viewer=1),
    ]
    first = iter([pb.PlayRequest(open={"match_id": id})])
    responses = {"Play": list(islice(play_stream(client, table.seats[0].ticket.token, first), seq))}
    with ManySeats(client) as many:
        forms = [{}, {"json": True}, {"prompts_only": True}, {"prompts_only": True, "json": True}]
        many.send(*(opening(n, table.seats[0], include_text=True, **form) for n, form in enumerate(forms)))
        many.send(opening(4, table.seats[0], token=token, prompts_only=True))
        responses["PlayMany"] = [
            many.next(n) for n, count in enumerate((seq, seq, 1, 1, 1)) for _ in range(count)
        ]
    for request in requests:
        name = type(request).__name__.removesuffix("Request")
        try:
            streams = METHODS[name].server_streaming
            responses[name] = (
                list(islice(client.stream(request, token), seq)) if streams else client.call(request, token)
            )
        except CallFailed as failed:
            responses[name] = (failed.status, failed.message, failed.details)
    assert sorted(responses) == sorted(ABOUT_MATCHES), "a new call must be added here"
    return {name: re.sub("[0-9a-f]{32,}", "#", repr(answer)) for name, answer in responses.items()}


@pytest.mark.parametrize("private", [False, True])
def test_twin_matches_look_the_same_to_a_seat_a_spectator_the_owner_and_the_operator(
    tmp_path, monkeypatch, private
):
    received = []
    for twin, start in enumerate((REAL_START, with_other_secrets)):
        monkeypatch.setattr(sweet.GAME, "start", start, raising=False)
        with ServerThread(tmp_path / f"{twin}.db", ManualTime()) as server:
            table = Table(server.client, seed="twins", private=private)
            for _ in range(9):  # Three picks, then each seat draws and ends its turn.
                table.move()
            tokens = [table.seats[0].ticket.token, "", table.created.owner_token, server.host.tokens.operator]
            if private:
                tokens += [table.created.spectator_token, table.created.invites[0]]
            received.append([all_responses(server, table, token) for token in tokens])
            received.append(table.seats[1].snapshot().view)
    assert received[0] == received[2]
    assert received[1] != received[3], "the twins do differ, for those who may know"


def test_no_call_tells_a_stranger_anything_of_a_private_match(tmp_path):
    """These two matches differ in their seeds and in how far they have come, which a spectator would see."""
    received = []
    for moves in (1, 4):
        with ServerThread(tmp_path / f"{moves}.db", ManualTime()) as server:
            table = Table(server.client, private=True)
            for _ in range(moves):
                table.move()
            for token in ("", table.created.invites[0]):
                responses = all_responses(server, table, token)
                # These two are made with seat 0's token. The tests of tokens show that they need it.
                del responses["Play"], responses["PlayMany"]
                received.append(responses)
    assert received[:2] == received[2:]


def test_only_the_prompted_seat_is_sent_choices(client):
    table = Table(client)
    prompts = [seat.snapshot().prompt for seat in table.seats] + [table.snapshot().prompt]
    assert [(len(each.choices), each.HasField("default")) for each in prompts] == [
        (4, True),
        *[(0, False)] * 3,
    ]


def test_an_unfinished_match_cannot_be_exported_or_replayed(client):
    table = Table(client)
    assert failure(client.export_log, table.id).code == "MATCH_NOT_OVER"
    replay = replay_pb.ReplayMatchRequest(match_id=table.id, viewer=0)
    assert failure(client.stream, replay, table.seats[0].ticket.token).code == "MATCH_NOT_OVER"


def test_an_invite_works_once_and_shows_no_hand(client):
    table = Table(client)
    assert failure(client.join, table.id, table.created.invites[0]).status.name == "PERMISSION_DENIED"
    assert client.get_match(table.id, table.created.invites[0]).snapshot == table.snapshot()


def test_no_two_matches_get_the_same_seed(client):
    headers = [json.loads(client.get_match(client.create_match("sweet").match_id).header) for _ in range(20)]
    assert len({header["seed_commitment"] for header in headers}) == 20


def test_the_servers_log_and_the_export_hold_no_token_request_id_or_card(served, client):
    table = Table(client, seed="a secret text", request_id=(request_id := new_id()))
    seat, prompt = table.prompted()
    failure(seat.submit, prompt, "block fire-bow-dagger")
    exported = table.finish().decode()
    logged = served.stderr.read_text()
    assert table.id in logged
    assert all(json.loads(line)["event"] for line in logged.splitlines())
    tokens = [table.created.owner_token, *table.created.invites, *(each.ticket.token for each in table.seats)]
    for secret in (*tokens, request_id, request_id.replace("-", ""), "a secret text"):
        assert secret not in logged + exported
    assert json.loads(exported.splitlines()[-1])["seed"] not in logged
    assert "bow-dagger" not in logged


def test_only_its_owner_can_read_the_database(served):
    files = [served.db.with_name(served.db.name + suffix) for suffix in ("", "-wal", "-shm")]
    assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600] * 3


def test_a_match_on_a_shared_seed_is_hidden_until_the_seed_is_revealed(server):
    host, client = server.host, server.client
    options = gnomes.new_match("sweet").header.options
    new = NewMatch(sweet.GAME, 3, options, ("", "random", "random"), None, b"s" * 32, SeedSource.SHARED)
    id = server.run(host.create(host.tokens.request_key("test", new_id(), b""), new)).match_id
    seat = client.join(id, host.tokens.invite(id, 0))
    assert failure(client.get_match, id).code == failure(client.watch, id).code == "HIDDEN"
    seat.resign()
    eventually(lambda: seat.snapshot().HasField("outcome"))
    for request in (replay_pb.ExportLogRequest(match_id=id), replay_pb.ReplayMatchRequest(match_id=id)):
        assert failure(client.stream, request, seat.ticket.token).code == "HIDDEN"
    server.run(host.store.reveal([id]))
    assert gnomes.verify(client.export_log(id)).valid


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_dry_run_does_not_change_what_chance_gives(client, game):
    views = []
    for dry_runs in (0, 3):
        table = Table(client, game, seed="dry")
        for _ in range(5):
            seat, prompt = table.prompted()
            assert all(seat.validate(prompt.default).legal for _ in range(dry_runs))
            seat.submit(prompt, prompt.default)
        views.append([seat.snapshot().view for seat in table.seats])
    assert views[0] == views[1]
