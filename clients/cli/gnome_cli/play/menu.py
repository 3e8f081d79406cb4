"""Groups, numbers, searches and completes a prompt's choices."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from gnome_cli.play.tabletop import Tabletop
from gnome_core import Command
from gnome_core.game import AnyGame
from gnome_core.kit import Value
from gnome_core.text.ansi import Ink, paint
from gnome_core.text.notation import words

_MAX_LINES = 14
"""A longer menu would push the view off the screen, so its largest groups are folded."""


class Item(Value):
    number: int
    group: str
    text: str
    caption: str = ""


class Menu:
    def __init__(self, game: AnyGame, choices: Sequence[Command], view: Value | None = None) -> None:
        groups: dict[str, list[tuple[str, str]]] = {}
        captioned = game if view and isinstance(game, Tabletop) else None
        for choice in choices:
            caption = captioned.caption(view, choice) if captioned else ""
            groups.setdefault(game.group(choice), []).append((game.notation(choice), caption))
        rows = ((group, *each) for group, members in groups.items() for each in members)
        self.items = [Item(number, *row) for number, row in enumerate(rows, 1)]

    def numbered(self, typed: str) -> str | None:
        """Returns the text of the choice with that number, or None if there is none."""
        return next((item.text for item in self.items if str(item.number) == typed.lstrip("0")), None)

    def is_heading(self, typed: str) -> bool:
        """Returns whether the text names a group, and is not also one of the choices."""
        given = words(typed)
        return any(words(item.group) == given for item in self.items) and not any(
            words(item.text) == given for item in self.items
        )

    def starting(self, typed: str) -> list[Item]:
        """Returns the choices whose text or heading begins with those words."""
        given = words(typed)
        return [
            item
            for item in self.items
            if given in (words(item.text)[: len(given)], words(item.group)[: len(given)])
        ]

    def lines(self, width: int, colour: bool, only: Sequence[Item] | None = None) -> list[str]:
        """Lays the menu out in that width. If `only` is given, it lists those items and folds none."""
        groups = [list(items) for _, items in groupby(only or self.items, lambda item: item.group)]
        indent = max(len(items[0].group) for items in groups)
        digits = len(str(len(self.items)))
        blocks = [list(_rows(items, width - indent - 2, digits, colour)) for items in groups]
        while not only and sum(map(len, blocks)) > _MAX_LINES and len(longest := max(blocks, key=len)) > 1:
            items = groups[blocks.index(longest)]
            span = paint(f"{items[0].number:{digits}}–{items[-1].number}", Ink.BOLD, colour)
            longest[:] = [f'{span} type "{items[0].group}" to list them']
        return [
            f"{paint(('' if index else items[0].group).ljust(indent), Ink.CYAN, colour)}  {row}".rstrip()
            for items, block in zip(groups, blocks, strict=True)
            for index, row in enumerate(block)
        ]


def next_words(typed: str, lines: Iterable[str]) -> list[str]:
    """Returns the words that can complete the last one typed, on the way to one of these lines."""
    *complete, partial = words(f"{typed}\0")
    fitting = (line.split() for line in lines if words(line)[: len(complete)] == complete)
    following = (each[len(complete)] for each in fitting if len(each) > len(complete))
    return list(dict.fromkeys(word for word in following if word.lower().startswith(partial[:-1])))


def _rows(items: Sequence[Item], width: int, digits: int, colour: bool) -> Iterator[str]:
    """Lays out one group. A choice that begins with the group's heading is shown without it."""
    labels = [f"{item.text} {item.caption}".removeprefix(f"{item.group} ").strip() for item in items]
    widest = max(map(len, labels))
    cells = [
        f"{paint(f'{item.number:{digits}}', Ink.BOLD, colour)} {label:{widest or 1}}"
        for item, label in zip(items, labels, strict=True)
    ]
    per_row = max(1, (width + 1) // (digits + widest + 3))
    for first in range(0, len(cells), per_row):
        yield "  ".join(cells[first : first + per_row])
