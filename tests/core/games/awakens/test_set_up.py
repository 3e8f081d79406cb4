from collections import Counter

import pytest

import gnome_core as gnomes
from gnome_core.games.awakens import GAME, GNOMOHA, Options
from gnome_core.games.awakens import events as e
from gnome_core.games.awakens.board import Monster, roads
from tests.core.games.awakens.table import ANTICLOCKWISE, CLOCKWISE, IN, OUT, road, spot, spots
from tests.play import evolved, faces, play_on

STAY = (IN, 1) * 3


def set_up(*dice, seats=2):
    return GAME.start(GAME.initial(Options(), seats), faces(*dice))


def test_a1_four_rings_have_eighty_roads_and_ten_lead_to_gnomoha():
    ends = Counter(end for each in set(roads(4)) for end in (each.first, each.second))
    assert ends.pop(GNOMOHA) == 10
    assert Counter((end.ring, count) for end, count in ends.items()) == {
        (1, 4): 10,
        (2, 4): 10,
        (3, 4): 10,
        (4, 3): 10,
    }
    assert road("c9 c0") in roads(4)


def test_a2_a3_the_default_dice():
    options = GAME.complete(Options(), 2)
    assert options.arrow_die == ("in", "in", "out", "out", "clockwise", "anticlockwise")
    assert ["+".join(face.colours) for face in options.colour_die] == (
        ["blue", "green", "pink", "blue+green", "green+pink", "blue+pink"]
    )


def test_a4_the_default_deck():
    deck = GAME.initial(Options(), 2).deck
    assert Counter(card.colour for card in deck) == {"yellow": 30, "blue": 10, "green": 12, "pink": 8}
    assert Counter(map(str, deck)) == {
        **{f"out-{steps}": 4 for steps in (1, 2, 3)},
        **{f"{way}-{steps}": 3 for way in ("clockwise", "anticlockwise") for steps in (1, 2, 3)},
        "trap-2": 4,
        "trap-3": 4,
        "trap-4": 2,
        "wall-1": 4,
        "wall-2": 5,
        "wall-3": 3,
        "picnic": 8,
    }


def test_a6_two_lots_a_seat_go_on_the_outer_ring_and_may_share():
    roll = gnomes.Roll(10, (1, 10, 4, 4, 2, 3), -1, None, "lots")
    assert set_up(*roll.faces, seats=3)[0] == e.LotsPlaced(roll, spots("d0 d9 d3 d3 d1 d2"))


def test_a7_a_picnic_starts_opposite_its_lot_and_halts_at_either_edge():
    scattered = set_up(8, 1, 1, 1, OUT, 4, ANTICLOCKWISE, 3, IN, 4)[1]
    assert scattered.moves[0].start == spot("a2")
    assert [(move.path, move.stop) for move in scattered.moves] == [
        (spots("b2 c2 d2"), "edge"),
        (spots("d1 d0 d9"), "spent"),
        (spots("c9 b9 a9"), "edge"),
    ]
    assert scattered.spot == spot("a9")


def test_a7_a_picnic_moves_on_from_a_lot_or_another_picnic():
    onto_a_lot = (OUT, 3, CLOCKWISE, 4, CLOCKWISE, 1)
    first, second, third = set_up(1, 1, 1, 1, *STAY, *STAY, OUT, 1, *onto_a_lot, IN, 1)[1:4]
    assert [(each.spot, len(each.moves)) for each in (first, second, third)] == (
        [(spot("a5"), 3), (spot("b5"), 4), (spot("c0"), 4)]
    )


def test_a7_after_a_hundred_extra_moves_it_takes_the_first_free_spot():
    second = set_up(6, 6, 6, 6, *STAY, *(IN, 1) * 103)[2]
    assert (second.spot, len(second.moves)) == (spot("a1"), 103)


@pytest.mark.parametrize(("seats", "sides"), [(2, 4), (3, 6), (4, 8)])
def test_a8_one_more_monster_than_seats_appears_on_the_rolled_lots(seats, sides):
    placed, *_, spawned = set_up(seats=seats)[:6]
    assert (spawned.roll.sides, len(spawned.roll.faces)) == (sides, seats + 1)
    assert spawned.monsters == tuple(
        Monster(number, placed.lots[face - 1]) for number, face in enumerate(spawned.roll.faces, 1)
    )


def test_a9_each_seat_draws_three_from_the_top():
    happened = set_up()
    state, deck = evolved(GAME, GAME.initial(Options(), 2), happened), happened[6].deck
    assert (state.hands, state.deck, state.round) == ((deck[:3], deck[3:6]), deck[6:], 1)


def test_one_seed_gives_the_same_spawns_however_the_seats_play():
    start = gnomes.new_match("awakens", seed="same", options={"breaches": 100})
    passive, greedy = (
        [event for event in play_on(start, bot).events() if isinstance(event, e.MonstersSpawned)]
        for bot in ("passive", "greedy")
    )
    assert len(passive) == 8
    assert passive == greedy
