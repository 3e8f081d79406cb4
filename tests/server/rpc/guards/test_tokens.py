"""Tries every call on both endpoints with a missing, a forged, another seat's and another match's token."""

import pytest
from google.protobuf.message_factory import GetMessageClass

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest, GetTournamentRequest
from tests.server.endpoints import endpoint_of
from tests.server.raw_requests import METHODS, new_id
from tests.servers import ServerThread, Table, eventually

NONE, DENIED, OK, PRECONDITION = "UNAUTHENTICATED", "PERMISSION_DENIED", "OK", "FAILED_PRECONDITION"
DEFINITION = 'game = "sweet"\nformat = "round-robin"\n' + "".join(
    f'[[entrants]]\nname = "{name}"\nremote = true\n' for name in "abc"
)

# The statuses for: no token, a forged one, seat 1's while seat 0 is asked, and seat 0's of another match.
FOR_ANYONE = (OK, OK, OK, OK)
FOR_OTHERS = (NONE, DENIED, DENIED, DENIED)
EXPECTED = {
    **dict.fromkeys(["ListGames", "CreateMatch", "ListMatches", "VerifyLog"], FOR_ANYONE),
    **dict.fromkeys(["GetTournament", "ListTournaments", "WatchStandings", "ExportTournament"], FOR_ANYONE),
    **dict.fromkeys(["GetMatch", "WatchMatch"], (OK, DENIED, OK, DENIED)),
    **dict.fromkeys(
        ["ExportLog", "ReplayMatch", "PreviewCommand"], (PRECONDITION, DENIED, PRECONDITION, DENIED)
    ),
    "PlayMany": (
        NONE,
        DENIED,
        OK,
        DENIED,
    ),  # These are the statuses of the seat, as the stream needs no token.
    **dict.fromkeys(["SubmitCommand", "Rematch"], (NONE, DENIED, PRECONDITION, DENIED)),
    # Seat 1 may do these, but only as itself.
    **dict.fromkeys(
        ["ValidateCommand", "Play", "ResignMatch", "ForfeitAssignment"], (NONE, DENIED, OK, DENIED)
    ),
    **dict.fromkeys(["JoinMatch", "AbortMatch", "PauseMatch", "ResumeMatch", "InspectMatch"], FOR_OTHERS),
    **dict.fromkeys(
        ["CreateTournament", "SealTournament", "MixBeacon", "ListEntrantTokens", "WatchAssignments"],
        FOR_OTHERS,
    ),
    **dict.fromkeys(["DeleteMatch", "OrderReplay", "EnterTournament", "FinishTournament"], FOR_OTHERS),
    **dict.fromkeys(["PauseTournament", "ResumeTournament", "AmendResult"], FOR_OTHERS),
    **dict.fromkeys(["WithdrawEntrant", "DisqualifyEntrant", "RenewLease"], FOR_OTHERS),
}


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """A server, a tournament that waits for its entrants, and another match."""
    with ServerThread(tmp_path_factory.mktemp("tokens") / "db", serving={"web_port": 0}) as server:
        event = server.client.call(
            CreateTournamentRequest(definition=DEFINITION), server.host.tokens.operator
        )
        eventually(lambda: standing(server, event).matches)
        yield server, event, Table(server.client)


def standing(server, event):
    return server.client.call(GetTournamentRequest(tournament_id=event.tournament_id)).tournament


def request_for(method, table, event, token):
    """Returns a request that would succeed with the right token."""
    if method.name == "Play":
        return pb.PlayRequest(open={"match_id": table.id})
    if method.name == "PlayMany":
        return pb.PlayManyRequest(requests=[{"open": {"match_id": table.id, "token": token}}])
    ids = {"request_id": new_id(), "match_id": table.id, "tournament_id": event.tournament_id}
    rest = {"game": "sweet", "prompt_id": 3, "text": "pick sea", "invite": token, "definition": DEFINITION}
    rest |= {"reason": "a test", "entrant": "a", "match": 1, "ranks": [1, 2, 3]}
    known = method.input_type.fields_by_name
    return GetMessageClass(method.input_type)(
        **{key: each for key, each in (ids | rest).items() if key in known}
    )


on_every_call = pytest.mark.parametrize(
    ("name", "endpoint"),
    [
        (name, endpoint)
        for name, method in METHODS.items()
        for endpoint in ("grpc", "web")
        if endpoint == "grpc" or not method.client_streaming
    ],
)


@pytest.fixture(scope="module")
def private(hosted):
    """Two private matches."""
    return Table(hosted[0].client, private=True), Table(hosted[0].client, private=True)


@on_every_call
def test_a_private_match_is_shown_only_to_its_own_tokens(hosted, private, name, endpoint):
    (server, event, _), (table, other) = hosted, private

    def status(token):
        return endpoint_of(server, endpoint).status(request_for(METHODS[name], table, event, token), token)

    in_public, denied = EXPECTED[name][:2]
    shows_the_match = denied == DENIED and in_public != NONE
    assert status("") == (NONE if shows_the_match else in_public)
    assert status(table.created.spectator_token) == (in_public if shows_the_match else denied)
    forged = table.created.spectator_token.replace("spectator", "seat0")
    for token in (table.created.invites[0], other.created.spectator_token, event.tokens[0].token, forged):
        assert status(token) == (OK if name == "WatchAssignments" and token.startswith("entrant") else denied)
    if shows_the_match:
        for token in (table.seats[1].ticket.token, table.created.owner_token, server.host.tokens.operator):
            assert status(token) == in_public
    assert table.snapshot().seq == 3


@on_every_call
def test_a_token_allows_only_the_calls_that_it_is_for(hosted, name, endpoint):
    server, event, other = hosted
    table, before = Table(server.client), standing(server, event).seq

    def status(token):
        return endpoint_of(server, endpoint).status(request_for(METHODS[name], table, event, token), token)

    forged = table.seats[1].ticket.token.replace("seat1", "seat0")
    tokens = ("", forged, table.seats[1].ticket.token, other.seats[0].ticket.token)
    assert tuple(map(status, tokens)) == EXPECTED[name], "a new call must be added to EXPECTED"
    for token in (f"operator-{forged[6:]}", other.created.owner_token, other.created.invites[0]):
        assert status(token) == EXPECTED[name][1]
    assert status(event.tokens[0].token) == (OK if name == "WatchAssignments" else EXPECTED[name][1])

    after, gave_up = table.snapshot(), name in ("ResignMatch", "ForfeitAssignment")
    assert [player.conceded for player in after.players] == [False, gave_up, False]
    assert (after.seq, after.prompt.id, standing(server, event).seq) == (4 if gave_up else 3, 3, before)
