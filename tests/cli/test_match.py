"""`gnomes match`, against a real server."""

import socket

import pytest
from structlog.testing import capture_logs

import gnome_core as gnomes
from gnome_cli import server_flags
from gnome_server.hosting.cached_log import PAGE_SIZE
from tests.servers import ManualTime, ServerThread, Table


@pytest.fixture
def server(tmp_path):
    """Starts a server whose own log is kept out of the output under test."""
    with capture_logs(), ServerThread(tmp_path / "gnomes.db", ManualTime()) as server:
        yield server


@pytest.fixture
def match(run, server):
    return lambda *arguments: run("match", *arguments, "--server", server.address)


def test_the_operator_pauses_inspects_resumes_and_aborts(match, server, run, monkeypatch):
    table = Table(server.client, sign=True, clock={"bank_ms": 60_000})
    server.time.set(server.time.now() + 2500)
    table.move()
    paused = match("pause", table.id, "--db", server.db, "--reason", "a dispute")
    assert paused == (0, f"Match {table.id} is paused, with entry 5.\n", "")

    words = match("inspect", table.id, "--token", server.host.tokens.operator).words
    assert "4 2027-01-15 08:00:02.500 UTC Player 0 yes pick light" in words
    assert "The match is paused, after entry 5." in words
    assert "Banks: Player 0 57.5 s, Player 1 60 s, Player 2 60 s." in words

    monkeypatch.setenv("GNOMES_TOKEN", f" {server.host.tokens.operator}\r\n")
    assert match("resume", table.id).code == 0
    assert "until 2027-01-15 08:01:02.500 UTC" in match("inspect", table.id).words
    receipt = match("abort", table.id, "--json").out
    log = server.client.export_log(table.id)
    report = gnomes.verify(log, receipt)
    assert (report.valid, report.receipts_checked) == (True, 1)
    assert "The match is paused: a dispute." in run("replay", log).out


def test_inspect_reads_every_page(match, server):
    table = Table(server.client)
    entries = gnomes.verify(table.finish()).entries
    assert entries > PAGE_SIZE
    for after in (0, 10, entries):
        shown = match("inspect", table.id, "--db", server.db, "--after", after, "--json").json
        assert [entry["seq"] for entry in shown["entries"]] == list(range(after + 1, entries + 1))


def test_list_filters_and_limits_and_keeps_names_harmless(match, server):
    assert match("list").out == "There are no matches.\n"
    waiting, playing = server.client.create_match("sweet"), Table(server.client)
    server.client.join(waiting.match_id, waiting.invites[1], "\x1b[2J")

    def ids(*flags):
        listed = match("list", *flags, "--json").json
        return [each["match_id"] for each in listed["matches"]], listed["more"]

    assert ids() == ([playing.id, waiting.match_id], False)
    assert ids("--limit", 1) == ([playing.id], True)
    assert ids("--status", "Joining", "--game", "sweet") == ([waiting.match_id], False)
    assert "(open), \\x1b[2J, (open)" in match("list").out


def test_the_owner_can_abort_until_play_starts(match, server):
    waiting, playing = server.client.create_match("sweet"), Table(server.client).created
    assert match("abort", waiting.match_id, "--token", waiting.owner_token).code == 0
    assert "only the operator" in match("abort", playing.match_id, "--token", playing.owner_token).err


def test_each_mistake_is_one_line(match, server, monkeypatch, tmp_path):
    monkeypatch.delenv("GNOMES_TOKEN", raising=False)
    id, db = Table(server.client).id, ("--db", server.db)
    (tmp_path / "empty.db").touch()
    mistakes = {
        ("pause", id): "This needs a token",
        ("pause", id, "--token", "operator-0"): "The token is not valid",
        ("pause", id, "--token", "clé"): "not printable ASCII",
        ("pause", id, "--db", "typo.db"): "There is no database typo.db.",
        ("pause", id, "--db", "empty.db"): "empty.db is empty.",
        ("pause", id, *db, "--reason", "x" * 257): "256",
        ("pause", id, *db, "--reason", "\udcff"): "is not text in UTF-8",
        ("pause", "0" * 32, *db): "There is no match",
        ("resume", id, *db): "The match is not paused.",
        ("list", "--game", "sweat"): 'Did you mean "sweet"?',
        ("list", "--tls-cert", "a.pem"): "--tls-cert and --tls-key go together.",
        ("list", "--tls-ca", b"not PEM"): "holds no certificate in PEM form.",
    }
    for arguments, message in mistakes.items():
        code, out, err = match(*arguments)
        assert (code, out, err.count("\n")) == (2, "", 1), arguments
        assert message in err
    assert not (tmp_path / "typo.db").exists()


def test_a_server_that_is_not_there(run, monkeypatch):
    monkeypatch.setattr(server_flags, "_PATIENCE_SECONDS", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = run("match", "list", "--server", f"127.0.0.1:{closed.getsockname()[1]}")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert "cannot be reached" in ran.err
