import tracemalloc
from contextlib import suppress

from msgspec.structs import replace

import gnome_core as gnomes
from gnome_core.caching import CacheBudget
from gnome_core.games.wars.table.board import board_for
from tests.heavy_inputs import large_battle


def megabytes_kept(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[0] / 2**20
    finally:
        tracemalloc.stop()


def test_caches_that_share_a_budget_remember_until_it_is_used_up():
    budget, calls = CacheBudget(megabytes=1), []
    small, large = budget.cache(calls.append), budget.cache(str.upper)
    small("a"), small("a")
    assert calls == ["a"]
    assert megabytes_kept(lambda: all(large(f"{n} {'x' * 10_000}") for n in range(500))) < 1
    small("a")
    assert calls == ["a", "a"]


def test_a_table_is_emptied_when_its_budget_is_used_up():
    table = CacheBudget(megabytes=1).table()
    assert table.keep("a", 1) == table["a"] == 1
    assert megabytes_kept(lambda: all(table.keep(f"{n} {'x' * 10_000}", True) for n in range(500))) < 1
    assert "a" not in table


def test_few_large_boards_are_kept():
    options = gnomes.new_match("wars", scenario=gnomes.read_toml(large_battle(in_a_unit=1))).header.options
    for turns in range(1, 11):
        board_for(replace(options, turns=turns), 2)
    assert board_for.cache_info().currsize <= 6


def test_looking_for_a_game_keeps_nothing_of_the_text():
    def look():
        for n in range(1, 11):
            assert gnomes.find_game("sweet" + " " * 100_000 * n).id == "sweet"
            with suppress(gnomes.Refusal):
                gnomes.find_game(f"{n}" + "x" * 100_000)

    gnomes.game_ids(), gnomes.find_game("sweet")
    assert megabytes_kept(look) < 0.1
