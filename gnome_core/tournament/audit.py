"""Verifies a tournament: its own log, the log of each match, and the standings that were published."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from gnome_core.audit.evidence import Evidence
from gnome_core.audit.report import FaultFound, FaultKind, Verdict, as_refusal
from gnome_core.refusal import Refusal
from gnome_core.text.phrases import printable
from gnome_core.tournament import results
from gnome_core.tournament.draw import Draw, check_draw
from gnome_core.tournament.match_audit import MatchAudit, Tally
from gnome_core.tournament.replay import replay
from gnome_core.tournament.scoring.bulletin import Bulletin, bulletin
from gnome_core.tournament.scoring.summary import MatchLine, summarize
from gnome_core.tournament.stages import check_link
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
    link: str = ""
    """This says which earlier stage the entrants came from, if any."""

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
    expected, link = {results.LOG, *map(results.log_path, started)}, ""
    if stage := header.plan.entrants_from:
        expected.add(results.EARLIER)
        with _collecting(problems, results.EARLIER):
            link, warnings = check_link(header.plan, stage, read(results.EARLIER))
            matches.warnings += warnings
    for path in sorted(set(log_paths) - expected):
        problems.append(Problem(path, "It is not one of this tournament's logs."))
    recount = bulletin(summary, header, state, matches.abort_reasons)
    with _collecting(problems, results.JSON):
        results.check_json(summary, recount, read(results.JSON))
    with _collecting(problems, results.CSV):
        results.check_csv(summary, read(results.CSV))
    return Findings(tuple(problems), recount, draw, len(started), matches.tally(), link)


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
