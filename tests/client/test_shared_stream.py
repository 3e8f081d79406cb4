"""The asyncio client's seats share one PlayMany stream, and do without it on a server that has none."""

import asyncio
import json
import sys
from contextlib import aclosing, closing
from pathlib import Path

import pytest

import gnome_core as gnomes
from gnome_client import AsyncClient, CallFailed, shared_stream
from gnome_client.programs.link import SeatLink
from gnome_client.programs.player import ProgramPlayer
from gnome_client.programs.process import Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_server import server as serving
from tests.nginx import nginx
from tests.servers import ManualTime, ServerThread, Table

SHORT = {"sweet": {"deals": 1}}
RECORDER = """
import json, sys
with open(sys.argv[1], "w") as heard:
    for n, line in enumerate(sys.stdin):
        heard.write(line)
        print(json.loads(line)["snapshot"]["prompt"]["default"]["text"] if n else "?", flush=True)
"""


def default(update):
    return update.snapshot.prompt.default


def calls(server, method, status="OK"):
    labels = {"endpoint": "grpc", "call": method, "status": status}
    return server.host.metrics.registry.get_sample_value("gnomes_calls_total", labels)


async def seats_of(client, **fields):
    created = await client.create_match("sweet", **fields)
    return [await client.join(created.match_id, invite, "Zoë") for invite in created.invites if invite]


async def play_in_three_ways(address, heard: Path):
    """Returns the events that the first two seats were shown, and the log."""
    shown = [[], []]

    def decide(update):
        shown[1] += [event.text for event in update.events]
        return default(update)

    def on_update(update):
        shown[0] += [event.text for event in update.events]

    async with AsyncClient(address, receipts=False, patience=0) as client:
        one, two, three = await seats_of(client, options=SHORT, seed="three ways")
        with closing(Reaper()) as reaper:
            async with start_program(
                Program((sys.executable, "-S", "-c", RECORDER, str(heard))), reaper
            ) as bot:
                await asyncio.gather(
                    one.play(default, on_update=on_update),
                    two.play(decide, prompts_only=True),
                    ProgramPlayer(SeatLink(three), bot).play(),
                )
        receipts = [*one.receipts, *two.receipts, *three.receipts]
        assert gnomes.verify(await client.export_log(one.ticket.match_id), receipts).valid
    return shown


def test_seats_and_programs_are_told_the_same_by_a_server_that_has_no_play_many(tmp_path, monkeypatch):
    methods, found = serving.methods, []
    for lacking in ("", "PlayMany"):
        monkeypatch.setattr(
            serving,
            "methods",
            lambda *hosts, n=lacking: [m for m in methods(*hosts) if m.descriptor.name != n],
        )
        with ServerThread(tmp_path / f"db{lacking}", ManualTime()) as server:
            shown = asyncio.run(play_in_three_ways(server.address, heard := tmp_path / "heard"))
            assert bool(calls(server, "SubmitCommand")) is bool(lacking)
        assert heard.read_bytes().isascii()
        lines = list(map(json.loads, heard.read_text().splitlines()))
        assert lines[1]["events"][0]["text"].startswith("Your answer was refused")
        for line in lines:  # These differ from match to match.
            del line["hash"], line["snapshot"]["hash"], line["snapshot"]["prompt"]["hash"]
        found.append((shown, lines))
    assert found[0] == found[1]


def test_a_seat_that_is_not_read_leaves_its_backlog_on_the_server_and_misses_nothing(
    served, client, monkeypatch
):
    monkeypatch.setattr(shared_stream, "_MAX_UNREAD_UPDATES", 10)
    table = Table(client, bots=["", "random", "random"], options=SHORT, seed="backlog")
    table.finish()

    async def play():
        async with AsyncClient(served.address, receipts=False, patience=0) as client:
            slow = client.rejoin(table.seats[0].ticket)
            async with aclosing(slow.watch()) as updates:
                first = await anext(updates)
                (other,) = await seats_of(client, bots=["", "passive", "passive"], options=SHORT)
                assert (await other.play(default)).HasField("outcome")
                assert slow._stream._open[1].unread.qsize() <= 11
                return [first.seq] + [update.seq async for update in updates]

    assert asyncio.run(play()) == list(range(1, table.snapshot().seq + 1))


def test_a_seat_that_fails_leaves_the_others_playing(served):
    async def play():
        async with AsyncClient(served.address, receipts=False, patience=0) as client:
            fields = {"bots": ["", "passive", "passive"], "options": SHORT}
            seats = [seat for _ in range(3) for seat in await seats_of(client, **fields)]
            moves = [lambda _: "draw", lambda _: "x" * 2_000_000, default]
            return await asyncio.gather(
                *(seat.play(move) for seat, move in zip(seats, moves, strict=True)), return_exceptions=True
            )

    illegal, too_large, last = asyncio.run(play())
    assert (illegal.code, too_large.code, last.HasField("outcome")) == ("WRONG_PHASE", "TOO_LARGE", True)


def test_a_move_whose_receipt_is_lost_with_the_stream_is_played_once(tmp_path, monkeypatch):
    deliver, lost = shared_stream.SharedStream._deliver, []

    def losing_a_receipt(stream, response):
        if response.HasField("receipt") and not lost:
            lost.append(response.receipt.seq)
            raise shared_stream.ended_early()
        deliver(stream, response)

    async def play(address):
        async with AsyncClient(address, receipts=False) as client:
            (seat,) = await seats_of(client, bots=["", "passive", "passive"], options=SHORT)
            await seat.play(default)
            return seat.receipts, gnomes.load(await client.export_log(seat.ticket.match_id))

    monkeypatch.setattr(shared_stream.SharedStream, "_deliver", losing_a_receipt)
    with ServerThread(tmp_path / "db") as server:
        receipts, match = asyncio.run(play(server.address))
        assert (lost, calls(server, "SubmitCommand")) == ([4], 1)
    assert [each.seq for each in receipts if each.command] == [e.seq for e in match.entries() if e.by == 0]


def test_closing_the_client_ends_its_seats(served):
    async def play():
        async with AsyncClient(served.address, receipts=False) as client:
            seat = (await seats_of(client))[1]
            opened = asyncio.Event()
            playing = asyncio.create_task(seat.play(default, on_update=lambda _: opened.set()))
            await opened.wait()
        with pytest.raises(CallFailed, match="closed"):
            await playing

    asyncio.run(play())


def test_more_seats_than_nginx_has_streams_for_play_at_once(served, tmp_path):
    async def play(address):
        async with AsyncClient(address, receipts=False) as client, asyncio.timeout(60):
            seats = await seats_of(client)
            watchers = [client.rejoin(seat.ticket).watch(after_seq=3) for seat in seats * 100]
            await asyncio.gather(*map(anext, watchers))
            await seats[0].submit((await seats[0].snapshot()).prompt, "pick sea")
            seqs = {update.seq for update in await asyncio.gather(*map(anext, watchers))}
            await asyncio.gather(*(each.aclose() for each in watchers))
            return seqs

    with nginx(served, tmp_path) as proxy:
        assert asyncio.run(play(proxy.address)) == {4}
