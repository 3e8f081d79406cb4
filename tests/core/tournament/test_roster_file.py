"""A roster reads the same however a spreadsheet saved it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnome_core import Refusal
from gnome_core.tournament.definition.roster_file import MAX_ROSTER_BYTES, read_roster

ENTRANTS = ({"name": "Moss, Zoë", "command": 'python3 "my bot.py"'}, {"name": "007", "person": True})
CLEAN = 'name,command,person\n"Moss, Zoë","python3 ""my bot.py""",\n007,,yes\n'


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"Class 4B: name and command,,\n,,\n{CLEAN}\n,,FALSE\nname,command,person\n".encode(),
        'sep=;\n Name ;Mail;COMMAND;Person;\nMoss, Zoë;z@x;python3 "my bot.py";FALSE;\n007;;;TRUE\n'.encode(),
        'person\tname\tcommand\n\tMoss, Zoë\xa0\tpython3 "my bot.py"\nx\t007'.encode(),
    ],
)
def test_a_roster_as_people_save_it_has_the_same_entrants(data):
    assert read_roster(data).entrants == ENTRANTS


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "a row of headings"),
        (b"name,comand\nMoss,bot.py", "at least one of bot, command"),
        (b"name,bot\n", "no entrants"),
        (b"name,bot,Bot\nMoss,greedy,random", 'two columns called "bot"'),
        (b"name,bot\n\nMoss, Zoe,greedy", "Line 3 has more cells"),
        (b"name,person\nMoss,maybe", 'Line 2: person must be yes, no or empty, not "maybe"'),
        (b'name,command\nMoss,"a\nFern,b"', "Line 2: the command runs over several lines"),
        (b'bot,name\ngreedy,"Moss\nrandom,Fern', "Line 2"),
        (b'name,bot,notes\nMoss,greedy,"late\nFern,random,', "Line 2"),
        ("name,bot\nZoë,greedy".encode("cp1252"), "Line 2 is not text in UTF-8"),
        (b"PK\x03\x04", "Save it as CSV"),
        pytest.param(b" " * (MAX_ROSTER_BYTES + 1), "at most", id="large"),
    ],
)
def test_a_mistake_is_named_by_its_line(data, words):
    with pytest.raises(Refusal, match=words):
        read_roster(data)


@settings(max_examples=100)
@given(st.text('ab ,;"\n\r\0\t', max_size=30))
def test_any_rows_are_read_or_refused(rows):
    try:
        roster = read_roster(f"name,bot\n{rows}".encode())
    except Refusal:
        return
    assert len(roster.entrants) == len(roster.lines) > 0
