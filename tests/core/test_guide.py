"""What a newcomer is told about each game, and about the terms of a match."""

import pytest
from msgspec import structs

import gnome_core as gnomes
from gnome_core.engine.briefing import Term, briefing
from gnome_core.engine.terms import read_terms, write_header
from gnome_core.games import sweet
from gnome_core.games.sweet.guide import caption
from gnome_core.guide import guide_of
from gnome_core.log.records import Clock, OnTimeout, SeedSource
from gnome_core.options.resolve import resolve
from gnome_core.text.rulebook import headings_in, rules_in
from tests.play import play_on


def stated(game_id, seats, clock=None, **options):
    game, seed = gnomes.find_game(game_id), bytes(32)
    complete = resolve(game, seats, options=options)
    header = write_header(game, seats, complete, seed, SeedSource.HOST, clock=clock)
    names = "ABCD"[:seats]
    return {term.name: term for term in briefing(read_terms(header, seed, gnomes.find_game), names)}


@pytest.mark.parametrize("game", list(map(gnomes.find_game, gnomes.GAME_IDS)), ids=gnomes.GAME_IDS)
def test_a_game_says_how_to_win_and_explains_its_own_options(game):
    guide, options = guide_of(game), structs.asdict(resolve(game, game.seat_counts[0]))
    assert "win" in guide.how_to_play[0] or "higher score" in guide.how_to_play[0]
    assert {key for key, value in options.items() if isinstance(value, int)} <= set(guide.options)
    assert set(guide.options) <= set(options)
    headings = headings_in(game.rulebook)
    assert list(headings) == [rule.id for rule in rules_in(game.rulebook)]
    assert all(headings.values())


def test_the_terms_name_partners_and_give_values_as_people_write_them():
    terms = stated("sweet", 4, teams=True, max_blocks=2)
    values = [terms[name].value for name in ("Partners", "Clock", "Deals", "Teams", "Max blocks")]
    assert values == ["A and C against B and D", "none", "3", "yes", "2"]
    assert "Partners" not in stated("sweet", 4)
    assert stated("wars", 3)["Partners"].value == "A and C against B"
    assert stated("wars", 2, width=60)["Width"].value == "60in"


def test_the_terms_say_what_a_time_out_does():
    assert stated("sweet", 3, Clock(180_000, 2000, 0, OnTimeout.FORFEIT))["Clock"] == Term(
        "Clock",
        "3 minutes for the match and 2 seconds added after each move",
        "If your time runs out, you forfeit the match.",
    )
    days = stated("sweet", 3, Clock(0, 0, 2 * 86_400_000, OnTimeout.DEFAULT))["Clock"]
    assert days.value == "2 days for each move"
    assert "never blocks" in days.help


def test_only_partners_have_a_team():
    def teams(**options):
        players = gnomes.new_match("sweet", 4, options=options).snapshot(None)["players"]
        return [player.get("team") for player in players]

    assert (teams(), teams(teams=True)) == ([None] * 4, [0, 1, 0, 1])


def test_an_offer_to_lay_has_the_points_of_its_own_match():
    view = gnomes.new_match("sweet", 3, options={"points": {"double": 9}}).view(0)
    lay = sweet.GAME.parse("lay double fi-b-d fi-b-d fi-b-d")
    assert (caption(view, lay), caption(view, sweet.GAME.parse("end"))) == ("for 9 points", "")


def test_a_number_out_of_bounds_is_refused_in_plain_words():
    with pytest.raises(gnomes.Refusal, match=r"^deals: must be at least 1\.$"):
        gnomes.new_match("sweet", 3, options=sweet.Options(deals=0))


def test_the_last_line_gives_a_teams_score_once():
    match = play_on(gnomes.new_match("sweet", 4, seed="teams", names=list("ABCD"), options={"teams": True}))
    ours, theirs, *_ = match.outcome.scores
    assert match.narrate()[-1].endswith(f"Scores: A and C {ours} together, B and D {theirs} together.")
