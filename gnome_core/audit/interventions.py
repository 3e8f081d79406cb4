"""Lists what the host did to a match, and warns where the log itself contradicts it."""

import re

from gnome_core.audit.descriptions import describe_actor, describe_duration
from gnome_core.audit.json_diff import brief
from gnome_core.audit.report import DecidedBy, Intervention, InterventionKind, fit_to_print
from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_core.log.records import AnyEntry
from gnome_core.text.phrases import counted

# A reason is free text, so these know only the usual wordings. Every intervention is listed in any case.
_BLAMES_THE_CLOCK = re.compile(
    r"out of time|time[d ]*-?out|time (ran|run|is up|expired|limit)|\bon time|clock|deadline|too (slow|late)",
    re.IGNORECASE,
)
_BLAMES_AN_ABSENCE = re.compile(r"\b(not|never)( every seat)? join", re.IGNORECASE)


class Interventions:
    """Collects the interventions of one log, given each entry that is sound."""

    def __init__(self) -> None:
        self.found: list[Intervention] = []
        self._contradictions: list[str] = []
        self._untimed_timeouts: list[int] = []

    def add(self, before: Position, entry: AnyEntry) -> None:
        match entry.command:
            case lifecycle.Timeout():
                assert before.question
                reasons = (event.reason for event in entry.events if isinstance(event, lifecycle.Forfeited))
                kind, seat, reason = InterventionKind.TIMEOUT, before.question.seat, next(reasons, "")
                if before.timers is None:
                    self._untimed_timeouts.append(entry.seq)
            case lifecycle.Forfeit(seat, reason):
                kind = InterventionKind.FORFEIT
                self._warn(
                    entry, f"forfeited {describe_actor(before, seat)}", _against_forfeit(before, entry)
                )
            case lifecycle.Pause(reason):
                self.found.append(Intervention(entry.seq, InterventionKind.PAUSE, None, fit_to_print(reason)))
                return
            case lifecycle.Abort(reason):
                if before.started and _BLAMES_AN_ABSENCE.search(reason):
                    self._warn(entry, "aborted the match", "every seat had joined")
                self.found.append(Intervention(entry.seq, InterventionKind.ABORT, None, fit_to_print(reason)))
                return
            case _:
                return
        self.found.append(Intervention(entry.seq, kind, seat, fit_to_print(reason)))

    @property
    def decided_by(self) -> DecidedBy:
        """Says who decided the match, if it is over."""
        only_pauses = all(each.kind is InterventionKind.PAUSE for each in self.found)
        return DecidedBy.PLAY if only_pauses else DecidedBy.HOST

    @property
    def warnings(self) -> list[str]:
        if not (timeouts := self._untimed_timeouts):
            return self._contradictions
        summary = (
            f"Warning: the match has no clock, yet the host logged {counted(len(timeouts), 'time-out')}, "
            f"starting with entry {timeouts[0]}."
        )
        return [summary, *self._contradictions]

    def _warn(self, entry: AnyEntry, action: str, contradiction: str) -> None:
        assert isinstance(entry.command, lifecycle.Forfeit | lifecycle.Abort)
        if contradiction:
            self._contradictions.append(
                f"Warning: in entry {entry.seq} the host {action} with the reason "
                f"{brief(entry.command.reason)}, but {contradiction}."
            )


def _against_forfeit(before: Position, entry: AnyEntry) -> str:
    """Returns the fact in the log that contradicts a forfeit's reason, or an empty string."""
    forfeit = entry.command
    assert isinstance(forfeit, lifecycle.Forfeit)
    if _BLAMES_AN_ABSENCE.search(forfeit.reason):
        # When a host joins for an absent seat, it sends nothing but a name.
        join = before.joins[forfeit.seat]
        return "that seat had joined by itself" if join and (join.header_hash or join.public_key) else ""
    if not _BLAMES_THE_CLOCK.search(forfeit.reason):
        return ""
    if (prompt := before.prompt) is None or prompt.deadline is None:
        return "the match has no clock"
    if prompt.seat != forfeit.seat:
        return "that seat's clock was not running"
    left = prompt.deadline - (entry.at or 0)
    return f"that seat still had {describe_duration(left)}" if left >= 0 else ""
