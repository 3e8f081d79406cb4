"""A second rules revision beside the first, in the library."""

import json
import pickle
from typing import Annotated

import pytest

import gnome_core as gnomes
from gnome_core import kit
from gnome_core.engine.terms import read_terms
from gnome_core.games import registered, sweet
from gnome_core.options.revisions import check_revision
from tests.core.audit.hosts import Forgery
from tests.play import play_on
from tests.plugins import nim_module

nim = nim_module(with_revision_2=True)


@pytest.fixture(autouse=True)
def _both_revisions():
    with registered(nim.REVISIONS[0]), registered(nim.REVISIONS[1]):
        yield


def test_the_default_is_the_newest_with_its_own_defaults_options_commands_and_events():
    match = gnomes.new_match("nim", seed=1)
    assert (match.header.rules, match.header.options) == (2, nim.Options(stones=30, spill=7))
    spilled = match.submit(0, "spill")
    assert (spilled.events(after=match.seq)[0], spilled.view().stones) == (nim.Spilled(0), 23)
    assert gnomes.verify(play_on(spilled).export()).valid


def test_revision_1_gives_the_bytes_that_it_gave_before_the_types_grew():
    with registered(nim_module().GAME):
        before = play_on(gnomes.new_match("nim", seed=1, rules=1)).export()
    assert play_on(gnomes.new_match("nim", seed=1, rules=1)).export() == before
    assert gnomes.verify(before).valid


def test_a_saved_match_keeps_its_revision():
    match = gnomes.new_match("nim", seed=1, rules=1)
    for again in (gnomes.load(match.save()), pickle.loads(pickle.dumps(match))):
        assert again.game is nim.GAME
        assert again.validate(0, "spill").code == again.validate(0, nim.Spill()).code == "MALFORMED"


@pytest.mark.parametrize("options", [{"Spill": 3}, nim.Options(spill=3)])
def test_revision_1_refuses_an_option_of_revision_2(options):
    assert gnomes.new_match("nim", options=options).view().spill == 3
    with pytest.raises(gnomes.Refusal, match="spill: it needs rules revision 2, and this is revision 1"):
        gnomes.new_match("nim", options=options, rules=1)


def test_a_log_of_revision_1_that_claims_such_an_option_is_invalid():
    forgery = Forgery(play_on(gnomes.new_match("nim", seed=1, rules=1)).export())
    forgery.header["options"]["spill"] = 3
    assert gnomes.verify(forgery.sealed()).fault.kind == "header"


class Piece(kit.Value):
    cost: Annotated[int, kit.since(3)] | kit.UnsetType = kit.UNSET


class Army(kit.Value):
    pieces: tuple[Piece | None, ...] = ()


def test_an_added_option_is_found_at_any_depth():
    check_revision(nim.GAME, Army((Piece(), None)))
    with pytest.raises(gnomes.Refusal, match=r"pieces\[1\]\.cost: it needs rules revision 3"):
        check_revision(nim.GAME, Army((Piece(), Piece(0))))


def test_typed_options_mean_what_they_hold_whatever_the_revisions_defaults():
    assert gnomes.new_match("nim", options=nim.Options()).header.options == nim.Options(21, spill=7)


@pytest.mark.parametrize("rules", [0, 3, -1, "1", [1], 1.0])
def test_an_unknown_revision_is_refused_with_those_that_there_are(rules):
    with pytest.raises(gnomes.Refusal, match=r'no rules revision .* of "nim" here, only 1 and 2'):
        gnomes.new_match("nim", rules=rules)


@pytest.mark.parametrize("change", [{"version": 2}, {"format": "other"}, {"version": 2, "game": {"id": 1}}])
def test_a_log_in_an_unknown_format_cannot_be_opened_to_append_to(change):
    header = json.loads(gnomes.new_match("nim").save().splitlines()[0]) | change
    with pytest.raises(gnomes.Refusal, match="not in format 1"):
        read_terms(json.dumps(header).encode(), b"", gnomes.find_game)


class NextSweet(type(sweet.GAME)):
    revision = sweet.GAME.revision + 1
    defaults = {"deals": 1, "points": {"joker": 9}}  # noqa: RUF012


def test_a_revision_of_a_built_in_game_shares_its_public_types():
    with registered(NextSweet()):
        match = gnomes.new_match("sweet", options={"points": {"double": 1}})
        assert (match.header.options.deals, match.header.options.points) == (1, sweet.Points(9, 1))
        assert isinstance(match.view(0), sweet.View)
        assert gnomes.new_match("sweet", options=sweet.Options()).header.rules == NextSweet.revision
        log = play_on(match).export()
    assert gnomes.verify(log).verdict == "cannot_check"
