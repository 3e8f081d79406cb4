"""Decides who plays each seat: a person at this keyboard, a built-in bot, or a guest from elsewhere."""

from collections.abc import Sequence

from gnome_cli.errors import UsageError
from gnome_core.bots.builtin import BOTS
from gnome_core.game import AnyGame
from gnome_core.text.notation import known_word
from gnome_core.text.phrases import counted, quoted

HUMAN, GUEST = "human", "guest"


def read_players(typed: str | None) -> list[str]:
    known = [*BOTS, HUMAN, GUEST]
    return [known_word(each.strip().lower(), known, "a player") for each in typed.split(",")] if typed else []


def seats_wanted(game: AnyGame, players: Sequence[str]) -> int:
    """Returns the fewest seats that the game allows and that hold these players and the user."""
    needed = len(players)
    # Either the user still needs a seat, or a lone "human" names the user's opponent.
    if HUMAN not in players or list(players) == [HUMAN]:
        needed += 1
    return next((count for count in game.seat_counts if count >= needed), len(players))


def assign_seats(players: Sequence[str], seats: int) -> tuple[str, ...]:
    """Returns each seat's player.

    A single name fills every seat but the first. If there are several, people at this keyboard take the first
    seats, as many as are left over.
    """
    if len(players) <= 1:
        return (HUMAN, *[players[0] if players else "greedy"] * (seats - 1))
    if len(players) > seats:
        raise UsageError(f"--bots names {len(players)} players for {counted(seats, 'seat')}.")
    return (*[HUMAN] * (seats - len(players)), *players)


def seat_names(players: Sequence[str], typed: str | None) -> list[str]:
    """Returns each seat's name. A bot is named for its kind, so that `players_of` can recognise it."""
    given = [name.strip() for name in typed.split(",")] if typed else []
    people = [seat for seat, player in enumerate(players) if player == HUMAN]
    if len(given) > len(people):
        here = counted(len(people), "person", "people")
        raise UsageError(f"--names has {len(given)} names for {here} at this keyboard.")
    names = [f"{player}-{seat}" if player in BOTS else "" for seat, player in enumerate(players)]
    for seat, name in zip(people, given, strict=False):
        names[seat] = name
        if players_of(names)[seat] != HUMAN:
            raise UsageError(f"{quoted(name)} is the name of a bot. Pick another.")
    return names


def names_one_seat_on(names: Sequence[str]) -> list[str]:
    """Returns the names for a rematch. Those that hold a seat's number are given afresh."""
    moved = [
        chosen_name(name, seat) if player == HUMAN else f"{player}-{(seat + 1) % len(names)}"
        for seat, (name, player) in enumerate(zip(names, players_of(names), strict=True))
    ]
    return [moved[-1], *moved[:-1]]


def chosen_name(name: str, seat: int) -> str:
    """Returns the name, or an empty text if it is only the one that a nameless seat is given."""
    return "" if name == f"Seat {seat}" else name


def players_of(names: Sequence[str]) -> tuple[str, ...]:
    """Works out each seat's player from the names in a saved log."""
    given = (name.removesuffix(" (2)") for name in names)  # A person may have taken a bot's name first.
    return tuple(
        next((bot for bot in BOTS if name == f"{bot}-{seat}"), HUMAN) for seat, name in enumerate(given)
    )
