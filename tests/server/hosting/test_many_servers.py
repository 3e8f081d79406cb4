"""When two_servers servers share a PostgreSQL database, either can serve any match, stream or clock."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import tournament_service_pb2 as tournament_pb
from gnome_client import Client
from gnome_client.transport import CHANNEL_OPTIONS
from gnome_core.log import lifecycle
from gnome_server.store.postgres.store import PostgresStore
from tests.server.cluster import ask, cut_connections
from tests.server.endpoints import fetch
from tests.server.raw_requests import at_once, command, new_id, status
from tests.servers import ManualTime, ServerProcess, ServerThread, Table, eventually

NEVER = 3_600_000
LONG_BOT_MATCH = {"bots": ["random"] * 3, "options": {"sweet": {"deals": 5}}}
TOURNAMENT = 'game = "sweet"\nformat = "swiss"\nseats = 3\nrounds = 6\noptions = {deals = 2}\n' + "".join(
    f'[[entrants]]\nname = "{name}"\nbot = "random"\n' for name in "abcdef"
)


@contextmanager
def two_servers(url, **settings):
    time = ManualTime()
    with ServerThread(url, time, **settings) as one, ServerThread(url, time, **settings) as other:
        yield one, other


@pytest.fixture
def lost_notifications(monkeypatch):
    """Every NOTIFY is lost."""
    monkeypatch.setattr(PostgresStore, "listen", lambda self, listener: None)


def listeners(url):
    return {pid for (pid,) in ask(url, "SELECT pid FROM pg_stat_activity WHERE query = 'LISTEN gnomes'")}


def counter(server, name):
    return server.host.metrics.registry.get_sample_value(f"gnomes_{name}_total")


def test_a_watcher_is_notified_of_another_servers_move_without_polling_and_after_a_reconnect(url):
    with two_servers(url, sweep_ms=NEVER) as (one, other):
        table, old = Table(one.client), set()
        updates = other.client.watch(table.id, after_seq=3)
        next(updates)
        for _ in range(2):
            eventually(lambda old=old: len(listeners(url) - old) == 2)
            assert [table.move().hash for _ in range(3)] == [next(updates).hash for _ in range(3)]
            old = listeners(url)
            cut_connections(url)


@pytest.mark.usefixtures("lost_notifications")
def test_polling_makes_up_for_lost_notifications(url):
    with two_servers(url, sweep_ms=20) as (one, other):
        table = Table(one.client)
        updates = other.client.watch(table.id, after_seq=3)
        next(updates)
        assert [table.move().hash for _ in range(3)] == [next(updates).hash for _ in range(3)]


@pytest.mark.usefixtures("lost_notifications")
def test_a_stale_server_catches_up_before_it_reads_refuses_or_answers_a_retry(url):
    with two_servers(url, sweep_ms=NEVER) as (one, other):
        table = Table(one.client)
        assert other.client.get_match(table.id).snapshot.seq == 3
        table.move()
        seat, prompt = table.prompted()
        assert other.client.call(command(table, prompt), seat.ticket.token).receipt.seq == 5
        assert status(seat.submit, prompt, prompt.default) == "ABORTED"
        seat, prompt = table.prompted()
        first = one.client.call(request := command(table, prompt), seat.ticket.token)
        assert other.client.call(request, seat.ticket.token) == first
        table.move()
        assert other.client.get_match(table.id).snapshot == table.snapshot()


def test_of_commands_that_race_through_two_servers_one_wins(url):
    with two_servers(url) as servers, ThreadPoolExecutor(2) as threads:
        table = Table(servers[0].client)
        for seq in range(4, 12):
            seat, prompt = table.prompted()
            races = [
                threads.submit(
                    at_once, each.client, [command(table, prompt) for _ in range(3)], seat.ticket.token
                )
                for each in servers
            ]
            assert (sum(race.result().count("ABORTED") for race in races), table.snapshot().seq) == (5, seq)


def test_two_alarms_make_one_time_out(url):
    with two_servers(url, sweep_ms=20) as (one, other):
        table = Table(one.client, clock={"bank_ms": 1000})
        updates = other.client.watch(table.id, after_seq=3)
        one.time.set(next(updates).snapshot.prompt.deadline + 1)
        assert next(updates).seq == table.snapshot().seq == 4
        entries = gnomes.load(table.finish()).entries()
        assert sum(isinstance(entry.command, lifecycle.Timeout) for entry in entries) == 1


@pytest.mark.usefixtures("lost_notifications")
def test_a_clock_runs_out_on_a_server_that_last_saw_the_match_before_it_started(url):
    with ServerThread(url, time := ManualTime(), sweep_ms=20) as survivor:
        created = survivor.client.create_match("sweet", bots=["", "random", "random"], clock={"bank_ms": 999})
        survivor.client.get_match(created.match_id)
        with ServerThread(url, time) as gone:
            gone.client.join(created.match_id, created.invites[0])
        time.set(time.now() + 1000)
        eventually(lambda: survivor.run(survivor.host.store.entries(created.match_id, 3, 1)))
        assert counter(survivor, "entries") > 0


def test_one_server_plays_a_matchs_bots_while_the_other_follows(url):
    with two_servers(url, sweep_ms=NEVER) as (one, other):
        id = one.client.create_match("sweet", **LONG_BOT_MATCH).match_id
        seqs = [update.seq for update in other.client.watch(id)]
        assert seqs == list(range(1, len(seqs) + 1))
        assert counter(one, "conflicts") + counter(other, "conflicts") <= 3


def test_a_follower_takes_over_the_bots_of_a_server_that_has_gone(url, tmp_path):
    with ServerProcess(tmp_path, db=url) as gone, gone.client() as client:
        id = client.create_match("sweet", **LONG_BOT_MATCH).match_id
        gone.kill()
    with ServerThread(url, sweep_ms=20) as server:
        eventually(lambda: not server.run(server.host.store.count_unfinished()))
        assert counter(server, "entries") > 0
        assert gnomes.verify(server.client.export_log(id)).valid


def test_after_sigterm_a_client_with_two_addresses_resumes_on_the_other(url, tmp_path):
    with ServerProcess(tmp_path, db=url) as draining, ServerThread(url) as other:
        table = Table(other.client)
        options = (*CHANNEL_OPTIONS, ("grpc.happy_eyeballs_connection_attempt_delay_ms", 2000))
        channel = grpc.insecure_channel(f"ipv4:{draining.address},{other.address}", options)
        with Client(channel, receipts=False) as client:
            updates = client.watch(table.id)
            received = [next(updates).seq for _ in range(3)]
            assert other.host.metrics.registry.get_sample_value("gnomes_open_streams") == 0
            assert draining.stop() == 0
            table.finish()
            assert received + [update.seq for update in updates] == list(range(1, table.snapshot().seq + 1))


def test_while_the_database_is_down_health_says_so_streams_end_and_clocks_stop(cluster, url):
    with ServerThread(url, time := ManualTime(), {"web_port": 0}, sweep_ms=20, outage_ms=3000) as server:
        table = Table(server.client, clock={"bank_ms": 100_000})
        seat, prompt = table.prompted()
        stream = server.client.stream(pb.WatchMatchRequest(match_id=table.id))
        next(stream)

        def health():
            found = health_pb2_grpc.HealthStub(server.client._connections.current.channel).Check(
                health_pb2.HealthCheckRequest()
            )
            return found.ServingStatus.Name(found.status), fetch(f"{server.running.web_url}/healthz").status

        assert health() == ("SERVING", 200)
        cluster.stop(signal.SIGQUIT)
        try:
            assert status(seat.submit, prompt, prompt.default) == status(lambda: stream) == "UNAVAILABLE"
            eventually(lambda: health() == ("NOT_SERVING", 503))
            time.set(time.now() + 60_000)
        finally:
            cluster.start()
        eventually(lambda: health() == ("SERVING", 200))
        assert table.snapshot().prompt.deadline == prompt.deadline + 60_000
        assert seat.submit(prompt, prompt.default).seq == 6


def test_a_tournament_driven_by_two_servers_outlives_one_and_counts_each_match_once(url, tmp_path):
    with ServerProcess(tmp_path, db=url) as doomed, doomed.client() as client, ServerThread(url) as survivor:
        request = tournament_pb.CreateTournamentRequest(request_id=new_id(), definition=TOURNAMENT)
        (id,) = {  # Each server that is asked starts to drive it at once.
            each.call(request, survivor.host.tokens.operator).tournament_id
            for each in (client, survivor.client)
        }

        def now():
            return survivor.client.call(tournament_pb.GetTournamentRequest(tournament_id=id)).tournament

        eventually(lambda: now().matches_played)
        doomed.kill()
        assert now().matches_played < now().matches_planned
        *_, last = survivor.client.stream(tournament_pb.WatchStandingsRequest(tournament_id=id))
        matches = survivor.client.call(pb.ListMatchesRequest()).matches
        assert len(matches) == last.tournament.matches_played == last.tournament.matches_planned
        assert [(each.played, each.forfeits) for each in last.tournament.standings] == [
            (len(matches) // 2, 0)
        ] * 6
        assert all(gnomes.verify(survivor.client.export_log(each.match_id)).valid for each in matches)
