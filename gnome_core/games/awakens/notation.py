"""Writes a command as one line of text, and parses such a line."""

import re
from typing import assert_never

from gnome_core.games.awakens import commands
from gnome_core.games.awakens.board import GNOMOHA, RING_LETTERS, Direction, Spot, road_between
from gnome_core.games.awakens.cards import Card, Colour
from gnome_core.games.awakens.commands import AwakensCommand, Play
from gnome_core.refusal import malformed
from gnome_core.text.notation import bad_command, known_word, words
from gnome_core.text.phrases import quoted

_FORMS = {"keep": "keep", "discard": "discard CARD", "play": "play CARD, and then where", "end": "end"}
_TARGETS = {
    Colour.YELLOW: "MONSTER STEPS, such as m1 1",
    Colour.BLUE: "SPOT, such as b7",
    Colour.GREEN: "SPOT SPOT, such as a7 b7",
    Colour.PINK: "SPOT, such as b7",
}
_CARD_WORDS = {
    **{direction.value: Colour.YELLOW for direction in Direction},
    "trap": Colour.BLUE,
    "wall": Colour.GREEN,
    "picnic": Colour.PINK,
}
# A hyphen inside a word separates like a space, as in "trap-3" and "a7-b7". A minus sign does not.
_JOINT = re.compile(r"(?<=\w)[-_](?=\w)")


def notation(command: AwakensCommand) -> str:
    match command:
        case commands.RaiseWall():
            return f"play {command.card} {command.road.first} {command.road.second}"
        case commands.SetTrap() | commands.LayPicnic():
            return f"play {command.card} {command.spot}"
        case commands.Chase():
            return f"play {command.card} m{command.monster} {command.steps}"
        case commands.Discard():
            return f"discard {command.card}"
        case commands.Keep():
            return "keep"
        case commands.EndTurn():
            return "end"
        case _:
            assert_never(command)


def group(command: AwakensCommand) -> str:
    return f"play {command.card}" if isinstance(command, Play) else notation(command).split()[0]


def parse(text: str) -> AwakensCommand:
    match words(_JOINT.sub(" ", text)):
        case ["keep"] | ["keep", "hand"]:
            return commands.Keep()
        case ["end"] | ["end", "turn"]:
            return commands.EndTurn()
        case ["discard", word, *rest]:
            card, extra = _card(word, rest)
            if extra:
                raise malformed("Discard one card only.")
            return commands.Discard(card)
        case ["play", word, *rest]:
            return _play(*_card(word, rest))
        case [word, *rest] if word in _CARD_WORDS:
            return _play(*_card(word, rest))
        case [verb, *_]:
            raise bad_command(verb, _FORMS)
    raise bad_command(None, _FORMS)


def _card(word: str, rest: list[str]) -> tuple[Card, list[str]]:
    """Parses a card, and returns it with the words that follow it."""
    colour = _CARD_WORDS[known_word(word, _CARD_WORDS, "a kind of card")]
    if colour is Colour.PINK:
        return Card(colour, 1), rest
    number = _number(rest[0] if rest else "", f"the card's number, as in {word}-2")
    return Card(colour, number, Direction(word) if colour is Colour.YELLOW else None), rest[1:]


def _play(card: Card, target: list[str]) -> Play:
    match card.colour, target:
        case Colour.YELLOW, [monster, steps]:
            number = _number(monster, "a monster, such as m1", prefix="m")
            return commands.Chase(card, number, _number(steps, "a number of steps"))
        case Colour.BLUE, [spot]:
            return commands.SetTrap(card, _spot(spot))
        case Colour.GREEN, [one, other]:
            return commands.RaiseWall(card, road_between(_spot(one), _spot(other)))
        case Colour.PINK, [spot]:
            return commands.LayPicnic(card, _spot(spot))
    raise malformed(f"Write this command as: play {card} {_TARGETS[card.colour]}.")


def _number(word: str, what: str, prefix: str = "") -> int:
    if not re.fullmatch(r"[0-9]{1,6}", digits := word.removeprefix(prefix)):
        raise malformed(f"Expected {what}, found {quoted(word) if word else 'nothing'}.")
    return int(digits)


def _spot(word: str) -> Spot:
    if word in ("gnomoha", "town", "centre", "center"):
        return GNOMOHA
    if not re.fullmatch(r"[a-z][0-9]", word):
        raise malformed(f"{quoted(word)} is not a spot. Write the ring's letter and the spoke, such as b7.")
    return Spot(RING_LETTERS.index(word[0]) + 1, int(word[1]))
