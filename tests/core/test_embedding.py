"""What a frontend needs of a match: JSON both ways, its options back, joining one by one, and real types."""

import json
import re
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gnome_core as gnomes
from gnome_core.games import sweet, wars
from tests.core.games.test_harness import KITS, TABLES_BY_REVISION, every_game
from tests.play import play_on


def places(value):
    """Yields each container in a JSON value with each of its keys, innermost first."""
    if isinstance(value, dict | list):
        for key in list(value if isinstance(value, dict) else range(len(value))):
            yield from places(value[key])
            yield value, key


@every_game
def test_a_match_is_played_in_json_alone(id):
    match = typed = gnomes.new_match(id, seed=1)
    while match.prompt and match.seq < 30:
        seat = match.prompt.seat
        command = json.loads(json.dumps(match.snapshot(seat)))["prompt"]["choices"][-1]["command"]
        assert match.validate(seat, command) is None
        match, typed = match.submit(seat, command), typed.submit(seat, typed.choices[-1])
    assert match == typed
    assert gnomes.load(match.save()).updates(0) == match.updates(0)


@every_game
def test_the_json_is_the_callers_to_change(id):
    match = gnomes.new_match(id, seed=1)
    updates = match.updates(match.prompt.seat)
    before = deepcopy(updates)
    for container, key in list(places(updates)):
        container[key] = None
    assert match.updates(match.prompt.seat) == before


def test_only_the_prompted_seat_has_choices_and_only_in_the_newest_update():
    match = gnomes.new_match("sweet").submit(0, "pick fire")
    assert [bool(match.snapshot(each)["prompt"]["choices"]) for each in (0, 1, None)] == [False, True, False]
    assert [(each["seq"], "prompt" in each["snapshot"]) for each in match.updates(1, 2)] == [
        (3, False),
        (4, True),
    ]
    assert match.updates(1, after=4) == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ({}, "command: expected exactly one key, found 0."),
        ({"wars": {"hold": {}}}, "command.wars: no such key. Expected sweet."),
        ({"sweet": {"draw": {}, "allow": {}}}, "command.sweet: expected exactly one key, found 2."),
        ({"sweet": {"pik": {}}}, 'command.sweet.pik: no such key. Did you mean "pick"?'),
        ({"sweet": {"pick": {}}}, "command.sweet.pick.element: missing."),
        ({"sweet": {"pick": []}}, "command.sweet.pick: expected an object, found a list."),
        ({"sweet": {"pick": {"element": "element_sea"}}}, 'Did you mean "ELEMENT_SEA"?'),
        ({"sweet": {"lay": {"cards": [10**5000]}}}, "command.sweet.lay.cards[0]: a number is not allowed"),
    ],
    ids=range(8),
)
def test_a_malformed_command_is_refused_by_its_key(command, message):
    match = gnomes.new_match("sweet")
    refusal = match.validate(0, command)
    assert (refusal.code, message in refusal.message) == ("MALFORMED", True), refusal
    assert match.validate(1, command).code == "NOT_YOUR_TURN"


def test_a_number_may_be_a_string_or_a_whole_float():
    def honey(point):
        return gnomes.new_match("wars", options={"wars": {"honey": [point]}}).header.options.honey

    assert honey({"x": "1800", "y": 1800.0}) == (wars.Point(1800, 1800),)
    for wrong in (True, 1.5, "1.5", "", 2**40):
        with pytest.raises(gnomes.Refusal, match=r"options\.wars\.honey\[0\]\.x") as raised:
            honey({"x": wrong})
        assert raised.value.code == "BAD_OPTION"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


@every_game
@given(data=st.data())
def test_any_change_to_a_command_or_a_view_is_read_or_refused(id, data):
    match = gnomes.new_match(id, seed=1)
    snapshot = match.snapshot(seat := match.prompt.seat)
    command, view = data.draw(st.sampled_from(snapshot["prompt"]["choices"]))["command"], snapshot["view"]
    for value in (command, view):
        container, key = data.draw(st.sampled_from(list(places(value))))
        container[key] = data.draw(JSON)
    refusal = match.validate(seat, command)
    try:
        assert type(gnomes.view_from_json(view)) is type(match.view(seat))
    except gnomes.Refusal as raised:
        refusal = raised
    assert refusal is None or refusal.message.isprintable()


@pytest.mark.parametrize(("id", "rules", "table"), TABLES_BY_REVISION)
def test_options_are_accepted_back_in_every_form(id, rules, table):
    match = gnomes.new_match(id, seed=1, **{**KITS[id].TABLES[table], "rules": rules})
    typed, in_header = match.header.options, json.loads(match.save().splitlines()[0])["options"]
    for options in (typed, in_header, gnomes.to_json(typed), gnomes.to_json(typed)[id]):
        assert gnomes.new_match(id, match.header.seats, seed=1, rules=rules, options=options) == match


def test_a_written_table_is_still_in_inches():
    assert gnomes.new_match("wars", options={"width": 48}).header.options.width == 4800
    with pytest.raises(gnomes.Refusal, match="not 3600in"):
        gnomes.new_match("wars", options={"width": 3600})


def test_options_in_json_override_a_scenario_only_where_they_are_given():
    options = gnomes.new_match("wars", scenario="battle", options={"wars": {"turns": 2}}).header.options
    assert options == gnomes.new_match("wars", scenario="battle", options={"turns": 2}).header.options


def test_people_join_one_by_one_and_their_entropy_changes_the_deal():
    waiting = gnomes.load(gnomes.open_match("sweet").join(2, "Cy").join(1, "Bo", entropy=b"\xab").save())
    assert (waiting.status, waiting.prompt) == ("joining", None)
    one, other = (play_on(waiting.join(0, "Ada", entropy=each * 32)) for each in ("0A", "0b"))
    assert one.names == ("Ada", "Bo", "Cy")
    assert one.at(6).state != other.at(6).state
    assert gnomes.verify(one.export()).valid
    assert gnomes.open_match("sweet", seed=1).join(0).join(1).join(2) == gnomes.new_match("sweet", seed=1)


@pytest.mark.parametrize("entropy", ["xyz", "abc", "ab" * 33, bytes(33), 5, None])
def test_malformed_entropy_is_refused(entropy):
    with pytest.raises(gnomes.Refusal, match="entropy must be"):
        gnomes.open_match("sweet").join(0, entropy=entropy)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["Ada", 7, "Cy"], "names[1]: expected text, found int."),
        (7, "found int."),
        ({"a", "b"}, "found set."),
    ],
)
def test_a_wrong_type_in_names_is_named(names, message):
    with pytest.raises(gnomes.Refusal, match=re.escape(message)):
        gnomes.new_match("sweet", names=names)


def test_a_view_takes_a_viewer_or_a_seat():
    match = play_on(gnomes.new_match("sweet", seed=1), until=5)
    assert match.view(viewer=1) == match.view(seat=1) == match.view(1) != match.view()
    with pytest.raises(TypeError, match="not both"):
        match.view(0, viewer=1)


def test_a_function_suggests_from_what_the_seat_may_know():
    match, told = gnomes.new_match("sweet").submit(0, "pick fire"), []
    assert match.suggest(lambda *given: told.append(given) or "pick sea") == sweet.Pick(sweet.Element.SEA)
    assert told == [(match.view(1), tuple(match.choices))]


PROGRAM = """
import gnome_core as gnomes
from gnome_core.games import sweet

def anything(match: gnomes.Match, id: str) -> None:
    print(match.view(0).whatever, gnomes.new_match(id).view(0).whatever)

match = gnomes.new_match("sweet", 3, seed=1, names=["Ada", "Bo", "Cy"])
anything(match, "nim")
same: gnomes.Match[sweet.View] = match
hand: tuple[sweet.Card, ...] = match.view(viewer=0).hand
print(gnomes.open_match("wars").view().figures, match.suggest(lambda view, choices: choices[len(view.hand)]))
match.view(0).no_such_field  # fails
match.submit(0, {}).at(1).resign(0).view(0).no_such_field  # fails
gnomes.open_match("awakens").join(0).view(0).no_such_field  # fails
gnomes.new_match("wars").view(0).no_such_field  # fails
gnomes.new_match("sweet", sead=1)  # fails
"""


@pytest.mark.slow
def test_mypy_knows_each_games_view(tmp_path):
    pytest.importorskip("mypy")
    (program := tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "--follow-imports=silent", program]
    command.append(f"--cache-dir={tmp_path}")
    output = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout
    expected = [str(number) for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# fails")]
    assert sorted(set(re.findall(r"program.py:(\d+): error", output))) == expected, output
