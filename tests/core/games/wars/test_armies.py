"""Armies, budgets, deployment and commanders."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games.wars import GAME, Army, Deploy, Deploying, Options, Place, Point, events
from tests.core.games.wars.harness import ODDITIES, check_pieces
from tests.core.games.wars.table import Dice, after, at, events_after, preview, refused, table
from tests.play import evolved, play_on


def army(name="Mine", **keys):
    return {"name": name, "units": [{"name": "Foot", "figures": {"regular": 3}}]} | keys


def pitched(seats=2, seed="a", **options):
    return gnomes.new_match("wars", seats, scenario="pitched", seed=seed, options=options)


def mistake(**options):
    with pytest.raises(gnomes.Refusal) as caught:
        pitched(**options)
    return caught.value.message


def rolled_off(match, *faces):
    """Returns the state after a roll-off in which the dice show these faces."""
    opening = match.at(0).state
    return evolved(GAME, opening, GAME.start(opening, Dice(*faces)))


def test_w51_an_army_is_a_name_a_table_or_a_value_and_the_log_holds_it_whole():
    swiss = gnomes.read_toml(GAME.armies["swiss"])
    named = pitched(armies=[" Swiss", "german"])
    typed = gnomes.new_match(
        "wars", scenario="pitched", options=Options(armies=(Army("swiss"), Army("GERMAN")))
    )
    assert named.header.options == typed.header.options == pitched(armies=[swiss, "german"]).header.options
    first, second = named.header.options.armies
    assert [each.name for each in first.weapons] == ["rifle", "pistol"]
    assert "medic" in [each.name for each in second.profiles]
    assert [each.side for each in named.view(0).units] == [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("scenario", [None, *GAME.scenarios])
def test_w51_any_scenario_can_use_armies_and_one_serves_both_sides(scenario):
    match = gnomes.new_match("wars", scenario=scenario, options={"armies": "russian", "turns": 1})
    assert [each.name for each in match.view(0).units][::3] == ["Rifles", "Rifles (2)"]
    assert gnomes.verify(play_on(match, "passive").export()).valid
    assert not [each for each in play_on(match, "passive").events() if isinstance(each, events.UnitLeftOut)]


def test_w51_two_armies_can_mean_different_things_by_one_name():
    short = {"name": "rifle", "bands": [{"to": 5, "needs": 2}]}
    state = pitched(armies=[army(weapons=[short]), army()]).state
    assert [(each.profile, state.weapon(each).reach) for each in state.figures[::3]] == [
        ("regular", 500),
        ("regular (2)", 3600),
    ]


def test_w51_w60_a_renamed_profile_is_still_the_one_that_is_needed():
    def swiss(die):
        profiles = [
            {"name": "horn", "melee_die": die, "cost": 1},
            {"name": "pike", "needs_in_play": "Horn", "cost": 1},
        ]
        return army(profiles=profiles, units=[{"name": "Foot", "figures": ["pike", "horn"]}])

    state = pitched(armies=[swiss(4), swiss(6)]).state
    assert [state.profile(each).needs_in_play for each in state.figures[::2]] == ["horn", "horn (2)"]
    assert len(state.board.profiles) == len(state.board.options.profiles) == 4


def test_w52_a_side_costs_its_figures_and_guns_and_keeps_to_the_budget():
    units = [
        {"name": "Foot", "figures": {"regular": 3}},
        {"name": "Gun", "roster": "howitzer", "gun_cost": 7},
    ]
    assert pitched(armies=[army(units=units), army()], budget=52).view(None).costs == (52, 30)
    assert (
        mistake(armies=[army(), army(units=units)], budget=51)
        == 'armies[1]: "Mine" costs 52, and the budget is 51.'
    )
    assert "has no cost" in mistake(armies=[army(profiles=[{"name": "regular"}])])
    assert {GAME.price_army(gnomes.read_toml(text))[1] for text in GAME.armies.values()} == {300}
    assert all(GAME.price_army(gnomes.read_toml(text)) is None for text in GAME.scenarios.values())
    with pytest.raises(gnomes.Refusal, match="units: side 0 costs"):
        gnomes.new_match("wars", options={"budget": 10})


def profile(**keys):
    return {"armies": [army(profiles=[{"name": "regular", "cost": 1} | keys])]}


def weapon(**keys):
    return {"armies": [army(weapons=[{"name": "rifle", "bands": [{"to": 9, "needs": 4}]} | keys])]}


def woods(*points, kind="woods"):
    return {"areas": [{"kind": kind, "points": list(points)}]}


def zones(*corners):
    return {"zones": [{"corners": each.split()} for each in corners]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"armies": ["swis"]}, 'armies[0]: there is no built-in army "swis". Did you mean "swiss"?'),
        ({"armies": ["swiss"] * 3}, "armies: must be at most 2 items"),
        ({"armies": [7]}, "armies[0]: expected a built-in army's name or an army's table"),
        ({"armies": []}, "armies: missing"),
        ({"armies": [army(game="sweet")]}, 'armies[0].game: the army is for "sweet"'),
        ({"armies": [army(name="a\x1bb")]}, "armies[0].name: "),
        ({"armies": [army(unit=[])]}, 'armies[0].unit: no such key. Did you mean "units"?'),
        (
            {"armies": [army(units=[], profiles=[{"name": "x"}])]},
            "armies[0].units: an army needs at least one.",
        ),
        (
            {"armies": [army(units=[{"name": "U", "figures": ["regulr"]}])]},
            'armies[0].units[0].figures: "regulr" is not defined. Did you mean "regular"?',
        ),
        (
            {"armies": [army(units=[{"name": "U", "figures": {"regular": 101}}])]},
            "armies[0].units[0].figures: must number 1 to 100",
        ),
        (
            {"armies": [army(units=[{"name": str(n), "figures": ["regular"]} for n in range(51)])]},
            "armies[0].units: must be at most 50",
        ),
        (
            {"armies": [army(units=[{"name": str(n), "figures": {"regular": 100}} for n in range(6)])]},
            "units: there are 1,200 figures",
        ),
        (
            {"armies": [army(units=[{"name": "U", "figures": ["regular"], "gun_cost": 3}])]},
            "armies[0].units[0].gun_cost: the unit has no gun.",
        ),
        (
            profile(cover="lite"),
            'armies[0].profiles[0].cover: "lite" is not allowed here. Did you mean "light"?',
        ),
        (profile(save=1), "armies[0].profiles[0].save: must be at least 2"),
        (profile(cost=1001), "armies[0].profiles[0].cost: must be at most 1,000"),
        (
            profile(needs_in_play="oficer"),
            'armies[0].profiles[0].needs_in_play: "oficer" is not defined. Did you mean "officer"?',
        ),
        (profile(charge_die=10), "armies[0].profiles[0].charge_die: only a figure that is mounted charges."),
        (profile(heal_die=6), "armies[0].profiles[0].role: "),
        (profile(role="medic", heal_die=4), "armies[0].profiles[0].heal_needs: a d4 cannot roll 5."),
        (profile(role="medic", mounted=True), "armies[0].profiles[0].role: a medic goes on foot."),
        (weapon(blast=3), "armies[0].weapons[0].blast: only a thrown weapon has one."),
        (weapon(spread=3), "armies[0].weapons[0].spread: it needs a weapon with several dice"),
        (weapon(dice=2, spread=Decimal("12.01")), "armies[0].weapons[0].spread: must be from 0.01in to 12in"),
        (
            woods("1,1", "2,1", "1,2", kind="wood"),
            'areas[0].kind: "wood" is not allowed here. Did you mean "woods"?',
        ),
        (woods("1,1", "2,2", "3,3"), "areas[0].points: they must go once round a convex polygon."),
        (woods("0,0", "4,0", "1,1", "0,4"), "areas[0].points: they must go once round"),
        (woods("0,0", "4,4", "4,0", "0,4"), "areas[0].points: they must go once round"),
        (woods("1,1", "49,1", "1,2"), "areas[0].points[1]: 49,1 is off the table"),
        (zones("0,0 48,17", "0,19 48,36"), "zones: they must be more than 2in apart."),
        (zones("0,0 48,0", "0,29 48,36"), "zones[0]: 0,0 is not south-west of 48,0."),
        (zones("0,0 48,7", "0,29 3,32"), 'zones[1]: it has no room left for "Musketiers"'),
        (zones("0,0 48,7"), "zones: must be at least 2 items"),
    ],
)
def test_a_mistake_names_its_key(options, message):
    assert mistake(**options).startswith(message)


def test_w53_the_lower_roll_places_first_and_the_sides_take_turns():
    match = pitched(armies=[army(), "german"])
    assert [each.first for each in GAME.start(match.at(0).state, Dice(3, 3, 5, 2))[:2]] == [None, 1]
    state, order = rolled_off(match, 5, 2), []
    while isinstance(state.phase, Deploying):
        order.append((GAME.prompt(state).seat, state.phase.unit))
        state = after(state, "deploy")
    assert order == [(1, 1), (0, 0), (1, 2), (1, 3)]
    assert (state.turn, {str(each.status) for each in state.figures}) == (1, {"standing"})


def test_w53_a_unit_is_placed_by_a_point_and_ranks_or_figure_by_figure():
    units = [
        {"name": "Foot", "figures": {"regular": 3}},
        {"name": "Gun", "figures": ["regular"], "gun": True},
    ]
    state = rolled_off(pitched(armies=[army(units=units)]), 1, 2)
    line = events.UnitDeployed(0, (at(8.6, 4), at(10, 4), at(11.4, 4)), None)
    assert (
        events_after(state, "deploy 10,4 in 1 rank")[0]
        == events_after(state, "place 8.6,4 10,4 11.4,4")[0]
        == line
    )
    gun = events.UnitDeployed(1, (at(10, 2.3),), at(10, 4))
    assert (
        events_after(state, "unit 1: deploy 10,4")[0]
        == events_after(state, "unit 1: place 10,2.3; gun 10,4")[0]
        == gun
    )
    assert refused(state, "place 1,6.51 3,1 5,1") == ("OUTSIDE_ZONE", "W53")
    assert refused(state, "place 1,1 1.99,1 5,1") == ("OVERLAP", "W5")
    assert refused(state, "place 1,1") == refused(state, "unit 1: place 1,1") == ("BAD_PLACEMENT", "W53")
    assert refused(state, "unit 2: deploy") == ("WRONG_UNIT", "W53")
    assert refused(state, "hold") == ("WRONG_PHASE", "W53")
    assert refused(after(after(state, "deploy"), "deploy"), "unit 0: deploy") == ("WRONG_UNIT", "W53")


def test_w53_a_placing_avoids_ponds_barriers_and_enemies_that_are_already_there():
    units = [
        {"name": "A", "side": 0, "figures": ["regular"]},
        {"name": "B", "side": 1, "figures": ["regular"], "at": "20,8"},
    ]
    scenario = zones("0,0 48,7", "0,29 48,36") | woods("1,1", "5,1", "1,5", kind="pond") | {"units": units}
    match = gnomes.new_match(
        "wars", scenario=scenario | {"barriers": [{"kind": "fence", "points": ["9,0", "9,9"]}]}
    )
    assert [refused(match.state, f"place {spot}") for spot in ("2,2", "9,3", "20,5")] == [
        ("BLOCKED", "W56"),
        ("BLOCKED", "W5"),
        ("CONTACT", "W53"),
    ]
    assert match.submit(0, "place 20,4.99").view(0).turn == 1


def test_w53_the_preview_shows_the_figures_and_each_fault():
    state = rolled_off(pitched(armies=[army()]), 1, 2)
    found = preview(state, "deploy 47.5,4 in 1 rank")
    assert found.placement == Place((at(46.1, 4), at(47.5, 4), at(48.9, 4)))
    assert [(each.code, each.figure) for each in found.refusals] == [("OUTSIDE_ZONE", 2)]
    default = preview(state, "deploy")
    assert (default.on_turn, default.placement.positions) == (
        True,
        events_after(state, "deploy")[0].positions,
    )
    assert not preview(state, "unit 1: deploy").on_turn
    assert preview(table("regular 5,5"), "deploy").refusals[0].code == "WRONG_PHASE"


def test_w53_a_unit_with_no_room_is_lost():
    units = [{"name": "A", "figures": ["regular"]}, {"name": "B", "figures": ["bear-rider"]}]
    state = rolled_off(pitched(armies=[army(units=units)], **zones("0,0 4,3", "0,29 48,36")), 1, 2)
    state = after(after(state, "deploy 2,1.5"), "deploy")
    assert events_after(state, "deploy")[0] == events.UnitLeftOut(1)
    assert GAME.view(after(state, "deploy"), 0).scores == (0, 3)


@pytest.mark.parametrize(
    "edges", [["south", "north"], ["north", "south"], ["west", "east"], ["east", "west"]]
)
def test_w53_the_menu_lines_the_front_and_back_of_the_zone_on_any_edge(edges):
    one = army(units=[{"name": "A", "figures": ["regular"]}])
    state = rolled_off(
        gnomes.new_match("wars", options={"armies": [one], "edges": edges, "barriers": []}), 1, 2
    )
    spots = [each.at for each in GAME.choices(state) if each.at]
    depths = [
        {"south": each.y, "north": 3600 - each.y, "west": each.x, "east": 3600 - each.x}[edges[0]]
        for each in spots
    ]
    assert depths == [750] * 5 + [50] * 5


@given(st.lists(st.tuples(st.integers(-100, 3100), st.integers(-100, 2500), st.integers(1, 5)), max_size=12))
def test_any_deployment_is_refused_as_previewed_or_leaves_a_valid_table(tries):
    match = gnomes.new_match("wars", scenario=ODDITIES, seed="a")
    for x, y, ranks in tries:
        seat, command = match.prompt.seat, Deploy(Point(x, y), ranks)
        assert GAME.parse(GAME.notation(command)) == command
        refusal, objections = match.validate(seat, command), match.preview(seat, command).refusals
        assert bool(refusal) == bool(objections)
        if not refusal:
            match = match.submit(seat, match.preview(seat, command).placement)
            check_pieces(match.state)


@pytest.mark.parametrize(
    ("seats", "expected"), [(2, [0, 0, 0, 1, 1, 1]), (3, [0, 2, 0, 1, 1, 1]), (4, [0, 2, 0, 1, 3, 1])]
)
def test_w54_units_are_dealt_to_a_sides_seats_and_each_answers_for_its_own(seats, expected):
    match = pitched(seats, turns=1)
    assert [each.seat for each in match.view(None).units] == expected
    while prompt := match.prompt:
        if prompt.kind in ("deploy", "declare", "orders"):
            assert prompt.seat == expected[match.state.phase.unit]
        match = match.submit(prompt.seat, match.suggest())
    outcome = match.outcome
    assert outcome.scores == tuple(match.view(None).scores[seat % 2] for seat in range(seats))
    assert outcome.winners in ((), (0, 2)[: (seats + 1) // 2], (1, 3)[: seats // 2])


def test_w54_a_unit_can_name_its_commander_and_every_seat_needs_one():
    units = [
        {"name": name, "figures": ["regular"], "commander": place}
        for name, place in zip("ABC", (1, 1, 0), strict=True)
    ]
    assert [each.seat for each in pitched(3, armies=[army(units=units)]).view(0).units] == [2, 2, 0, 1, 1, 1]
    assert mistake(seats=3, armies=[army()]) == "seats: with 3 seats, seat 2 would command no unit."


def test_w54_a_seat_that_concedes_leaves_its_units_to_its_ally_and_comes_last():
    match = pitched(4)
    asked = match.prompt.seat
    ally, foe = (asked + 2) % 4, 1 - asked % 2
    left = match.resign(asked)
    assert [type(each.command).__name__ for each in left.entries(match.seq)] == ["Resign", "Default"]
    assert events.CommandPassed(asked, ally) in left.events()
    assert {each.seat for each in left.view(None).units if each.side == asked % 2} == {ally}
    later = play_on(left, "greedy")
    assert [each.by for each in later.entries(left.seq) if each.by in (asked, "host")] == []
    outcome = left.resign(foe).resign(foe + 2).outcome
    assert (outcome.winners, outcome.reason) == ((ally,), "conceded")
    assert [outcome.ranks[seat] for seat in (ally, foe + 2, asked, foe)] == [1, 2, 3, 4]
    assert gnomes.verify(later.export()).valid


def test_statistics_credit_each_death_to_the_unit_that_caused_it():
    state = table("regular 10,10 12,10", "regular 10,20 14,20 18,20", friends=["regular 40,5"])
    happened = (
        *events_after(state, "orders 0 fire 2; 1 fire 3", 6, 1),
        events.FiguresDied((2,)),
        events.FiguresFled((4,)),
    )
    counted = {
        (each.topic, each.name): (each.count, each.out_of)
        for each in GAME.statistics(evolved(GAME, state, happened), happened)
    }
    assert counted["Melee", "battles with a melee"] == (0, 1)
    assert [counted["Kills by unit", f"Unit {id}"] for id in range(3)] == [(1, None), (0, None), (0, None)]
    assert counted["Losses by unit", "Unit 1"] == (2, 3)
    fight = (*events_after(state, "orders 0 to 8,17.8", 1, 6), events.FiguresDied((0,)))
    counted = {
        (each.topic, each.name): each.count for each in GAME.statistics(evolved(GAME, state, fight), fight)
    }
    assert (counted["Melee", "battles with a melee"], counted["Kills by unit", "Unit 1"]) == (1, 1)
