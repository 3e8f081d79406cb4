"""A server refuses a stored log that it cannot read, never appends to it, and goes on serving the rest."""

import re
import time

import pytest

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_core.tournament.log import match_id as tournament_match_id
from gnome_server.hosting.matches import scheduler
from tests.server.damage import entries, sql
from tests.server.raw_requests import command, failure
from tests.server.rpc.guards.test_tokens import DEFINITION
from tests.servers import ManualTime, ServerThread, Table, eventually

HEADER_EDITS = {
    "version": (b'"version":1', b'"version":2', "(format|version) 1"),
    "format": (b'"format":"gnome', b'"format":"other', "(format|version) 1"),
    "game": (b'"game":"sweet"', b'"game":"chess"', 'no game "chess"'),
    "revision": (b'"rules":2', b'"rules":99', "no rules revision 99"),
    "new field": (b'"version":1', b'"version":1,"zone":1', "written by a later release"),
}
each_edit = pytest.mark.parametrize(("old", "new", "words"), HEADER_EDITS.values(), ids=HEADER_EDITS)


def edit_header(db, table, id, old, new):
    where = "match_id = ?" if table == "matches" else "tournament_id = ?"
    [(header,)] = sql(db, f"SELECT header FROM {table} WHERE {where}", id)
    assert old in header
    sql(db, f"UPDATE {table} SET header = ? WHERE {where}", header.replace(old, new), id)


@each_edit
def test_a_match_is_refused_on_every_call_and_nothing_that_is_due_is_logged(db, logged, old, new, words):
    with ServerThread(db, clock := ManualTime(), expire_ms=5000) as server:
        timed, other = (Table(server.client, clock={"bank_ms": 1000}) for _ in range(2))
        seat, prompt = timed.prompted()
        waiting = server.client.create_match("sweet")
    for id in (timed.id, waiting.match_id):
        edit_header(db, "matches", id, old, new)
    before = entries(db, timed.id, waiting.match_id)
    clock.set(clock.now() + 60_000)  # An outage is now due for a refund, and one match for expiry.

    with ServerThread(db, clock, sweep_ms=10, outage_ms=30_000) as server:
        client, operator, about = server.client, server.host.tokens.operator, {"match_id": timed.id}
        clock.set(clock.now() + 2000)
        eventually(lambda: len(entries(db, other.id)[0]) == 6)  # It has been refunded, and timed out.
        for call, request, token in (
            (client.call, pb.GetMatchRequest(**about), ""),
            (client.call, pb.JoinMatchRequest(match_id=waiting.match_id, invite=waiting.invites[0]), ""),
            (client.call, command(timed, prompt), seat.ticket.token),
            (client.call, pb.ValidateCommandRequest(**about, text="pick sea"), seat.ticket.token),
            (client.call, pb.PreviewCommandRequest(**about, text="pick sea"), ""),
            (client.call, pb.ResignMatchRequest(**about), seat.ticket.token),
            (client.call, tournament_pb.ForfeitAssignmentRequest(**about), seat.ticket.token),
            (client.call, pb.AbortMatchRequest(**about), operator),
            (client.call, pb.PauseMatchRequest(**about), operator),
            (client.call, pb.ResumeMatchRequest(**about), operator),
            (client.call, pb.InspectMatchRequest(**about), operator),
            (client.stream, pb.WatchMatchRequest(**about), ""),
            (client.stream, replay_pb.ExportLogRequest(**about), ""),
            (client.stream, replay_pb.ReplayMatchRequest(**about), ""),
        ):
            assert re.search(words, failure(call, request, token).message), type(request).__name__
        assert len(client.call(pb.ListMatchesRequest()).matches) == 3
    assert entries(db, timed.id, waiting.match_id) == before
    assert logged() == ["match unreadable"] * 2


def test_unreadable_matches_that_are_due_do_not_crowd_out_the_others(db, monkeypatch):
    monkeypatch.setattr(scheduler, "_MAX_DUE_PER_SWEEP", 2)
    with ServerThread(db, clock := ManualTime()) as server:
        *unreadable, last = (Table(server.client, clock={"bank_ms": ms}) for ms in (100, 200, 300, 400))
    for table in unreadable:
        edit_header(db, "matches", table.id, b'"rules":2', b'"rules":99')
    with ServerThread(db, clock, sweep_ms=10):
        clock.set(clock.now() + 1000)
        eventually(lambda: len(entries(db, last.id)[0]) == 4)


def test_an_unknown_entry_from_another_server_ends_streams_and_is_not_quoted(url, logged):
    with ServerThread(url, ManualTime(), sweep_ms=10, heartbeat_ms=10) as server:
        table = Table(server.client)
        seat, prompt = table.prompted()
        next(stream := server.client.watch(table.id, after_seq=3))
        line = b'{"seq":4,"by":0,"command":{"type":"secret"}}'
        sql(url, "INSERT INTO entries VALUES (?, 4, ?)", table.id, line)
        for failed in (failure(lambda: stream), failure(seat.submit, prompt, prompt.default)):
            assert (failed.code, "secret" in failed.message) == ("BAD_LOG", False)
    assert (len(entries(url, table.id)[0]), logged()) == (4, ["match unreadable"])


def start_tournament(server):
    """Returns the id of a tournament whose first match has been created, and an entrant's token."""
    request = tournament_pb.CreateTournamentRequest(definition=DEFINITION)
    created = server.client.call(request, server.host.tokens.operator)
    eventually(lambda: server.run(server.host.store.match(tournament_match_id(created.tournament_id, 1))))
    return created.tournament_id, created.tokens[0].token


@each_edit
def test_a_tournament_is_refused_on_every_call_and_is_not_driven(db, logged, old, new, words):
    with ServerThread(db) as server:
        (other, _), (id, entrant) = start_tournament(server), start_tournament(server)
    edit_header(db, "tournaments", id, old, new)
    before = entries(db, id)

    with ServerThread(db) as server:
        client, operator, about = server.client, server.host.tokens.operator, {"tournament_id": id}
        for each in (id, other):  # A driver logs the end of an aborted match.
            client.call(pb.AbortMatchRequest(match_id=tournament_match_id(each, 1)), operator)
        eventually(lambda: b"match_ended" in b"".join(line for (line,) in entries(db, other)[0]))
        ruling = about | {"reason": "a test"}
        for call, request, token in (
            (client.call, tournament_pb.GetTournamentRequest(**about), ""),
            (client.call, tournament_pb.ListEntrantTokensRequest(**about), operator),
            (client.call, tournament_pb.RenewLeaseRequest(**about), operator),
            (client.call, tournament_pb.PauseTournamentRequest(**ruling), operator),
            (client.call, tournament_pb.ResumeTournamentRequest(**ruling), operator),
            (client.call, tournament_pb.WithdrawEntrantRequest(**ruling, entrant="a"), operator),
            (client.call, tournament_pb.DisqualifyEntrantRequest(**ruling, entrant="a"), operator),
            (client.call, tournament_pb.AmendResultRequest(**ruling, match=1, ranks=[1, 2, 3]), operator),
            (client.stream, tournament_pb.WatchStandingsRequest(**about), ""),
            (client.stream, tournament_pb.WatchAssignmentsRequest(), entrant),
            (client.stream, tournament_pb.ExportTournamentRequest(**about), ""),
        ):
            assert re.search(words, failure(call, request, token).message), type(request).__name__
        listed = client.call(tournament_pb.ListTournamentsRequest()).tournaments
        assert [each.tournament_id for each in listed] == [other]
    assert entries(db, id) == before
    assert logged() == ["tournament unreadable"]


def test_a_driver_leaves_an_unreadable_match_of_a_readable_tournament_alone(db, logged):
    with ServerThread(db) as server:
        id, _ = start_tournament(server)
    edit_header(db, "matches", match_id := tournament_match_id(id, 1), b'"rules":2', b'"rules":99')
    with ServerThread(db) as server:
        leaving = tournament_pb.WithdrawEntrantRequest(tournament_id=id, entrant="a", reason="ill")
        server.client.call(leaving, server.host.tokens.operator)
        eventually(logged)
        time.sleep(0.3)  # The driver would otherwise join for the withdrawn entrant within one poll.
    assert (entries(db, match_id), logged()) == ([[]], ["match unreadable"])
