"""What a reader is told about a ranking."""

from gnome_core.tournament import events
from gnome_core.tournament.plan import Tiebreak
from gnome_core.tournament.scoring.explanation import explanation
from gnome_core.tournament.scoring.standings import standings
from tests.core.tournament.events import by_seed, checked_evolve, plan, play


def explained(state):
    return explanation(state, standings(state))


def results(round):
    return [[(each.name, each.result) for each in table.places] for table in round.tables]


def test_a_bracket_shows_byes_and_who_went_through_on_seeding():
    first, final = explained(play(plan("knockout", 3), lambda entrants: [0, 0])).bracket
    assert (first.byes, results(first)) == (("e0",), [[("e1", "through on seeding"), ("e2", "out")]])
    assert results(final) == [[("e0", "winner on seeding"), ("e1", "out")]]


def test_a_bracket_says_when_the_score_decided_and_nothing_when_the_points_did():
    scores = iter([{0: 1, 1: 0}, {0: 0, 1: 5}])
    state = play(plan("knockout", 2, games_per_pairing=2), lambda table: [*map(next(scores).get, table)])
    assert results(explained(state).bracket[0]) == [[("e1", "winner on score"), ("e0", "out")]]
    assert results(explained(play(plan("knockout", 4), by_seed)).bracket[0]) == [
        [("e0", "through"), ("e3", "out")],
        [("e1", "through"), ("e2", "out")],
    ]


def test_a_bracket_waits_for_its_round_and_keeps_who_was_drawn_after_a_ruling():
    [playing] = explained(play(plan("knockout", 2), until=lambda state: state.playing)).bracket
    assert results(playing) == [[("e0", ""), ("e1", "")]]
    state = checked_evolve(play(plan("knockout", 4)), events.Disqualified(0, "cheated"))
    assert results(explained(state).bracket[0])[0] == [("e3", "out"), ("e0", "through before a ruling")]


def test_only_a_gauntlet_has_points_per_match():
    state = play(plan("gauntlet", 3), lambda table: [(1, 0, 2)[each] for each in table])
    assert [each.name for each in standings(state)] == ["e2", "e0", "e1"]
    assert explained(state).points_per_match == (1, 0.5, 0)
    assert explained(play(plan("swiss", 4))).points_per_match == ()


def test_the_notes_give_the_points_the_byes_and_every_tiebreak():
    notes = explained(play(plan("swiss", 5, sizes=(4, 3), tiebreaks=tuple(Tiebreak)))).notes
    assert "At a table of 4, the places earn 1, 0.67, 0.33 and 0." in notes
    assert "A bye earns the points of first place." in notes
    assert all(any(note.startswith(each.title()) for note in notes) for each in Tiebreak)
    assert "dummy" in notes[-1]
    in_round_robin = explained(play(plan("round-robin", 3))).notes
    assert ("A bye earns nothing." in in_round_robin, "dummy" in "".join(in_round_robin)) == (True, False)
