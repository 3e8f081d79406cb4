"""Tests TournamentService over gRPC, and the tournament driver under faults."""

import asyncio
import json
import time
import uuid
from contextlib import closing
from hashlib import sha256

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as match_pb
from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.match_pb2 import STATUS_JOINING
from gnome_api.v1.tournament_pb2 import TOURNAMENT_STATUS_FINISHED, TOURNAMENT_STATUS_SEALED
from gnome_core.tournament.definition.reader import read_definition
from gnome_core.tournament.replay import replay
from gnome_core.tournament.scoring.standings import standings
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tournaments import TournamentHost, driver, match_driver
from gnome_server.settings import Settings
from gnome_server.store.interface import RequestKey, StoreUnavailable
from gnome_server.store.sqlite.store import SqliteStore
from tests.cli.tournament.hosts import SHORT, field, toml
from tests.server.raw_requests import failure, status
from tests.servers import ManualTime, ServerThread, eventually

SWISS = f'{SHORT}format = "swiss"\nrounds = 2\n'
WAITING = toml(SWISS, {"far": None} | field(3))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerThread(tmp_path_factory.mktemp("tournaments") / "gnomes.db") as server:
        server.operate = lambda request: server.client.call(request, server.host.tokens.operator)
        yield server


def create(server, definition, **fields):
    return server.operate(pb.CreateTournamentRequest(definition=definition, **fields))


def watched(server, id):
    stream = server.client.stream(pb.WatchStandingsRequest(tournament_id=id))
    return [each.tournament for each in stream if each.HasField("tournament")]


def exported(server, id):
    return b"".join(each.chunk for each in server.client.stream(pb.ExportTournamentRequest(tournament_id=id)))


def next_assignment(server, token):
    with closing(server.client.stream(pb.WatchAssignmentsRequest(), token)) as stream:
        return next(each.assignment for each in stream if each.HasField("assignment"))


def test_a_spectator_follows_the_standings_to_the_end_and_can_recount_them(server):
    id = create(server, toml(SWISS, field(7, "random"))).tournament_id
    last = watched(server, id)[-1]
    assert (last.status, last.matches_played) == (TOURNAMENT_STATUS_FINISHED, 4)
    _, state = replay(exported(server, id), server.host.signer.public_key)
    assert [(each.name, each.points) for each in standings(state)] == [
        (s.name, s.points) for s in last.standings
    ]
    match = gnomes.load(server.client.export_log(last.matches[0].match_id))
    assert list(match.names) == match.header.meta["entrants"] == last.matches[0].names
    assert len(server.client.call(pb.GetTournamentRequest(tournament_id=id, top=2)).tournament.standings) == 2


def test_creating_is_idempotent_and_listing_pages(server):
    request_id = str(uuid.uuid4())
    validated = create(server, WAITING, request_id=request_id, validate_only=True)
    assert (
        status(server.client.call, pb.GetTournamentRequest(tournament_id=validated.tournament_id))
        == "NOT_FOUND"
    )
    assert [create(server, WAITING, request_id=request_id) for _ in range(2)] == [validated] * 2
    assert status(create, server, "seed = 1\n" + WAITING, request_id=request_id) == "ALREADY_EXISTS"
    newest = create(server, WAITING).tournament_id
    first = server.client.call(pb.ListTournamentsRequest(page_size=1))
    second = server.client.call(pb.ListTournamentsRequest(page_size=1, page_token=first.next_page_token))
    assert [page.tournaments[0].tournament_id for page in (first, second)] == [
        newest,
        validated.tournament_id,
    ]


def test_no_call_starts_a_program_or_reads_a_file(server, tmp_path):
    marker, scenario = tmp_path / "started", tmp_path / "scenario.toml"
    scenario.write_text("deals = 1")
    command = toml(SWISS, {"toucher": ["touch", str(marker)]} | field(2))
    assert "a server never starts a program" in failure(create, server, command).message
    assert "has no scenario" in failure(create, server, f'scenario = "{scenario}"\n{WAITING}').message
    assert not marker.exists()


@pytest.mark.parametrize("definition", ["", "{", '{"game":' + "[" * 9999, "game = ", '{"game": null}'])
def test_a_definition_that_cannot_be_read_is_an_invalid_argument(server, definition):
    assert status(create, server, definition) == "INVALID_ARGUMENT"


def test_only_the_operator_creates_invites_and_makes_rulings(server):
    created = create(server, WAITING)
    public = {"GetTournament", "ListTournaments", "WatchStandings", "ExportTournament"}
    for method in pb.DESCRIPTOR.services_by_name["TournamentService"].methods:
        if method.name not in public:
            kind = getattr(pb, method.input_type.name)
            known = {"tournament_id": created.tournament_id, "match_id": "m"}
            request = kind(**{key: known[key] for key in known if key in method.input_type.fields_by_name})
            call = server.client.stream if method.server_streaming else server.client.call
            token = created.tokens[0].token
            wrong = token.replace("entrant0", "entrant1") if method.server_streaming else token
            assert (status(call, request), status(call, request, wrong)) == (
                "UNAUTHENTICATED",
                "PERMISSION_DENIED",
            )
            if method.server_streaming:
                assert status(call, request, "operator-" + "0" * 40) == "PERMISSION_DENIED"


def test_an_open_seat_is_sent_again_and_a_withdrawal_forfeits_it(server):
    created = create(server, 'seed = "the secret"\n' + WAITING)
    id, token = created.tournament_id, created.tokens[0].token
    first = next_assignment(server, token)
    seat = server.client.join(first.match_id, first.invite, first.entrant)
    again = next_assignment(server, token)
    assert (again.match_id, again.invite, again.seat_token) == (first.match_id, "", seat.ticket.token)
    so_far = exported(server, id)
    ruling = pb.WithdrawEntrantRequest(
        request_id=str(uuid.uuid4()), tournament_id=id, entrant=" FAR", reason="ill"
    )
    assert server.operate(ruling) == server.operate(ruling)
    last = watched(server, id)[-1]
    assert [each.reason for each in last.matches[0].forfeits] == ["it left the event"]
    assert ("far" in last.matches[1].names, len(last.rulings)) == (False, 1)
    seed = json.loads(exported(server, id).splitlines()[-1])["seed"]
    assert not any(secret in f"{so_far}{first}{last}" for secret in (seed, "the secret"))
    assert not replay(so_far)[1].finished
    late = pb.PauseTournamentRequest(tournament_id=id, reason="late")
    assert failure(server.operate, late).code == "TOURNAMENT_OVER"


def test_a_leagues_matches_stay_hidden_until_everyone_has_played_the_seed(server):
    keys = 'game = "awakens"\nformat = "league"\nseats = 2\nrounds = 1\njoin_timeout = 999\n'
    created = create(server, toml(keys, {"far": None} | field(1)))
    id = created.tournament_id

    def ended():
        matches = server.client.call(pb.GetTournamentRequest(tournament_id=id)).tournament.matches
        return [each.match_id for each in matches if each.status == "finished"]

    (early,) = eventually(ended)
    assert failure(server.client.export_log, early).code == "HIDDEN"
    server.operate(pb.DisqualifyEntrantRequest(tournament_id=id, entrant="far", reason="asleep"))
    logs = [server.client.export_log(each.match_id) for each in watched(server, id)[-1].matches]
    assert len({json.loads(log.splitlines()[-1])["seed"] for log in logs}) == 1 < len(logs)


def test_a_match_that_the_operator_aborts_is_played_again(server):
    created = create(server, toml(SWISS.replace("= 2", "= 1"), {"far": None} | field(2)))
    token = created.tokens[0].token
    aborted = next_assignment(server, token).match_id
    server.operate(match_pb.AbortMatchRequest(match_id=aborted, reason="our fault"))
    again = eventually(lambda: (found := next_assignment(server, token)).match_id != aborted and found)
    server.client.join(again.match_id, again.invite).play(lambda update: update.snapshot.prompt.default)
    last = watched(server, created.tournament_id)[-1]
    assert [each.status for each in last.matches] == ["aborted", "finished"]
    assert [(each.kind, each.subject, each.reason, each.seq) for each in last.rulings] == [
        ("aborted", "match 1", "our fault", 3)
    ]
    assert {(each.played, each.forfeits) for each in last.standings} == {(1, 0)}


@pytest.mark.parametrize("name", ["passive0", "", " FAR", "my bot, v2"])
def test_an_entrant_is_logged_under_its_own_name_whatever_it_sends(server, name):
    seat = next_assignment(server, create(server, WAITING).tokens[0].token)
    server.client.join(seat.match_id, seat.invite, name)
    assert server.client.get_match(seat.match_id).snapshot.players[seat.seat].name == "far"


def test_a_sealed_tournament_waits_for_one_beacon_and_shows_no_seed_before_the_end(server):
    request = pb.SealTournamentRequest(request_id=str(uuid.uuid4()), definition=WAITING)
    sealed = server.operate(request)
    id = sealed.tournament_id
    assert server.operate(request) == sealed
    waiting = server.client.call(pb.GetTournamentRequest(tournament_id=id)).tournament
    assert (waiting.status, waiting.seq, waiting.commitment) == (
        TOURNAMENT_STATUS_SEALED,
        0,
        sealed.commitment,
    )
    assert sha256(exported(server, id).splitlines()[0]).hexdigest() == sealed.commitment

    def mix(beacon):
        return server.operate(pb.MixBeaconRequest(tournament_id=id, beacon=beacon))

    assert [status(mix, each) for each in ("", " ", "x" * 257, "a\x1b[2J")] == ["INVALID_ARGUMENT"] * 4
    assert mix("Lotto 4 8") == mix(" LOTTO  4 8\r\n")
    assert failure(mix, "lotto 4 9").code == "ALREADY_DRAWN"
    assert "seed" not in json.loads(exported(server, id).splitlines()[-1])
    id = create(server, WAITING).tournament_id
    assert failure(mix, "lotto 4 8").code == "NOT_SEALED"


def test_the_servers_clock_alone_decides_the_join_time_out_and_a_stall_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(match_driver, "POLL_SECONDS", 0.01)
    keys = f'{SHORT}format = "swiss"\nrounds = 1\njoin_timeout = 1\n'
    with ServerThread(tmp_path / "db", clock := ManualTime()) as server:
        request = pb.CreateTournamentRequest(definition=toml(keys, {"far": None} | field(2)))
        created = server.client.call(request, server.host.tokens.operator)
        match_id = next_assignment(server, created.tokens[0].token).match_id

        def is_waiting():
            return server.client.get_match(match_id).snapshot.status == STATUS_JOINING

        def is_waiting_after(ms):
            clock.set(clock.now() + ms)
            return is_waiting()

        clock.set(clock.now() + 3_600_000)
        time.sleep(1.2)
        assert is_waiting(), "neither real time nor one long stall uses up the time-out"
        eventually(lambda: not is_waiting_after(100))
        forfeits = watched(server, created.tournament_id)[-1].matches[0].forfeits
        assert [each.reason for each in forfeits] == ["it did not join in time"]


class FlakyStore(SqliteStore):
    """Fails every third write of the driver's, half of them after they were committed."""

    writes = 0

    async def _fail(self, write):
        self.writes += 1
        turn = self.writes % 6
        if turn:
            await write
        else:
            write.close()
        if turn % 3 == 0:
            raise StoreUnavailable

    async def append(self, id, entries, projection):
        write = super().append(id, entries, projection)
        await (self._fail(write) if b'"event":' in entries[0].line else write)

    async def create(self, *arguments):
        await self._fail(super().create(*arguments))

    async def reveal(self, *arguments):
        await self._fail(super().reveal(*arguments))


async def drive(store, servers, restart_every):
    """Plays one seeded event to its end. Returns its standings and whether each stored match is revealed."""
    keys = f"{SWISS}seed = 1\npaired_seeds = true\nseats = 3\nconcurrency = 2\n"
    definition, id = read_definition(gnomes.read_toml(toml(keys, field(6, "random")))), bytes(16).hex()
    store.shared = servers > 1
    while True:
        hosts = [MatchHost(store, ManualTime(), Settings(sweep_ms=50)) for _ in range(servers)]
        tournament_hosts = [TournamentHost(host) for host in hosts]
        for host, tournament_host in zip(hosts, tournament_hosts, strict=True):
            await host.start()
            await tournament_host.start()
            await tournament_host.create(RequestKey(bytes(16), bytes(16)), definition)
        tournament = await tournament_hosts[0].read(id)
        stop = tournament.position.seq + restart_every
        while tournament.position.seq < stop and not tournament.state.finished:
            await tournament.changed.wait()
        log = b"".join([piece async for piece in tournament_hosts[0].export(id)])
        for host, tournament_host in zip(hosts, tournament_hosts, strict=True):
            await tournament_host.stop()
            await host.stop()
        if (state := replay(log)[1]).finished:
            matches = await store.listings(None, None, None, 99)
            revealed = [await store.is_revealed(each.match_id) for each in matches]
            await store.close()
            return standings(state), revealed


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return asyncio.run(drive(SqliteStore(tmp_path_factory.mktemp("calm") / "db"), 1, 999))


@pytest.mark.parametrize(
    ("kind", "servers", "restart_every"),
    [(SqliteStore, 1, 1), (SqliteStore, 3, 999), (FlakyStore, 1, 999), (FlakyStore, 2, 5)],
)
def test_restarts_rival_servers_and_a_failing_store_change_nothing(
    tmp_path, monkeypatch, undisturbed, kind, servers, restart_every
):
    faults = []
    monkeypatch.setattr(driver, "log_fault", lambda error, **_: faults.append(error))
    monkeypatch.setattr(driver, "POLL_SECONDS", 0.02)
    assert asyncio.run(drive(kind(tmp_path / "db"), servers, restart_every)) == undisturbed
    assert (undisturbed[1], faults) == ([True] * 12, [])


def test_a_retried_entry_does_not_undo_a_later_version_and_no_command_is_taken(server):
    id = create(server, WAITING).tournament_id

    def enter(keys, request_id=None):
        entrant, request_id = f'name = "Late"\n{keys}', request_id or str(uuid.uuid4())
        return server.operate(
            pb.EnterTournamentRequest(request_id=request_id, tournament_id=id, entrant=entrant)
        )

    first = enter('bot = "random"', retried := str(uuid.uuid4()))
    second, again = enter('bot = "greedy"'), enter('bot = "random"', retried)
    assert (first.version, second.version, again.version, again.seq) == (1, 2, 2, first.seq)
    assert "never starts a program" in failure(enter, 'command = "touch x"').message
    assert {status(enter, keys) for keys in ("", "[", "bot = 1", 'program = true\nhash = "x"')} == {
        "INVALID_ARGUMENT"
    }
