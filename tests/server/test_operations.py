"""Tests the metrics, the diagnostic log and the settings."""

import json
import os

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gnome_api.v1 import match_service_pb2 as pb
from gnome_cli.main import main
from tests.plugins import install
from tests.server.endpoints import Web, fetch
from tests.server.raw_requests import failure, status
from tests.servers import ServerProcess, ServerThread, Table, eventually


def test_metrics_count_both_endpoints_and_name_no_match(tmp_path):
    with ServerThread(tmp_path / "db", serving={"web_port": 0, "metrics_port": 0}) as server:
        table = Table(server.client)
        table.move()
        next(stream := server.client.watch(table.id))
        assert Web(server.running.web_url).status(pb.GetMatchRequest(match_id="none")) == "NOT_FOUND"
        text = fetch(server.running.metrics_url).read().decode()
        stream.close()
    found = {
        (sample.name.removeprefix("gnomes_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("calls_total", "JoinMatch", "grpc", "OK"): 3,
        ("calls_total", "GetMatch", "web", "NOT_FOUND"): 1,
        ("call_seconds_count", "SubmitCommand"): 1,
        ("commit_seconds_count",): 4,
        ("entries_total",): 4,
        ("open_streams",): 1,
        ("cached_matches",): 1,
        ("store_up",): 1,
    }
    assert ({key: found.get(key) for key in expected}, table.id in text) == (expected, False)


def test_a_refusal_is_logged_with_its_call_and_match_but_a_misplaced_token_is_not(served, client):
    table = Table(client)
    failure(table.seats[1].submit, table.snapshot().prompt, "pick sea")
    failure(client.get_match, token := table.seats[0].ticket.token)
    lines = [json.loads(line) for line in served.stderr.read_text().splitlines()]
    (refused,) = [line for line in lines if line.get("match") == table.id and line["event"] == "refused"]
    assert (refused["call"], refused["code"], token in str(lines)) == (
        "SubmitCommand",
        "NOT_YOUR_TURN",
        False,
    )


def test_a_variable_applies_unless_its_flag_is_given(tmp_path):
    env = {"GNOMES_MAX_REQUEST_BYTES": " 1024 ", "GNOMES_PORT": "tcp://overridden", "GNOMES_API_KEY": ""}
    env |= {
        "GNOMES_EXPIRE_SECONDS": "1",
        "GNOMES_INSECURE": "No",
        "GNOMES_ALLOW_HOST": "a.example, B.example",
    }
    with ServerProcess(tmp_path, web=True, env=env) as server, server.client() as client:
        id = client.create_match("sweet").match_id
        assert status(client.get_match, "m" * 1024) == "RESOURCE_EXHAUSTED"
        assert fetch(f"{server.web_url}/healthz", host="b.example").status == 200
        eventually(lambda: client.get_match(id).snapshot.seq == 1)


@pytest.mark.parametrize(
    ("flags", "env", "words"),
    [
        ([], {"GNOMES_MAX_STREAMS": "many"}, "GNOMES_MAX_STREAMS: expected a whole number"),
        ([], {"GNOMES_INSECURE": "perhaps"}, "GNOMES_INSECURE: expected 1, true"),
        (["--tls-cert", "a.crt"], {}, "both --tls-cert and --tls-key"),
        (["--tls-client-ca", "a.crt"], {}, "both --tls-cert and --tls-key"),
        (["--api-key", ""], {}, "not empty"),
        (["--api-key-file", os.devnull], {}, "not empty"),
        (["--api-key-file", "key.txt"], {"GNOMES_API_KEY": "key"}, "given twice"),
    ],
)
def test_a_bad_setting_is_named(flags, env, words, monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert main(["serve", "--port", "0", *flags]) == 2
    assert words in capsys.readouterr().err


def test_a_broken_plugin_is_one_line_of_the_log_before_any_call(tmp_path):
    env = install(tmp_path / "site", {"nim": "gnome_nim:GAME", "bad": "bad:GAME"}, bad="1 / 0")
    with ServerProcess(tmp_path, env=env) as server, server.client() as client:
        warning, serving = map(json.loads, server.stderr.read_text().splitlines())
        assert (warning["level"], serving["event"]) == ("warning", "serving")
        assert "bad (bad:GAME) was left out. ZeroDivisionError" in warning["reason"]
        assert client.create_match("nim").match_id
