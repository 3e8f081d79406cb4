"""Each command is applied once or not at all, and nobody is notified of it before it is on disk."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

import gnome_core as gnomes
from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_core.games import sweet
from gnome_server.store.interface import StoreUnavailable
from tests.server.raw_requests import at_once, command, failure, new_id, status
from tests.servers import ServerProcess, Table, eventually


def test_of_racing_commands_one_wins_and_every_other_is_aborted(server):
    table = Table(server.client)
    seat, prompt = table.prompted()
    answers = at_once(
        server.client,
        [command(table, prompt, text=each.text) for each in [*prompt.choices] * 3],
        seat.ticket.token,
    )
    assert (answers.count("ABORTED"), table.snapshot().seq) == (11, 4)


def test_a_late_answer_is_not_applied_to_the_next_prompt_of_the_same_seat(server):
    table = Table(server.client)
    for _ in range(3):
        table.move()
    seat, opening = table.prompted()
    seat.submit(opening, "draw")
    late = failure(seat.submit, opening, "end")
    assert (late.status.name, late.details["why"], late.details["closed_by_seq"]) == (
        "ABORTED",
        "answered",
        "7",
    )
    assert late.details["arrived_at"] == str(server.time.now())


def test_concurrent_retries_are_applied_once(server):
    client = server.client
    created, *again = at_once(client, [pb.CreateMatchRequest(request_id=new_id(), game="sweet")] * 6)
    assert again == [created] * 5
    for invite in created.invites[::-1]:
        joined, *again = at_once(
            client, [pb.JoinMatchRequest(request_id=new_id(), match_id=created.match_id, invite=invite)] * 6
        )
        assert again == [joined] * 5
    move = pb.SubmitCommandRequest(
        request_id=new_id(), match_id=created.match_id, prompt_id=3, text="pick sea"
    )
    first, *again = at_once(client, [move] * 6, joined.seat_token)
    assert (again, first.receipt.seq, client.get_match(created.match_id).snapshot.seq) == ([first] * 5, 4, 4)


def test_a_request_id_with_another_payload_is_refused_and_belongs_to_its_seat(server):
    client, id = server.client, new_id()
    table = Table(client, request_id=id)
    assert status(client.create_match, "sweet", 4, request_id=id) == "ALREADY_EXISTS"
    for _ in range(3):
        seat, prompt = table.prompted()
        client.call(command(table, prompt, request_id=id), seat.ticket.token)
    seat, prompt = table.prompted()
    assert status(client.call, command(table, prompt, request_id=id), seat.ticket.token) == "ALREADY_EXISTS"
    assert (
        status(client.call, pb.ResignMatchRequest(request_id=id, match_id=table.id), seat.ticket.token)
        == "ALREADY_EXISTS"
    )
    assert table.move().seq == 7


def test_after_kill_9_matches_go_on_tokens_work_and_retries_get_their_first_answer(tmp_path, db):
    with ServerProcess(tmp_path, db=db) as server, server.client() as client:
        table = Table(client, request_id=(creation := new_id()))
        bots = client.create_match("sweet", bots=["random"] * 3, options={"sweet": {"deals": 10}})
        seat, prompt = table.prompted()
        first = client.call(request := command(table, prompt), seat.ticket.token)
        table.move()
        before = [each.snapshot() for each in table.seats]
        server.kill()
        server.start()
        assert [each.snapshot() for each in table.seats] == before
        assert client.create_match("sweet", request_id=creation) == table.created
        assert client.call(request, seat.ticket.token) == first
        log = table.finish()
        assert client.call(request, seat.ticket.token) == first
        assert client.verify_log(log, [receipt for each in table.seats for receipt in each.receipts]).valid
        finished = pb.ListMatchesRequest(status=match_pb2.STATUS_FINISHED)  # Listing wakes no match.
        eventually(lambda: bots.match_id in [each.match_id for each in client.call(finished).matches])


@pytest.mark.parametrize("committed", [False, True])
def test_a_failed_commit_leaves_memory_as_the_store_has_it(server, monkeypatch, committed):
    table, append = Table(server.client), server.host.store.append
    seat, prompt = table.prompted()
    updates = server.client.watch(table.id, after_seq=3)
    next(updates)

    async def failing(*arguments):
        monkeypatch.undo()
        if committed:
            await append(*arguments)
        raise StoreUnavailable("the disk is full")

    monkeypatch.setattr(server.host.store, "append", failing)
    request = command(table, prompt)
    assert status(server.client.call, request, seat.ticket.token) == "UNAVAILABLE"
    assert table.snapshot().seq == (4 if committed else 3)
    receipt = server.client.call(request, seat.ticket.token).receipt
    assert (receipt.seq, next(updates).hash, table.snapshot().seq) == (4, receipt.hash, 4)


def test_nobody_is_notified_before_the_commit_and_disconnecting_does_not_stop_it(server, monkeypatch):
    table, append, saving, go = Table(server.client), server.host.store.append, [], asyncio.Event()
    seat, prompt = table.prompted()
    updates = server.client.watch(table.id, after_seq=3)
    next(updates)

    async def slow(*arguments):
        saving.append(True)
        await go.wait()
        await append(*arguments)

    monkeypatch.setattr(server.host.store, "append", slow)
    routes = server.client._connections.current
    answer = routes.route(pb.SubmitCommandRequest).future(
        command(table, prompt), metadata=routes.metadata(seat.ticket.token)
    )
    with ThreadPoolExecutor(1) as thread:
        pushed = thread.submit(next, updates)
        eventually(lambda: saving)
        try:
            assert server.client.call(pb.ListMatchesRequest()).matches
            assert (answer.done(), pushed.done()) == (False, False)
            answer.cancel()
        finally:
            server.loop.call_soon_threadsafe(go.set)
        assert pushed.result(30).seq == 4


def test_a_bug_in_the_rules_costs_nobody_the_game_and_stops_no_other_match(server, monkeypatch, capsys):
    client, decide = server.client, sweet.GAME.decide
    untimed, timed, other = Table(client), Table(client, clock={"bank_ms": 1000}), Table(client)

    def buggy(state, seat, command, chance):
        if command == sweet.Pick(sweet.Element.LIGHT):
            raise KeyError(state.hands)
        return decide(state, seat, command, chance)

    monkeypatch.setattr(sweet.GAME, "decide", buggy, raising=False)
    bots = client.create_match("sweet", bots=["passive"] * 3).match_id
    for table in (untimed, timed):
        failed = failure(table.move)
        assert (failed.status.name, "dagger" in failed.message) == ("INTERNAL", False)
    assert other.move(lambda _: "pick sea").seq == untimed.move(lambda _: "pick sea").seq == 4
    eventually(lambda: client.get_match(bots).snapshot.status == match_pb2.STATUS_PAUSED)
    server.time.set(server.time.now() + 5000)
    logged = "".join(capsys.readouterr())
    assert ("KeyError" in logged, "dagger" in logged, "shield" in logged) == (True, False, False)

    monkeypatch.undo()
    client.call(pb.ResumeMatchRequest(match_id=timed.id), server.host.tokens.operator)
    assert timed.move().seq == 6
    assert gnomes.verify(timed.finish()).valid
