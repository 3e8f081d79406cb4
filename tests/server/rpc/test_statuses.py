"""Tests the status of each kind of bad request. None gets UNKNOWN or INTERNAL, or changes a log."""

import json

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from hypothesis import given, settings
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_api.v1 import game_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_client import CallFailed
from tests.server.raw_requests import METHODS, command, failure, new_id, raw, status
from tests.servers import Table


@pytest.fixture(scope="module")
def table(client):
    table = Table(client)
    table.move()
    yield table
    assert table.snapshot().seq == 4


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"text": "pik fire"}, "INVALID_ARGUMENT", 'Did you mean "pick"?'),
        ({"text": "x" * 70_000}, "INVALID_ARGUMENT", "text has 70,000 characters"),
        ({"text": None}, "INVALID_ARGUMENT", "neither text nor command"),
        ({"command": {"sweet": {"pick": {}}}}, "INVALID_ARGUMENT", "ELEMENT_UNSPECIFIED"),
        ({"request_id": "1"}, "INVALID_ARGUMENT", "request_id"),
        ({"prompt_id": 0}, "INVALID_ARGUMENT", "prompt_id"),
        ({"signature": "zz"}, "INVALID_ARGUMENT", "signature must be 64 bytes"),
        ({"signature": "00" * 64}, "INVALID_ARGUMENT", "joined with a key"),
        ({"text": "pick light"}, "FAILED_PRECONDITION", "already picked light. (S4)"),
        ({"prompt_id": 3}, "ABORTED", "with entry 4: it was answered"),
        ({"prompt_id": 99}, "ABORTED", "not open"),
        ({"text": "x" * 2**20}, "RESOURCE_EXHAUSTED", "limit is 1,048,576"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(client, table, fields, status, words):
    seat, prompt = table.prompted()
    failed = failure(client.call, command(table, prompt, **fields), seat.ticket.token)
    assert (failed.status.name, words in failed.message) == (status, True), failed


def test_a_refusal_carries_its_code_and_rule(client, table):
    _, prompt = table.prompted()
    failed = failure(client.call, command(table, prompt), table.seats[0].ticket.token)
    assert (failed.status.name, failed.code, failed.rule) == ("FAILED_PRECONDITION", "NOT_YOUR_TURN", "S4")


def test_only_the_seats_own_token_can_play(client, table):
    seat, prompt = table.prompted()
    request, token = command(table, prompt), seat.ticket.token
    assert status(client.call, request) == "UNAUTHENTICATED"
    forged = table.seats[0].ticket.token.replace("seat0", "seat1")
    others = (Table(client).seats[1].ticket.token, table.created.owner_token, table.created.invites[1])
    for wrong in ("nonsense", token[:-1], forged, *others):
        assert status(client.call, request, wrong) == "PERMISSION_DENIED"
    assert status(client.get_match, table.id, forged) == "PERMISSION_DENIED"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"game": "swete"}, 'Did you mean "sweet"?'),
        ({"seats": 5}, "seats: Gnome sweet Gnome is for 3 or 4, not 5"),
        ({"bots": ["gredy"]}, 'Did you mean "greedy"?'),
        ({"bots": ["random"] * 4}, "4 are named, for 3 seats"),
        ({"options": {"sweet": {"deals": 0}}}, "deals"),
        ({"options": {"sweet": {"teams": True}}}, "teams need 4 seats"),
        ({"scenario_text": "deal = 1"}, 'deal: no such key. Did you mean "deals"?'),
        ({"scenario_text": "a = " + "[" * 40 + "]" * 40}, "deeper than the limit of 32"),
        ({"scenario": "grand"}, "no scenario"),
        ({"seed": "s" * 2000}, "limit is 1,024"),
        ({"clock": {"bank_ms": -1}}, "bank_ms"),
        ({"clock": {}}, "neither bank_ms nor grace_ms"),
    ],
)
def test_a_bad_creation_is_refused_with_its_cause(client, fields, words):
    failed = failure(client.call, pb.CreateMatchRequest(**{"game": "sweet"} | fields))
    assert (failed.status.name, words in failed.message) == ("INVALID_ARGUMENT", True), failed


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"name": "n" * 65}, "INVALID_ARGUMENT", "limit is 64"),
        ({"entropy": "abc"}, "INVALID_ARGUMENT", "entropy must be up to 32 bytes"),
        ({"entropy": "ab"}, "INVALID_ARGUMENT", "hash of the header"),
        ({"header_hash": "0" * 64}, "FAILED_PRECONDITION", "another header"),
        ({"public_key": "00" * 32}, "INVALID_ARGUMENT", "not an Ed25519 key"),
        ({"invite": ""}, "UNAUTHENTICATED", "invites"),
        ({"invite": "invite0-00"}, "PERMISSION_DENIED", "not valid"),
    ],
)
def test_a_bad_join_does_not_use_up_the_invite(client, fields, status, words):
    created = client.create_match("sweet")
    failed = failure(
        client.call,
        pb.JoinMatchRequest(**{"match_id": created.match_id, "invite": created.invites[0]} | fields),
    )
    assert (failed.status.name, words in failed.message) == (status, True), failed
    assert client.join(created.match_id, created.invites[0], "🍄" * 64).receipts[0].seq == 1


def test_a_missing_match_and_a_future_entry_are_refused(client, table):
    assert status(client.get_match, "nothing") == "NOT_FOUND"
    assert status(client.get_match, "") == status(client.get_match, "x" * 65) == "INVALID_ARGUMENT"
    assert status(client.watch, table.id, after_seq=5) == "INVALID_ARGUMENT"


def test_a_log_may_be_64_mib_and_no_more(client):
    assert client.verify_log(b" " * 2**26).fault.message == "The file is empty."
    for size in (2**26 + 1, 2**26 + 2**21):
        assert status(client.call, replay_pb.VerifyLogRequest(log=b" " * size)) == "RESOURCE_EXHAUSTED"


@pytest.mark.parametrize("name", METHODS)
def test_bytes_that_are_not_a_request_are_an_invalid_argument(client, name):
    method, garbage = METHODS[name], b"\x0a\xff\xff"
    with pytest.raises(grpc.RpcError) as caught:
        list(raw(client, name)(iter([garbage]) if method.client_streaming else garbage))
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def any_value(field):
    if field.message_type:
        one = any_fields(field.message_type)
    elif field.type == FieldDescriptor.TYPE_STRING:
        one = st.text(max_size=8) | st.sampled_from(["\0", "00" * 32, "sweet", "random"])
    elif field.type == FieldDescriptor.TYPE_BYTES:
        one = st.binary(max_size=8)
    elif field.type == FieldDescriptor.TYPE_BOOL:
        one = st.booleans()
    else:
        signed = field.cpp_type in (FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_INT64)
        one = st.integers(0, 5) | st.sampled_from([2**31 - 1, 1000, *([-1] if signed else [])])
    return st.lists(one, max_size=3) if field.is_repeated else one


def any_fields(message):
    fields = [
        each
        for each in message.fields
        if not (each.message_type and each.message_type.GetOptions().map_entry)
    ]
    return st.fixed_dictionaries({}, optional={field.name: any_value(field) for field in fields})


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if not method.client_streaming])
def test_no_request_causes_an_internal_error(client, name):
    method, table = METHODS[name], Table(client)
    table.finish()

    @settings(max_examples=25)
    @given(any_fields(method.input_type))
    def ask(fields):
        plausible = {"request_id": new_id(), "match_id": table.id}
        fields |= {key: value for key, value in plausible.items() if key in method.input_type.fields_by_name}
        request, token = GetMessageClass(method.input_type)(**fields), table.seats[0].ticket.token
        assert_no_fault(
            lambda: (
                list(client.stream(request, token))
                if method.server_streaming
                else client.call(request, token)
            )
        )

    ask()


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_no_typed_command_or_options_cause_an_internal_error(client, game):
    seat, _ = Table(client, game, seed="typed").prompted()
    commands, options = (
        each.DESCRIPTOR.fields_by_name[game].message_type for each in (game_pb2.Command, game_pb2.Options)
    )

    @settings(max_examples=40)
    @given(any_fields(commands), any_fields(options))
    def ask(command, options):
        assert_no_fault(lambda: seat.validate(game_pb2.Command(**{game: command})))
        assert_no_fault(lambda: seat.preview(game_pb2.Command(**{game: command})))
        assert_no_fault(lambda: client.create_match(game, options={game: options}))

    ask()


def assert_no_fault(call):
    try:
        call()
    except CallFailed as failed:
        if failed.status.name in ("UNKNOWN", "INTERNAL") or not (
            failed.code and failed.message.isprintable()
        ):
            raise


def test_part_of_a_table_of_options_keeps_the_rest_of_the_scenarios(client):
    given = {"sweet": {"points": {"joker": 9, "wild_gnome": 1}, "max_blocks": {"four_seats": 0}}}
    created = client.call(pb.CreateMatchRequest(game="sweet", scenario="balanced", options=given))
    hosted = json.loads(client.get_match(created.match_id).header)["options"]
    assert [hosted["points"][key] for key in ("joker", "wild_gnome", "wild_element")] == [9, 1, 4]
    assert hosted["max_blocks"] == {"three_seats": 5, "four_seats": 0}
    for options in (given, given["sweet"]):
        local = gnomes.new_match("sweet", scenario="balanced", options=options)
        assert json.loads(local.save().splitlines()[0])["options"] == hosted
