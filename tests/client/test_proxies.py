"""The clients work behind nginx, and with a forward proxy named in the environment."""

import asyncio
import os
import socket

import pytest

import gnome_core as gnomes
from gnome_api.v1.replay_service_pb2 import VERDICT_VALID, VerifyLogRequest
from gnome_client import AsyncClient, Client
from tests.nginx import nginx
from tests.servers import gnomes_command


def test_both_clients_play_a_match_through_nginx(served, tmp_path):
    async def play(address, created):
        async with AsyncClient(address, receipts=False) as client:
            seat = await client.join(created.match_id, created.invites[0], "Player")
            await seat.play(lambda update: update.snapshot.prompt.default)

    with nginx(served, tmp_path) as proxy, Client(proxy.address, receipts=False) as client:
        created = client.create_match("sweet", bots=["", "greedy", "greedy"], scenario_text="deals = 1")
        asyncio.run(play(proxy.address, created))
        log = client.export_log(created.match_id)
        assert gnomes.verify(log).valid
        assert list(client.watch(created.match_id))[-1].seq == len(log.splitlines()) - 2
        # This is more than the 1 MB that nginx admits by default.
        assert client.call(VerifyLogRequest(log=log + b" " * 2_000_000)).verdict == VERDICT_VALID


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_not_sent_to_a_forward_proxy(served, host):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        env["https_proxy"] = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        listed = gnomes_command(
            "match", "list", "--server", served.address.replace("127.0.0.1", host), env=env
        )
    assert listed.returncode == 0, listed.stderr
