"""Tests each call when it is used as intended."""

import json
from hashlib import sha256
from queue import SimpleQueue

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

import gnome_core as gnomes
from gnome_api.v1 import match_pb2, rules_service_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_client import CallFailed
from gnome_server.wire.games import wire_for
from tests.server.raw_requests import METHODS, command, failure, play_stream, status
from tests.servers import Table


def test_health_and_reflection(served):
    with grpc.insecure_channel(served.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health_pb2.HealthCheckResponse.SERVING
        reflected = ProtoReflectionDescriptorDatabase(channel)
        for service in {method.containing_service for method in METHODS.values()}:
            assert service.full_name in reflected.get_services()
            assert reflected.FindFileContainingSymbol(service.full_name).name == service.file.name


def test_list_games(client):
    listed = client.call(rules_service_pb2.ListGamesRequest())
    assert tuple(game.id for game in listed.games) == gnomes.GAME_IDS
    sweet = listed.games[0]
    assert (list(sweet.seat_counts), sweet.revision, sweet.default_options.sweet.stall_turns) == (
        [3, 4],
        2,
        6,
    )
    assert {rule.id for rule in sweet.rules} == {f"S{n}" for n in range(1, 34)}
    assert (sweet.rules[21].mark, sweet.rules[21].text[:27]) == ("P", "A gnome, wild-gnome or doub")


def test_list_games_describes_the_files_and_any_revision(client):
    newest = client.call(rules_service_pb2.ListGamesRequest()).games[-1]
    assert set(newest.descriptions) == {*newest.scenarios, *newest.armies}
    assert newest.descriptions["skirmish"] == "A short battle for a crossroads."
    first = client.call(rules_service_pb2.ListGamesRequest(rules=1)).games[-1]
    assert (first.id, first.revision, first.armies, first.rules[-1].id) == ("wars", 1, [], "W50")
    assert not client.call(rules_service_pb2.ListGamesRequest(rules=99)).games


def test_an_army_is_a_name_or_the_text_of_a_file(client):
    mine = '\ufeffname = "Mine"\r\nunits = [{ name = "Few", figures = { rifleman = 2 } }]'
    request = pb.CreateMatchRequest(game="wars", scenario="pitched", armies=[mine, "Swiss"])
    options = client.get_match(client.call(request).match_id).snapshot.view.wars.options
    assert (options.title, [army.name for army in options.armies]) == ("Pitched battle", ["Mine", "Swiss"])


@pytest.mark.parametrize(
    ("game", "armies", "message"),
    [
        ("wars", ["swiss", "name = "], r"armies\[1\].*not valid TOML"),
        ("wars", ["swis"], "swiss"),
        ("wars", ["swiss"] * 3, "one for each side"),
        ("sweet", ["swiss"], "has none"),
    ],
)
def test_a_wrong_army_is_refused(client, game, armies, message):
    with pytest.raises(CallFailed, match=message):
        client.call(pb.CreateMatchRequest(game=game, armies=armies))


@pytest.mark.parametrize(
    ("rules", "given", "meant"), [(2, None, True), (2, False, False), (1, None, False), (1, True, True)]
)
@pytest.mark.parametrize("scenario_text", ["", "deals = 2"])
def test_an_absent_option_has_its_revisions_default_and_false_is_not_absent(
    client, rules, given, meant, scenario_text
):
    options = {"sweet": {"teams": False, "last_draw_ends_at_once": given}}
    created = client.create_match("sweet", options=options, scenario_text=scenario_text, rules=rules)
    view = client.get_match(created.match_id).snapshot.view
    assert view.sweet.options.last_draw_ends_at_once is meant


@pytest.mark.parametrize("game", ["sweet", "wars"])
def test_the_complete_options_of_a_revision_choose_it_unless_another_is_named(client, game):
    def revision_for(options, **more):
        created = client.create_match(game, options=options, **more)
        return json.loads(client.get_match(created.match_id).header)["rules"]

    first, second = (gnomes.new_match(game, rules=rules) for rules in (1, 2))
    old, new = (wire_for(each.game).options.pack(each.header.options) for each in (first, second))
    partial = {game: {"stall_turns": 6} if game == "sweet" else {"turns": 6}}
    assert [revision_for(each) for each in (old, new, partial)] == [1, 2, 2]
    assert revision_for(old, rules=2) == 2


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_client_that_knows_no_rules_plays_against_the_hosts_bots(client, game):
    created = client.create_match(game, bots=["", *["random"] * (gnomes.find_game(game).seat_counts[0] - 1)])
    seat = client.join(created.match_id, created.invites[0], "Ada")
    last = seat.play(
        lambda update: update.snapshot.prompt.choices[update.seq % len(update.snapshot.prompt.choices)]
    )
    log = client.export_log(created.match_id)
    report = client.verify_log(log, seat.receipts, seat.ticket.host_key)
    assert (report.valid, report.verdict, report.outcome) == (True, replay_pb.VERDICT_VALID, last.outcome)
    assert (report.signed_by, report.receipts_checked) == (seat.ticket.host_key, len(seat.receipts))
    assert gnomes.load(log).export() == log


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_typed_commands_play_as_the_library_does_on_the_same_seed(client, game):
    table, local = Table(client, game, seed="typed"), gnomes.new_match(game, seed="typed")
    for _ in range(12):
        if local.prompt:
            table.move(lambda prompt: prompt.choices[-1].command)
            local = local.submit(local.prompt.seat, local.choices[-1])
    assert gnomes.load(table.finish()).at(local.seq).state == local.state


def test_the_header_spells_out_typed_and_written_options(client):
    created = client.create_match(
        "sweet", 4, scenario_text="Teams = true\ndeals = 9", options={"sweet": {"deals": 1}}
    )
    header = json.loads(client.get_match(created.match_id).header)
    assert (
        header["options"]
        == json.loads(
            gnomes.new_match("sweet", 4, options={"teams": True, "deals": 1}).save().splitlines()[0]
        )["options"]
    )
    assert (header["match_id"], header["seed_source"]) == (created.match_id, "host")


def test_a_typed_option_overrides_a_written_one_even_with_its_default(client):
    created = client.create_match("sweet", scenario_text="deals = 9", options={"sweet": {"deals": 3}})
    assert json.loads(client.get_match(created.match_id).header)["options"]["deals"] == 3


def test_seats_join_in_any_order_and_the_last_starts_play(client):
    created = client.create_match("sweet")
    for seat in (2, 0, 1):
        found = client.get_match(created.match_id)
        assert (found.snapshot.status, found.snapshot.HasField("prompt")) == (match_pb2.STATUS_JOINING, False)
        request = pb.JoinMatchRequest(match_id=created.match_id, invite=created.invites[seat], entropy="AB")
        request.header_hash = sha256(found.header).hexdigest()
        assert client.call(request).seat == seat
    snapshot = client.get_match(created.match_id).snapshot
    assert (snapshot.status, snapshot.prompt.id, snapshot.prompt.hash) == (
        match_pb2.STATUS_PLAYING,
        3,
        snapshot.hash,
    )


def test_validate_judges_the_turn_first_and_changes_nothing(client):
    table = Table(client)
    assert table.seats[0].validate("Pick  FIRE") == pb.ValidateCommandResponse(legal=True, text="pick fire")
    refusals = [
        table.seats[seat].validate(text).refusal for seat, text in ((1, "nonsense"), (0, "draw"), (0, "pik"))
    ]
    assert [(each.code, each.rule) for each in refusals] == [
        ("NOT_YOUR_TURN", "S4"),
        ("WRONG_PHASE", "S4"),
        ("MALFORMED", ""),
    ]
    assert table.snapshot().seq == 3


def test_another_seats_resignation_leaves_the_prompt_open(client):
    table = Table(client)
    seat, prompt = table.prompted()
    table.seats[2].resign()
    assert seat.snapshot().prompt == prompt
    assert seat.submit(prompt, prompt.default).seq == 5
    assert failure(table.seats[2].resign).code == "CONCEDED"


def test_list_matches_filters_and_pages_newest_first(server):
    client = server.client
    ids = [client.create_match("sweet").match_id for _ in range(4)]
    (done := Table(client)).finish()
    first = client.call(pb.ListMatchesRequest(status=match_pb2.STATUS_JOINING, game="sweet", page_size=3))
    rest = client.call(
        pb.ListMatchesRequest(status=match_pb2.STATUS_JOINING, page_token=first.next_page_token)
    )
    assert ([each.match_id for each in (*first.matches, *rest.matches)], rest.next_page_token) == (
        ids[::-1],
        "",
    )
    (finished,) = client.call(pb.ListMatchesRequest(status=match_pb2.STATUS_FINISHED)).matches
    assert (finished.match_id, finished.names[1], finished.outcome) == (
        done.id,
        "Player 1",
        done.snapshot().outcome,
    )


def test_play_answers_each_command_and_a_refusal_does_not_end_it(client):
    table, outgoing = Table(client), SimpleQueue()
    seat, prompt = table.prompted()
    responses = play_stream(client, seat.ticket.token, iter(outgoing.get, None))
    outgoing.put(pb.PlayRequest(open={"match_id": table.id, "after_seq": 3}))
    assert next(responses).update.snapshot.prompt == prompt
    good = command(table, prompt)
    for request in (command(table, prompt, text="draw"), command(table, prompt, match_id="other")):
        outgoing.put(pb.PlayRequest(command=request))
    assert [(each.refusal.code, each.status_code) for each in (next(responses), next(responses))] == [
        ("WRONG_PHASE", grpc.StatusCode.FAILED_PRECONDITION.value[0]),
        ("MALFORMED", grpc.StatusCode.INVALID_ARGUMENT.value[0]),
    ]
    outgoing.put(pb.PlayRequest(command=good))
    answers = {each.WhichOneof("kind"): each for each in (next(responses), next(responses))}
    assert answers["update"].update.hash == answers["receipt"].receipt.hash
    assert client.call(good, seat.ticket.token).receipt == answers["receipt"].receipt
    outgoing.put(None)
    table.finish()
    assert list(responses)[-1].update.snapshot.status == match_pb2.STATUS_FINISHED


def test_replay_gives_a_range_as_a_viewer_saw_it_from_the_store_or_a_file(client):
    table = Table(client)
    table.move()
    then = table.seats[1].snapshot()
    log = table.finish()
    for source in ({"match_id": table.id}, {"log": log}):
        request = replay_pb.ReplayMatchRequest(
            after_seq=2, until_seq=4, viewer=1, include_text=True, **source
        )
        updates = [each.update for each in client.stream(request)]
        assert [update.seq for update in updates] == [3, 4]
        assert updates[1].snapshot == then
    assert (
        status(client.stream, replay_pb.ReplayMatchRequest(match_id=table.id, viewer=3)) == "INVALID_ARGUMENT"
    )
    forged = replay_pb.ReplayMatchRequest(log=log.replace(b'"element":"light"', b'"element":"sea"', 1))
    assert failure(client.stream, forged).details == {"seq": "4", "kind": "chain"}


def test_a_log_larger_than_grpcs_default_message_is_exported_and_verified(served):
    with served.client() as client, grpc.insecure_channel(served.address) as plain:
        created = client.create_match("sweet", 4, bots=["random"] * 4, options={"sweet": {"deals": 100}})
        while (snapshot := client.get_match(created.match_id).snapshot).HasField("prompt"):
            next(client.watch(created.match_id, after_seq=snapshot.seq))
        log = type(client)(plain).export_log(created.match_id)
        assert len(log) > 4 * 1024 * 1024
        assert client.verify_log(log).valid
