"""Runs the blocking and the asyncio client against a real server."""

import asyncio
import json
from dataclasses import asdict

import pytest
from google.protobuf.json_format import MessageToJson

import gnome_core as gnomes
from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1 import replay_service_pb2 as replay_pb
from gnome_client import AsyncClient, CallFailed, Client, Ticket
from tests.servers import ServerProcess, gnomes_command

SHORT = {"sweet": {"deals": 1}}


def default(update):
    return update.snapshot.prompt.default


def test_by_default_a_seat_sends_entropy_signs_and_saves_its_receipts(served):
    with Client(served.address) as client:
        created = client.create_match("sweet", bots=["", "random", "random"], options=SHORT)
        seat = client.join(created.match_id, created.invites[0], "Ada")
        seat.play(default, on_update=(updates := []).append)
        log = client.export_log(created.match_id)
    assert [update.seq for update in updates] == [entry.seq for entry in gnomes.load(log).entries()]
    report = gnomes.verify(log, seat.receipt_file.read_bytes())
    assert (report.valid, report.receipts_checked, report.seats[0].unsigned) == (True, len(seat.evidence), 0)
    assert [each.seq for each in seat.receipts] == [e.seq for e in gnomes.load(log).entries() if e.by == 0]
    join, saved = (
        gnomes.load(log).entries()[2].command,
        json.loads(seat.receipt_file.read_text().splitlines()[0]),
    )
    assert (len(join.entropy), join.entropy, join.public_key) == (64, saved["entropy"], saved["public_key"])


def test_a_ticket_takes_the_seat_again_from_elsewhere_and_prints_no_secret(served, client):
    created = client.create_match("sweet", bots=["", "passive", "passive"], options=SHORT)
    seat = client.join(created.match_id, created.invites[0])
    assert seat.ticket.token not in repr(seat) + repr(seat.ticket)
    with served.client() as other:
        assert (
            other.rejoin(Ticket(**json.loads(json.dumps(asdict(seat.ticket)))))
            .play(default)
            .HasField("outcome")
        )


def test_async_seats_play_on_through_kills_and_a_pause_and_lose_no_receipt(tmp_path):
    async def play(server, operator):
        async with AsyncClient(server.address, receipts=False) as client:
            created = await client.create_match("sweet", options=SHORT)
            id, received = created.match_id, []
            seats = [await client.join(id, invite) for invite in created.invites]

            async def decide(update):
                prompt = update.snapshot.prompt
                if update.seq in (10, 25):
                    server.kill()
                    await asyncio.to_thread(server.start)
                if update.seq == 30:
                    await client.call(pb.PauseMatchRequest(match_id=id), operator)
                    resuming.append(asyncio.create_task(resume()))
                return prompt.default.command if update.seq % 2 else prompt.default

            async def resume():
                await asyncio.sleep(0.2)
                await client.call(pb.ResumeMatchRequest(match_id=id), operator)

            async def spectate():
                return [update.seq async for update in client.watch(id)]

            resuming, on_update = [], [received.append, None, None]
            players = [seat.play(decide, on_update=each) for seat, each in zip(seats, on_update, strict=True)]
            watched, last, *_ = await asyncio.gather(spectate(), *players)
            receipts = [receipt for seat in seats for receipt in seat.receipts]
            assert (
                watched
                == [update.seq for update in received if update.events]
                == list(range(1, last.seq + 1))
            )
            assert all(any(each.end_signature for each in seat.evidence) for seat in seats)
            assert sorted(each.seq for each in receipts if each.command) == sorted(set(watched) - {31, 32})
            assert (await client.verify_log(await client.export_log(id), receipts)).valid

    with ServerProcess(tmp_path) as server:
        asyncio.run(
            play(
                server,
                json.loads(gnomes_command("keys", "--db", server.db, "--json").stdout)["operator_token"],
            )
        )


def test_the_async_client_raises_refusals_from_calls_streams_and_play(served):
    async def play():
        async with AsyncClient(served.address, receipts=False) as client:
            created = await client.create_match("sweet", bots=["", "passive", "passive"])
            seat = await client.join(created.match_id, created.invites[0])
            with pytest.raises(CallFailed, match="pick an element") as caught:
                await seat.play(lambda update: "draw")
            assert (caught.value.status.name, caught.value.code, caught.value.rule) == (
                "FAILED_PRECONDITION",
                "WRONG_PHASE",
                "S4",
            )
            with pytest.raises(CallFailed, match="until the match is over"):
                await anext(client.stream(replay_pb.ExportLogRequest(match_id=created.match_id)))
            with pytest.raises(CallFailed, match="no previews"):
                await seat.preview("draw")
            assert (await seat.submit((await seat.snapshot()).prompt, "pick sea")).seq == 4
            assert (await seat.resign()).seq > 4

    asyncio.run(play())


def test_play_continues_after_a_typed_move_that_comes_after_the_seat_has_conceded(client):
    created = client.create_match("sweet", bots=["", "", "passive"], options=SHORT)
    seat, other = (client.join(created.match_id, invite) for invite in created.invites[:2])

    def resign_then_move(update):
        seat.resign()
        return update.snapshot.prompt.default.command

    def end_the_match(update):
        if update.snapshot.players[0].conceded and not other.receipts[1:]:
            other.resign()

    assert seat.play(resign_then_move, on_update=end_the_match).HasField("outcome")


def test_verify_warns_if_the_logged_join_is_not_what_the_player_sent(served, tmp_path):
    with served.client(receipts=tmp_path) as client:
        created = client.create_match("sweet", bots=["", "passive", "passive"], options=SHORT)
        seat = client.join(created.match_id, created.invites[0])
        seat.play(default)
        (log := tmp_path / "log.jsonl").write_bytes(client.export_log(created.match_id))
    assert gnomes.verify(log.read_bytes(), seat.receipts).receipts_checked == len(seat.receipts)
    assert gnomes.verify(log.read_bytes(), MessageToJson(seat.receipts[-1])).receipts_checked == 1
    with served.client() as client:
        assert not client.verify_log(log.read_bytes(), seat.receipts).warnings
        assert (len(seat.receipts[0].entropy), len(seat.receipts[0].public_key)) == (64, 64)
        seat.receipts[0].entropy = "00" * 32
        assert len(client.verify_log(log.read_bytes(), seat.receipts).warnings) == 1
    assert "Warning" not in gnomes_command("verify", log, "--receipts", seat.receipt_file).stdout
    seat.receipt_file.write_text(seat.receipt_file.read_text().replace('"entropy": "', '"entropy": "00'))
    verified = gnomes_command("verify", log, "--receipts", seat.receipt_file)
    assert (verified.returncode, "Warning: the entropy in entry 3" in verified.stdout) == (0, True)
