"""Verifies a tournament: its own log, the log of each match, and the standings that were published."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from gnome_core.audit.evidence import Evidence
from gnome_core.audit.faults import schema_fault
from gnome_core.audit.json_diff import difference
from gnome_core.audit.report import FaultFound, FaultKind, Verdict, as_refusal
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.json_records import read_records, unreadable
from gnome_core.log.records import TOURNAMENT_FORMAT
from gnome_core.log.signatures import verifies
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import printable
from gnome_core.tournament import decider, events, log, results
from gnome_core.tournament.definition.reader import check_size
from gnome_core.tournament.draw import Draw, check_draw
from gnome_core.tournament.evolve import evolve, initial
from gnome_core.tournament.match_audit import MatchAudit, Tally
from gnome_core.tournament.scoring.bulletin import Bulletin, bulletin
from gnome_core.tournament.scoring.summary import MatchLine, summarize
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value


class Problem(Value):
    file: str
    message: str
    verdict: Verdict = Verdict.INVALID


class Findings(Value):
    problems: tuple[Problem, ...]
    summary: Bulletin | None = None
    """This is recounted from the tournament's log. It and `draw` are None if that log has a problem."""
    draw: Draw | None = None
    logs: int = 0
    tally: Tally = Tally()

    @property
    def verdict(self) -> Verdict:
        if any(each.verdict is Verdict.INVALID for each in self.problems):
            return Verdict.INVALID
        return Verdict.CANNOT_CHECK if self.problems else Verdict.VALID


class Known(Value):
    """What an arbiter knows from elsewhere than the results. The text must be in its normal form."""

    host_key: str | None = None
    commitment: str | None = None
    beacon: str | None = None
    receipts: tuple[Evidence, ...] = ()


def audit_results(
    read: Callable[[str], bytes],
    log_paths: Iterable[str],
    known: Known | None = None,
    with_progress: Callable[[Sequence[MatchLine]], Iterable[MatchLine]] = iter,
) -> Findings:
    """Recounts a results folder, and trusts nothing in it.

    `read` returns a file's contents, given its path within the folder, or raises OSError. `log_paths` lists
    every log that the folder holds, since a reader would take a stray one for a verified one.
    """
    problems: list[Problem] = []
    known = known or Known()
    with _collecting(problems, results.LOG):
        header, state = replay(read(results.LOG), known.host_key)
        if state.finished:
            draw = check_draw(header, state, known.commitment, known.beacon)
        else:
            message = "The tournament has not finished, so its seed is secret and nothing can be checked."
            problems.append(Problem(results.LOG, message, Verdict.CANNOT_CHECK))
    if problems:
        return Findings(tuple(problems))
    summary, matches = summarize(header, state), MatchAudit(header, state, known.receipts, known.host_key)
    started = [match for match in summary.matches if match.match_id]
    for match in with_progress(started):
        with _collecting(problems, path := results.log_path(match)):
            matches.check(match.number, read(path))
    with _collecting(problems, results.LOG):
        matches.check_other_receipts()
    for path in sorted(set(log_paths) - {results.LOG, *map(results.log_path, started)}):
        problems.append(Problem(path, "It is not one of this tournament's logs."))
    recount = bulletin(summary, header, state, matches.abort_reasons)
    with _collecting(problems, results.JSON):
        results.check_json(summary, recount, read(results.JSON))
    with _collecting(problems, results.CSV):
        results.check_csv(summary, read(results.CSV))
    return Findings(tuple(problems), recount, draw, len(started), matches.tally())


def replay(
    data: bytes, host_key: str | None = None, rerun: bool = True
) -> tuple[log.Header, TournamentState]:
    """Checks a tournament's log, and returns its header and its last state.

    Raises Refusal if the file is not a tournament log, and FaultFound for any fault in one. If `rerun` is
    true and the log reveals its seed, every round is paired again and compared.
    """
    found = list(read_records(data))
    if not found or found[0][1].get("format") != TOURNAMENT_FORMAT:
        raise unreadable(
            f'The file is not a tournament log, which begins with "format": "{TOURNAMENT_FORMAT}".'
        )
    header = _read_header(found[0][2])
    if "signature" not in found[-1][1]:
        raise FaultFound(len(found) - 1, FaultKind.SIGNATURE, "It has no signature, so it was cut short.")
    first, *lines, last = (canonical for _, _, canonical in found)
    closing = _read_closing(header, last, host_key)
    entries = _read_chain(header, first, lines, closing)
    state = initial(header.plan, bytes.fromhex(closing.seed or ""), header.sealed)
    for entry in entries:
        _check_event(state, entry, rerun and closing.seed is not None)
        try:
            state = evolve(state, entry.event)
        except LookupError:
            raise FaultFound(
                entry.seq, FaultKind.ILLEGAL, "It names a match that is not the next to start."
            ) from None
    if state.finished and closing.seed is None:
        raise FaultFound(len(lines), FaultKind.NO_SEED, "The tournament is over, but its seed is missing.")
    return header, state


@contextmanager
def _collecting(problems: list[Problem], file: str) -> Iterator[None]:
    """Turns a failure to read or verify one file into a problem, so that the others are still checked."""
    try:
        yield
    except FaultFound as found:
        fault = found.fault
        detail = f" Expected {fault.expected}, found {fault.found}." if fault.expected else ""
        inconclusive = fault.kind in (FaultKind.UNKNOWN, FaultKind.OTHER_RECEIPTS)
        verdict = Verdict.CANNOT_CHECK if inconclusive else Verdict.INVALID
        problems.append(Problem(file, f"{as_refusal(fault)}{detail}", verdict))
    except OSError as error:
        problems.append(Problem(file, f"{error.strerror}."))
    except Refusal as refusal:
        problems.append(Problem(file, str(refusal)))
    except (ValueError, RecursionError, csv.Error) as error:
        problems.append(Problem(file, f"It cannot be read: {printable(str(error)[:200])}."))


def _read_header(line: bytes) -> log.Header:
    try:
        header = log.decode_header(line)
        check_size(header.plan)
    except msgspec.ValidationError as error:
        raise schema_fault(0, FaultKind.HEADER, "The header", error, *_header_parts(line)) from None
    except Refusal as refusal:
        raise FaultFound(0, FaultKind.UNKNOWN, refusal.message) from None
    return header


def _header_parts(line: bytes) -> Iterator[tuple[object, type]]:
    """Yields the header with its type and then, if that much fits, each table size's options with theirs."""
    yield msgspec.json.decode(line), log.Header
    with suppress(msgspec.ValidationError):
        plan = msgspec.json.decode(line, type=log.Header).plan
        yield from ((each.options, find_game(plan.game, plan.rules).schema.options) for each in plan.setups)


def _read_closing(header: log.Header, line: bytes, host_key: str | None) -> log.Closing:
    try:
        closing = msgspec.json.decode(line, type=log.Closing)
    except msgspec.ValidationError as error:
        raise schema_fault(
            0, FaultKind.HEADER, "The last line", error, (msgspec.json.decode(line), log.Closing)
        ) from None
    if host_key not in (None, header.host_key):
        message = "The log does not name the host key that you gave."
        raise FaultFound(0, FaultKind.HOST_KEY, message, str(host_key), header.host_key)
    if closing.seed and hashes.commitment(bytes.fromhex(closing.seed)) != header.seed_commitment:
        raise FaultFound(0, FaultKind.SEED, "The seed is not the one that the header committed to.")
    return closing


def _read_chain(
    header: log.Header, first: bytes, lines: list[bytes], closing: log.Closing
) -> list[log.Entry]:
    hash, entries = hashes.header_hash(first), []
    for seq, line in enumerate(lines, 1):
        try:
            entry = log.read_entry(line)
        except msgspec.ValidationError as error:
            raise schema_fault(
                seq, FaultKind.ENTRY, "The entry", error, (msgspec.json.decode(line), log.Entry)
            ) from None
        if entry != log.new_entry(hash, seq, entry.at, entry.event):
            raise FaultFound(seq, FaultKind.CHAIN, "It, or an earlier line, was changed after it was hashed.")
        hash = bytes.fromhex(entry.hash)
        entries.append(entry)
    signed = log.head_message(header.tournament_id, len(lines), hash.hex())
    if not verifies(header.host_key, signed, closing.signature):
        raise FaultFound(len(lines), FaultKind.SIGNATURE, "The host's signature does not cover this log.")
    return entries


def _check_event(state: TournamentState, entry: log.Entry, rerun: bool) -> None:
    if not isinstance(entry.event, events.AutomaticEvent):
        try:
            decider.check(state, entry.event)
        except Refusal as refusal:
            raise FaultFound(
                entry.seq, FaultKind.ILLEGAL, f"It should have been refused: {refusal}"
            ) from None
    elif rerun and (due := decider.next_event(state)) != entry.event:
        _, ours, theirs = difference(*(msgspec.json.decode(canon(each)) for each in (due, entry.event)))
        message = "It is not what the plan, the seed and the results give."
        raise FaultFound(entry.seq, FaultKind.EVENTS, message, ours, theirs)
