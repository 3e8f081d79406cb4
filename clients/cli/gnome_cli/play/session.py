"""The conversation with the people at the keyboard."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from gnome_cli.error_messages import explained
from gnome_cli.errors import UsageError
from gnome_cli.play import reference
from gnome_cli.play.menu import Item, Menu
from gnome_cli.play.save_file import SaveFile, new_file
from gnome_cli.play.table import Asked, Table, Waiting
from gnome_cli.play.terminal import Terminal
from gnome_core import QuickChance, Refusal
from gnome_core.bots.builtin import greedy
from gnome_core.refusal import Code
from gnome_core.text.rulebook import rules_in
from gnome_core.values import Seat, Value, Viewer
from gnome_server.errors import HostCode

# After these the prompt is gone, so asking again would be of no use.
_OVERTAKEN = (HostCode.PROMPT_CLOSED, Code.TOO_LATE, Code.PAUSED, Code.MATCH_OVER, Code.CONCEDED)


class Session:
    def __init__(self, table: Table, file: SaveFile) -> None:
        self._table = table
        self._game = table.game
        self._file = file
        self._terminal = Terminal()
        self._hot_seat = len(table.people) > 1
        self._viewer: Viewer = table.people[0] if len(table.people) == 1 else None
        self._hiding = False
        self._completions = [form.split()[0] for form in reference.OWN_WORDS]
        self._completions += [f"rule {rule.id}" for rule in rules_in(self._game.rulebook)]

    def run(self) -> None:
        """Until the match is over or the player leaves. Either way the file is up to date."""
        self._terminal.say(f'{self._game.title}. Type a move or its number, or "help".')
        self._save()
        try:
            self._play()
        except (EOFError, KeyboardInterrupt) as leaving:
            self._save()
            if self._hiding:
                self._terminal.wipe()
            print(f"To play on: gnomes play --resume {self._file}")
            if isinstance(leaving, KeyboardInterrupt):
                raise
        else:
            self._save()
            receipts = "".join(f" --receipts {shlex.quote(str(path))}" for path in self._table.receipt_files)
            print(f"\nTo check the log: gnomes verify {self._file}{receipts}")

    def _play(self) -> None:
        notice = ""
        while standing := self._table.standing():
            if isinstance(standing, Asked):
                self._turn(standing)
                notice = ""
                continue
            if not self._hiding:  # Otherwise each is told on their own turn, when the screen is theirs.
                self._tell()
            notice = self._wait(standing, notice)
        self._tell()
        print("", self._drawn(self._table.view(None if self._hot_seat else self._viewer)), sep="\n")

    def _wait(self, waiting: Waiting, last_notice: str) -> str:
        if waiting.notice not in ("", last_notice):
            self._terminal.say(waiting.notice)
        self._table.wait()
        return waiting.notice

    def _turn(self, asked: Asked) -> None:
        self._save()
        if self._hot_seat:
            self._give_screen_to(asked)
        self._tell()
        menu = Menu(self._game, asked.turn.choices)
        self._show(asked, menu)
        completions = [*(item.text for item in menu.items), *self._completions]
        while True:
            line = self._terminal.read(asked.seat, self._table.names[asked.seat], completions)
            try:
                if self._obey(line, asked, menu):
                    return
            except Refusal as refusal:
                self._terminal.say(f"{refusal.message} {_see(refusal.rule)}")
                if refusal.code in _OVERTAKEN:
                    return

    def _give_screen_to(self, asked: Asked) -> None:
        """Until someone has something to hide, people just take turns, and are told what a spectator is."""
        self._hiding = self._hiding or _facts(asked.turn.view) != _facts(self._table.view(None))
        if self._hiding and asked.seat != self._viewer:
            self._terminal.hand_over(self._table.names[asked.seat])
            self._viewer = asked.seat

    def _obey(self, line: str, asked: Asked, menu: Menu) -> bool:
        """Whether the line was the seat's answer."""
        word, _, rest = line.replace("\t", " ").partition(" ")
        match word.lower(), rest.strip():
            case "", _:
                pass
            case "quit" | "exit", "":
                raise EOFError
            case "resign", "":
                self._table.resign(asked.seat)
                return True
            case "help" | "?", _:
                self._terminal.markdown(reference.help_page(self._game))
            case "rule" | "rules", which:
                self._terminal.markdown(reference.rule_page(self._game, which))
            case "view", "":
                self._show(asked, menu)
            case "choices", "":
                self._list(menu, menu.items)
            case "hint", "":
                move = greedy(self._game, asked.turn, QuickChance(0))
                self._terminal.say(f"The greedy bot would type: {self._game.notation(move)}")
            case "save", name:
                self._save_as(name)
            case _ if menu.is_heading(line):
                self._list(menu, menu.starting(line))
            case _:
                return self._move(line, asked.seat, menu)
        return False

    def _move(self, line: str, seat: Seat, menu: Menu) -> bool:
        text = menu.numbered(line) if line.isdecimal() else line
        if text is None:
            self._terminal.say(f"The choices are numbered from 1 to {len(menu.items)}.")
            return False
        try:
            self._table.submit(seat, text)
        except Refusal as refusal:
            if refusal.code != Code.MALFORMED or not (begun := menu.starting(text)):
                raise
            self._list(menu, begun)
            return False
        return True

    def _save_as(self, name: str) -> None:
        try:
            if name and Path(name.strip("\"'")).resolve() != self._file.path.resolve():
                self._file = new_file(name.strip("\"'"))
            self._save()
            print(f"Saved. To play on: gnomes play --resume {self._file}")
        except (OSError, UsageError) as error:
            self._terminal.say(explained(error))

    def _save(self) -> None:
        self._file.write(self._table.saved())

    def _tell(self) -> None:
        for sentence in self._table.news(self._viewer):
            self._terminal.say(sentence)

    def _show(self, asked: Asked, menu: Menu) -> None:
        print("", self._drawn(asked.turn.view), "", sep="\n")
        self._list(menu)
        if not self._game.choices_complete:
            self._terminal.say('These are suggestions. Any legal move can be typed: see "help".')
        if asked.seconds_left is not None:
            self._terminal.say(f"You have {asked.seconds_left // 60}:{asked.seconds_left % 60:02} to answer.")

    def _list(self, menu: Menu, only: Sequence[Item] | None = None) -> None:
        print(*menu.lines(self._terminal.width, self._terminal.colour, only), sep="\n")

    def _drawn(self, view: Value) -> str:
        return self._game.render(view, self._table.names, self._terminal.colour)


def _facts(view: Value) -> dict[str, object]:
    """Whose view it is, is no secret."""
    return msgspec.structs.asdict(view) | {"viewer": None}


def _see(rule: str) -> str:
    return f'See "rule {rule}".' if rule else ""
