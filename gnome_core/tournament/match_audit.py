"""Checks each match's log against its tournament and the entrants' receipts, and adds up the reports."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import msgspec

from gnome_core.audit.evidence import Damage, Evidence, OtherLog
from gnome_core.audit.json_diff import brief, difference
from gnome_core.audit.report import DecidedBy, FaultFound, FaultKind, Intervention, Report, SeatMoves
from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import Position
from gnome_core.log import lifecycle
from gnome_core.log.match_file import read_log
from gnome_core.log.records import AnyEntry
from gnome_core.log.signatures import Receipt
from gnome_core.text.phrases import counted, quoted
from gnome_core.tournament import events, log
from gnome_core.tournament.plan import MAX_MATCHES, Plan, name_key
from gnome_core.tournament.state import Fixture, TournamentState
from gnome_core.values import Value


class HostDecision(Value):
    """A match that the host decided. `names` is indexed by seat."""

    match: int
    names: tuple[str, ...]
    interventions: tuple[Intervention, ...]


class Tally(Value):
    """What the matches that passed show. The fields are keys of `tournament verify --json`."""

    moves: tuple[SeatMoves, ...] = ()
    """There is one for each remote entrant and person. The host makes the other entrants' moves."""
    decided_by_host: tuple[HostDecision, ...] = ()
    receipts_checked: int = 0
    receipts_ignored: int = 0
    """The number of receipts for these matches that the host did not sign."""
    warnings: tuple[str, ...] = ()


class MatchAudit:
    """Checks the matches of one finished tournament."""

    def __init__(
        self,
        header: log.Header,
        state: TournamentState,
        receipts: Iterable[Evidence],
        host_key: str | None,
    ) -> None:
        self.abort_reasons: dict[int, str] = {}
        self._header, self._state, self._host_key = header, state, host_key
        self._entrants = {name_key(each.name): n for n, each in enumerate(state.plan.entrants)}
        self.warnings: list[str] = []
        self._receipts: defaultdict[str, list[Receipt | OtherLog]] = defaultdict(list)
        for receipt in receipts:
            if isinstance(receipt, Damage):
                self.warnings.append(receipt.warning.removeprefix("Warning: "))
            else:
                self._receipts[receipt.match_id.strip().lower()].append(receipt)
        self._reports: dict[int, Report] = {}

    def check(self, number: int, data: bytes) -> None:
        """Raises FaultFound unless the log is valid, is of the match as paired, and ended as counted."""
        file, fixture = read_log(data), self._state.fixture(number)
        receipts = self._receipts.get(log.match_id(self._header.tournament_id, number), ())
        verification = Verification(file, tuple(receipts), self._host_key)
        entries = [step.entry for step in verification]
        if entries and isinstance(last := entries[-1].command, lifecycle.Abort):
            self.abort_reasons[number] = last.reason
        position, expected = verification.position, log.match_header(self._header, self._state, fixture)
        if position and position.terms.header_bytes != expected:
            place, ours, theirs = difference(msgspec.json.decode(expected), file.header)
            raise FaultFound(0, FaultKind.HEADER, f"It is another match: its {place} differs.", ours, theirs)
        if fault := verification.fault:
            raise FaultFound(*msgspec.structs.astuple(fault))
        assert position
        self._check_names(fixture, entries)
        _check_ending(self._state.plan, fixture, entries, position)
        self._reports[number] = report = verification.report()
        self.warnings += [f"Match {number}: {each.removeprefix('Warning: ')}" for each in report.warnings]

    def check_other_receipts(self) -> None:
        """Raises FaultFound if the host receipted a match that the results lack, or if no receipt applies."""
        id, key = self._header.tournament_id, self._header.host_key
        started = {log.match_id(id, each.number) for each in self._state.fixtures if each.started}
        if not (others := self._receipts.keys() - started):
            return
        # A match's id is a hash of its number, so only trying each number can recognise one.
        for number in range(1, MAX_MATCHES + len(self._state.fixtures)):
            other = log.match_id(id, number)
            if other in others and any(_is_signed(each, key) for each in self._receipts[other]):
                message = f"The host signed a receipt for match {number:,} ({other}), which the results lack."
                raise FaultFound(0, FaultKind.RECEIPT, message)
        if started.isdisjoint(self._receipts):
            message = (
                "None of the receipts is for this tournament. They are the wrong ones, or it was run again."
            )
            raise FaultFound(0, FaultKind.OTHER_RECEIPTS, message)
        matches = counted(len(others), "match", "matches")
        self.warnings.append(
            f"Receipts for {matches} that the results lack, such as {min(others)[:32]}, were set aside. "
            "They may be from another event, or from another run of this one."
        )

    def tally(self) -> Tally:
        signed, unsigned = Counter[int](), Counter[int]()
        for number, report in self._reports.items():
            for entrant, seat in zip(self._state.fixture(number).entrants, report.seats, strict=True):
                signed[entrant] += seat.signed
                unsigned[entrant] += seat.unsigned
        entrants, reports = enumerate(self._state.plan.entrants), self._reports.values()
        return Tally(
            moves=tuple(
                SeatMoves(each.name, signed[n], unsigned[n]) for n, each in entrants if each.kind.has_token
            ),
            decided_by_host=tuple(
                HostDecision(
                    number, self._state.plan.names(self._state.fixture(number).entrants), each.interventions
                )
                for number, each in self._reports.items()
                if each.decided_by is DecidedBy.HOST
            ),
            receipts_checked=sum(each.receipts_checked for each in reports),
            receipts_ignored=sum(each.receipts_ignored for each in reports),
            warnings=tuple(self.warnings),
        )

    def _check_names(self, fixture: Fixture, entries: list[AnyEntry]) -> None:
        """An older server logged whatever name a client sent, so only a rival's name is a fault."""
        for entry in entries:
            if not (isinstance(join := entry.command, lifecycle.Join) and isinstance(entry.by, int)):
                continue
            entrant = fixture.entrants[entry.by]
            if not join.name or (named := self._entrants.get(name_key(join.name))) == entrant:
                continue
            joined = f"{quoted(self._state.plan.entrants[entrant].name)} joined as {quoted(join.name)}"
            if named is not None:
                raise FaultFound(entry.seq, FaultKind.ILLEGAL, f"{joined}, which is a rival's name.")
            self.warnings.append(f"Match {fixture.number}: {joined}.")


def forfeits_in(entries: Iterable[AnyEntry]) -> list[events.Forfeit]:
    return [
        events.Forfeit(event.seat, event.reason)
        for entry in entries
        for event in entry.events
        if isinstance(event, lifecycle.Forfeited)
    ]


def abort_reason(last_entry: bytes) -> str:
    """Returns the reason in the last entry of an aborted match's log."""
    return msgspec.convert(msgspec.json.decode(last_entry)["command"], lifecycle.Abort).reason


def _is_signed(given: Receipt | OtherLog, key: str) -> bool:
    if isinstance(given, OtherLog):
        return bool(given.hashes) and given.host_key == key
    return given.is_signed_by(key)


def _check_ending(plan: Plan, fixture: Fixture, entries: list[AnyEntry], position: Position) -> None:
    ending = fixture.ending
    assert ending
    # A match can end before every absent seat has been forfeited, so those may be missing from its log.
    moved = {entry.by for entry in entries if not isinstance(entry.command, lifecycle.Join)}
    # A remote entrant that forfeited by its own act is logged as having resigned.
    remote = {seat for seat, each in enumerate(fixture.entrants) if plan.entrants[each].kind.has_token}
    moved -= remote & {entry.by for entry in entries if isinstance(entry.command, lifecycle.Resign)}
    in_log = forfeits_in(entries)
    claimed = [each for each in ending.forfeits if each in in_log or each.seat in moved]
    for what, logged, in_results in (
        ("last hash", position.hash.hex() if position.over else None, ending.hash),
        ("outcome", position.outcome, ending.outcome),
        ("forfeits", in_log, claimed),
    ):
        if logged != in_results:
            message = f"The tournament did not count this log's {what}."
            raise FaultFound(position.seq, FaultKind.EVENTS, message, brief(logged), brief(in_results))
