"""The loop that shows a match to the people at the keyboard, and reads their commands."""

import shlex
import time
from collections.abc import Sequence
from pathlib import Path

import msgspec

from gnome_cli.error_messages import explained
from gnome_cli.errors import UsageError
from gnome_cli.play import reference
from gnome_cli.play.automatic import Automation
from gnome_cli.play.backend import Backend, Turn, Waiting
from gnome_cli.play.menu import Item, Menu
from gnome_cli.play.save_file import SaveFile, new_file
from gnome_cli.play.tabletop import Tabletop
from gnome_cli.play.terminal import Terminal
from gnome_core import QuickChance, Refusal
from gnome_core.bots.builtin import greedy
from gnome_core.guide import guide_of
from gnome_core.kit import Seat, Value, Viewer
from gnome_core.refusal import Code
from gnome_core.text.phrases import counted
from gnome_core.text.rulebook import rules_in
from gnome_server.errors import HostCode

# These refusals mean that the prompt has closed, so there is no point in asking again.
_PROMPT_CLOSED_CODES = (HostCode.PROMPT_CLOSED, Code.TOO_LATE, Code.PAUSED, Code.MATCH_OVER, Code.CONCEDED)
_AUTO_ON = 'When only one move is legal, it is played for you. "auto off" stops that.'
_AUTO_OFF = 'You are asked even when only one move is legal. "auto on" plays it for you.'


class Session:
    def __init__(self, backend: Backend, file: SaveFile, terminal: Terminal, to_play_on: str = "") -> None:
        """`to_play_on` tells a player who leaves how to come back, if that is not by `--resume`."""
        self._backend = backend
        self._game = backend.game
        self._file = file
        self._terminal = terminal
        self._to_play_on = to_play_on
        self._automations = {seat: Automation(self._game, backend.against_bots) for seat in backend.people}
        self._hot_seat = len(backend.people) > 1
        self._viewer: Viewer = backend.people[0] if len(backend.people) == 1 else None
        self._has_secrets = False
        self._detail: list[str] = []
        commands = reference.frontend_commands(self._game, terminal.interactive)
        self._completions = [form.split()[0] for form in commands]
        self._completions += ["help cards", "help terms", "auto on", "auto off"]
        self._completions += [f"rule {rule.id}" for rule in rules_in(self._game.rulebook)]

    def run(self, introduce: bool) -> bool:
        """Plays until the match is over or the player leaves, and returns whether it is over.

        Either way, the save file is up to date. `introduce` first shows how to play, and on what terms.
        """
        self._terminal.say(f'{self._game.title}. Type a move or its number, or "help".')
        self._save_or_warn()
        try:
            if introduce:
                self._introduce()
            self._play()
        except (EOFError, KeyboardInterrupt) as reason:
            self._save()
            if self._has_secrets:
                self._terminal.clear()
            print("To play on:", self._to_play_on or f"gnomes play --resume {self._file}")
            if isinstance(reason, KeyboardInterrupt):
                raise
            return False
        self._save()
        if self._backend.is_log_hidden:
            print("\nThe log is hidden until the other matches with the same seed have ended.")
            print(f"To fetch it then: gnomes play --resume {self._file}")
        else:
            receipts = "".join(
                f" --receipts {shlex.quote(str(path))}" for path in self._backend.receipt_files
            )
            print(f"\nTo check the log: gnomes verify {self._file}{receipts}")
        return True

    def _introduce(self) -> None:
        if self._terminal.interactive:
            print()
            self._say_all(guide_of(self._game).how_to_play)
            print()
        if self._backend.is_hosted:
            self._say_all(reference.term_lines(self._backend.terms()))
            print()

    def _play(self) -> None:
        notice = ""
        while awaited := self._backend.poll():
            if isinstance(awaited, Turn):
                self._take_turn(awaited)
                self._detail.clear()
                notice = ""
                continue
            if not self._has_secrets:  # With secrets, each player reads the narration on their own turn.
                self._narrate()
            notice = self._wait(awaited, notice)
        self._narrate()
        for seat in self._backend.people:
            self._report_missed_moves(seat)
        print("", self._rendered(self._backend.view(None if self._hot_seat else self._viewer)), sep="\n")

    def _wait(self, waiting: Waiting, last_notice: str) -> str:
        if waiting.notice not in ("", last_notice):
            self._terminal.say(waiting.notice)
        self._backend.wait()
        return waiting.notice

    def _take_turn(self, turn: Turn) -> None:
        self._save_or_warn()
        if self._hot_seat:
            self._give_screen_to(turn)
        if not self._hot_seat:
            self._narrate()
        self._report_missed_moves(turn.seat)
        if self._terminal.interactive and self._answer_automatically(turn):
            return
        self._narrate()  # At a shared keyboard, this is kept for a prompt that leaves time to read it.
        shown_at = time.monotonic()
        menu = Menu(self._game, turn.offered.choices, turn.offered.view)
        self._show(turn, menu)
        completions = [*(item.text for item in menu.items), *self._completions]
        while True:
            line = self._terminal.read(turn.seat, self._backend.names[turn.seat], completions)
            try:
                if self._handle_line(line, turn, menu):
                    self._automations[turn.seat].note_thinking(turn, time.monotonic() - shown_at)
                    return
            except Refusal as refusal:
                citation = f' See "rule {refusal.rule}".' if refusal.rule else ""
                self._terminal.say(refusal.message + citation)
                if refusal.code in _PROMPT_CLOSED_CODES:
                    return

    def _answer_automatically(self, turn: Turn) -> bool:
        """Returns whether the prompt is closed. If the answer is refused, the player is asked after all."""
        automation = self._automations[turn.seat]
        if (move := automation.answer(turn)) is None:
            return False
        text = self._game.notation(move)
        self._terminal.say(f"Playing for you: {text}")
        time.sleep(automation.delay_seconds(turn))
        try:
            self._backend.submit(turn.seat, text)
        except Refusal as refusal:
            self._terminal.say(refusal.message)
            return refusal.code in _PROMPT_CLOSED_CODES
        return True

    def _report_missed_moves(self, seat: Seat) -> None:
        if missed := self._backend.missed_moves(seat):
            moves = counted(missed, "move was", "moves were")
            self._terminal.say(f"{self._backend.names[seat]}, your time ran out, so {moves} made for you.")

    def _give_screen_to(self, turn: Turn) -> None:
        """Clears the screen for the next player, if any seat has had a secret.

        Until then, the players share a spectator's narration and simply take turns.
        """
        self._has_secrets = self._has_secrets or _view_contents(turn.offered.view) != _view_contents(
            self._backend.view(None)
        )
        if self._has_secrets and turn.seat != self._viewer:
            self._terminal.hand_over(self._backend.names[turn.seat], clear=self._viewer is not None)
            self._viewer = turn.seat

    def _handle_line(self, line: str, turn: Turn, menu: Menu) -> bool:
        """Carries out a typed line, and returns whether it ended the seat's turn."""
        word, _, rest = line.replace("\t", " ").partition(" ")
        automation, interactive = self._automations[turn.seat], self._terminal.interactive
        match word.lower(), rest.strip():
            case "", _:
                pass
            case "quit" | "exit", "":
                raise EOFError
            case "resign", "":
                if not interactive or self._terminal.confirm("Give up your seat for good?"):
                    self._backend.resign(turn.seat)
                    return True
            case "auto", setting if interactive:
                automation.is_on = {"on": True, "off": False}.get(setting.lower(), automation.is_on)
                self._terminal.say(_AUTO_ON if automation.is_on else _AUTO_OFF)
            case _ if interactive and automation.is_declining(turn, line):
                self._backend.submit(turn.seat, self._game.notation(turn.offered.default))
                automation.decline(turn)
                return True
            case "help" | "?", topic:
                self._help(topic.lower())
            case "rule" | "rules", which:
                self._terminal.markdown(reference.rule_page(self._game, which))
            case "view", "":
                self._show(turn, menu)
            case "choices", "":
                self._list(menu, menu.items)
            case "hint", "":
                move = greedy(self._game, turn.offered, QuickChance(0))
                self._terminal.say(f"The greedy bot would type: {self._game.notation(move)}")
            case "save", name:
                self._save_as(name)
            case "map", request if isinstance(self._game, Tabletop):
                print(self._game.draw_map(turn.offered.view, request, self._terminal.colour))
            case "preview", move if isinstance(self._game, Tabletop):
                self._preview(self._game, turn, menu, move)
            case "detail" | "details", "" if isinstance(self._game, Tabletop):
                for sentence in self._detail or ["Nothing has been told since your last move."]:
                    self._terminal.say(sentence)
            case _ if menu.is_heading(line):
                self._list(menu, menu.starting(line))
            case _:
                return self._move(line, turn.seat, menu)
        return False

    def _help(self, topic: str) -> None:
        if topic == "cards":
            self._say_all(reference.card_lines(self._game))
        elif topic == "terms":
            self._say_all(reference.term_lines(self._backend.terms()))
        else:
            self._say_all(guide_of(self._game).how_to_play)
            print()
            self._terminal.markdown(reference.help_page(self._game, self._terminal.interactive))

    def _say_all(self, sentences: Sequence[str]) -> None:
        for sentence in sentences:
            self._terminal.say(sentence)

    def _move(self, line: str, seat: Seat, menu: Menu) -> bool:
        text = menu.numbered(line) if line.isdecimal() else line
        if text is None:
            self._terminal.say(f"The choices are numbered from 1 to {len(menu.items)}.")
            return False
        try:
            self._backend.submit(seat, text)
        except Refusal as refusal:
            if refusal.code != Code.MALFORMED or not (completions := menu.starting(text)):
                raise
            self._list(menu, completions)
            return False
        return True

    def _preview(self, game: Tabletop, turn: Turn, menu: Menu, move: str) -> None:
        if not (text := menu.numbered(move) if move.isdecimal() else move):
            self._terminal.say(f'After "preview", type a move or a number from 1 to {len(menu.items)}.')
            return
        view, command = turn.offered.view, self._game.parse(text)
        for line in game.describe_preview(view, game.preview(view, turn.seat, command)):
            self._terminal.say(line)

    def _save_as(self, name: str) -> None:
        try:
            if name and Path(name.strip("\"'")).resolve() != self._file.path.resolve():
                self._file = new_file(name.strip("\"'"))
            self._save()
            print(f"Saved. To play on: gnomes play --resume {self._file}")
        except (OSError, UsageError) as error:
            self._terminal.say(explained(error))

    def _save_or_warn(self) -> None:
        """A full disk must not end the session, whose memory may hold the only copy of a seat's ticket."""
        try:
            self._save()
        except OSError as error:
            self._terminal.say(f'{explained(error)} The match is not saved. Try "save FILE" on another disk.')

    def _save(self) -> None:
        self._file.write(self._backend.saved())

    def _narrate(self) -> None:
        unread = self._backend.unread_narration(self._viewer)
        self._detail += [each.text for each in unread]
        for sentence in [each.story for each in unread if each.story] or [each.text for each in unread]:
            self._terminal.say(sentence)

    def _show(self, turn: Turn, menu: Menu) -> None:
        print("", self._rendered(turn.offered.view), "", sep="\n")
        self._list(menu)
        if not self._game.choices_complete:
            self._terminal.say('These are suggestions. Any legal move can be typed: see "help".')
        if isinstance(self._game, Tabletop):
            self._terminal.say('Try "map", "map numbers", "preview 1" and "detail".')
        if self._terminal.interactive and (text := self._automations[turn.seat].declining_text(turn)):
            self._terminal.say(f'Type "{text}" if you will not {turn.kind} this turn.')
        if turn.seconds_left is not None:
            self._terminal.say(f"You have {turn.seconds_left // 60}:{turn.seconds_left % 60:02} to answer.")

    def _list(self, menu: Menu, only: Sequence[Item] | None = None) -> None:
        print(*menu.lines(self._terminal.width, self._terminal.colour, only), sep="\n")

    def _rendered(self, view: Value) -> str:
        return self._game.render(view, self._backend.names, self._terminal.colour)


def _view_contents(view: Value) -> dict[str, object]:
    """Returns a view's fields without its viewer, so that two views compare by what they show."""
    return msgspec.structs.asdict(view) | {"viewer": None}
