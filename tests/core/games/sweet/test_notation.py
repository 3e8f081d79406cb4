import pytest

import gnome_core as gnomes
from gnome_core.games.sweet import GAME


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("\ufeffDRAW\r\n", "draw"),
        ("end turn", "end"),
        ("take 4 fi-b-d, Fire_Sword_Shield", "take four fire-bow-dagger fire-sword-shield"),
        (
            "lay wild gnome s-b-d l-b-d fi-s-s",
            "lay wild-gnome light-bow-dagger fire-sword-shield sea-bow-dagger",
        ),
        ("keep none", "keep nothing"),
    ],
)
def test_commands_are_read_as_people_type_them(typed, meant):
    assert GAME.notation(GAME.parse(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "help"),
    [
        ("darw", 'Did you mean "draw"?'),
        ("block fire-bow-dager", 'Did you mean "fire-bow-dagger"?'),
        ("pick fier", 'Did you mean "fire"?'),
        ("lay gnoem l-b-d l-b-d l-b-d", 'Did you mean "gnome"?'),
        ("block f-b-d", "could be fire-bow-dagger or forest-bow-dagger"),
        ("take l-b-d", "take one CARD CARD"),
        ("  ", "The command is empty"),
        ("\x1b[2J", r'"\x1b[2j" is not a command'),
    ],
)
def test_a_mistake_is_named_with_what_to_type_instead(typed, help):
    with pytest.raises(gnomes.Refusal) as caught:
        GAME.parse(typed)
    assert caught.value.code == "MALFORMED"
    assert help in caught.value.message
