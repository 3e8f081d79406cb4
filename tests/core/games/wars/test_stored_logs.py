"""The stored logs of revision 2 verify, and their commands give the same bytes again."""

import pytest

import gnome_core as gnomes
from gnome_core.games.wars import events
from gnome_core.log.lifecycle import Default, Resign
from tests.release.stored import stored

SEEDS = {"pitched": "revision-2/pitched", "oddities": "revision-2/2", "skirmish": "revision-2/skirmish"}


def log_of(name):
    return stored(f"revision-2-wars/{name}.jsonl")


@pytest.mark.parametrize(("name", "seed"), SEEDS.items())
def test_a_stored_log_of_revision_2_is_played_again_byte_for_byte(name, seed):
    assert gnomes.verify(log_of(name)).valid
    logged = gnomes.load(log_of(name))
    seats = logged.header.seats
    match = gnomes.new_match("wars", seats, seed=seed, rules=2, options=logged.header.options)
    for entry in logged.entries(after=seats):
        if isinstance(entry.command, Resign):
            match = match.resign(entry.by)
        elif not isinstance(entry.command, Default):
            match = match.submit(entry.by, match.game.notation(entry.command))
    assert match.export() == log_of(name)


def test_the_stored_logs_hold_every_event_that_revision_2_added():
    seen = {type(event) for name in SEEDS for event in gnomes.load(log_of(name)).events()}
    assert set(events.ArmyEvent.__args__) <= seen
