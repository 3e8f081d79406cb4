"""Tests the contract of `Store` on both stores."""

import asyncio
import functools

import pytest
from msgspec.structs import replace

from gnome_core.engine.position import Status
from gnome_server.server import open_store
from gnome_server.store.interface import (
    Conflict,
    EntryRow,
    MatchRow,
    Outage,
    Projection,
    RequestKey,
    TournamentRow,
)

PLAYING = Projection(Status.PLAYING, ("Åsa 🍄", "'; --\0"), None, None)
EVERY_BYTE = bytes(range(256))


def with_store(test):
    """Runs an async test, and passes it the opened store as `db`."""

    @functools.wraps(test)
    def run(db):
        async def main():
            store = await open_store(str(db))
            try:
                await test(store)
            finally:
                await store.close()

        asyncio.run(main())

    return run


def match(id, game="sweet"):
    return MatchRow(id, game, EVERY_BYTE, b"\0" * 32, ("", "random"), b"print", 1_800_000_000_000, 2**41)


def entry(seq, key=None):
    return EntryRow(seq, b"line %d" % seq, key and RequestKey(key, b"print of " + key))


async def outcomes(*writes):
    return [type(each).__name__ for each in await asyncio.gather(*writes, return_exceptions=True)]


@with_store
async def test_a_match_and_its_entries_come_back_byte_for_byte(db):
    first = EntryRow(1, EVERY_BYTE * 1000, RequestKey(EVERY_BYTE[:16], EVERY_BYTE[-16:]))
    await db.create(match("a"), [first], PLAYING)
    await db.append("a", [entry(2), entry(3), entry(4)], None)
    assert (await db.match("a"), await db.match("A")) == (match("a"), None)
    assert await db.entries("a", 0, 2) == [first.line, b"line 2"]
    assert (await db.entries("a", 3, 9), await db.entries("a", 2**32, 9)) == ([b"line 4"], [])
    assert [await db.entry_for(id, first.request.key) for id in "ab"] == [first, None]
    assert await db.ahead_of({"a": 3, "b": 0}) == ["a"]
    assert await db.ahead_of({"a": 4}) == await db.ahead_of({}) == []


@with_store
async def test_a_conflict_writes_nothing_and_fails_no_other_write(db):
    for id in "abcd":
        await db.create(match(id), [entry(1, b"key")], PLAYING)
    over = replace(PLAYING, status=Status.ABORTED)
    assert await outcomes(
        db.append("d", [entry(2, b"other")], None),
        db.append("c", [entry(1), entry(2)], over),
        db.append("b", [entry(2), entry(3, b"key")], over),
        db.append("a", [entry(2), entry(3)], None),
        db.create(match("a", "wars"), [entry(9)], over),
    ) == ["NoneType", "Conflict", "Conflict", "NoneType", "Conflict"]
    assert [len(await db.entries(id, 0, 9)) for id in "abcd"] == [3, 1, 1, 2]
    assert await db.count_unfinished() == 4


@with_store
async def test_of_writes_that_race_for_one_seq_exactly_one_wins(db):
    results = await outcomes(*(db.append("a", [EntryRow(1, bytes([n]), None)], None) for n in range(20)))
    assert sorted(results) == ["Conflict"] * 19 + ["NoneType"]
    assert await db.entries("a", 0, 9) == [bytes([results.index("NoneType")])]


@with_store
async def test_a_write_whose_caller_was_cancelled_still_happens(db):
    write = asyncio.create_task(db.append("a", [entry(1)], None))
    await asyncio.sleep(0)
    write.cancel()
    await db.append("b", [entry(1)], None)
    assert await db.entries("a", 0, 9) == [b"line 1"]


@with_store
async def test_the_projection_drives_listings_counts_and_what_is_due(db):
    for id, game, wake_at in (("a", "sweet", 30), ("b", "wars", 10), ("c", "sweet", None), ("d", "sweet", 0)):
        await db.create(match(id, game), [], replace(PLAYING, wake_at=wake_at))
    await db.append("d", [entry(1)], over := replace(PLAYING, status=Status.FINISHED))
    await db.append("a", [entry(1)], None)

    async def listed(*filters):
        return "".join(each.match_id for each in await db.listings(*filters))

    newest, second = await db.listings(None, None, None, 2)
    assert (newest.projection, second.projection, await db.count_unfinished()) == (over, PLAYING, 3)
    assert await listed(None, None, second.number, 9) == "ba"
    assert await listed("sweet", Status.PLAYING, None, 9) == "ca"
    assert [await db.due(*each) for each in ((9, 9), (30, 9), (30, 1))] == [[], ["b", "a"], ["b"]]


@with_store
async def test_only_the_given_matches_are_revealed(db):
    for id in "abc":
        await db.create(match(id), [], PLAYING)
    await db.reveal([])
    await db.reveal(["a", "c"])
    assert [await db.is_revealed(id) for id in "abcd"] == [True, False, True, False]


@with_store
async def test_tournaments_are_stored_listed_and_ended(db):
    rows = [TournamentRow(id, EVERY_BYTE, b"seed", b"print", 2**41) for id in "tuv"]
    for row in rows:
        await db.create_tournament(row)
    with pytest.raises(Conflict):
        await db.create_tournament(rows[0])
    await db.append("u", [entry(1, b"key")], None)
    await db.end_tournament("u")
    v, u, t = await db.tournaments(False, None, 9)
    assert (await db.tournament("u"), await db.tournament("w"), u[1]) == (
        replace(rows[1], ended=True),
        None,
        "u",
    )
    assert (await db.tournaments(True, None, 9), await db.tournaments(False, v[0], 1)) == ([v, t], [u])
    assert (await db.entry_for("u", b"key"), await db.count_unfinished()) == (entry(1, b"key"), 0)


@with_store
async def test_an_outage_is_recorded_once_however_many_servers_see_it_and_a_slow_clock_makes_none(db):
    assert [await db.heartbeat(now, 100) for now in (1000, 1100, 900, 1200)] == [[]] * 4
    assert await asyncio.gather(*(db.heartbeat(5000, 100) for _ in range(6))) == [[Outage(1200, 5000)]] * 6


def test_each_database_makes_its_secrets_once(db, tmp_path):
    async def secrets_of(db):
        await (store := await open_store(str(db))).close()
        return store.secrets

    first, again, other = (asyncio.run(secrets_of(each)) for each in (db, db, tmp_path / "other.db"))
    assert first == again
    assert len({first.host_key, first.token_key, other.host_key, other.token_key}) == 4
