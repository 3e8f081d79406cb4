"""The verifier's report on a log: a verdict, the first fault, and what was checked."""

from gnome_core.refusal import Code, Refusal
from gnome_core.text.phrases import printable
from gnome_core.values import Derived, OpenWord, Outcome, Seat, Value, Word

_MAX_PHRASE_LENGTH = 600


class Verdict(Word):
    VALID = "valid"
    INVALID = "invalid"
    UNFINISHED = "unfinished"
    CANNOT_CHECK = "cannot_check"


class FaultKind(OpenWord):
    # These make a log invalid.
    SEED = "seed"
    HEADER = "header"
    SEQUENCE = "sequence"
    CHAIN = "chain"
    ENTRY = "entry"
    ILLEGAL = "illegal"
    EVENTS = "events"
    TIME = "time"
    SIGNED_MOVE = "signed_move"
    SIGNATURE = "signature"
    HOST_KEY = "host_key"
    RECEIPT = "receipt"
    CONFLICT = "conflict"
    # These stop the check, and accuse nobody.
    UNREADABLE = "unreadable"
    UNKNOWN = "unknown"
    NO_SEED = "no_seed"
    OTHER_RECEIPTS = "other_receipts"

    @property
    def verdict(self) -> Verdict:
        inconclusive = (FaultKind.UNREADABLE, FaultKind.UNKNOWN, FaultKind.NO_SEED, FaultKind.OTHER_RECEIPTS)
        return Verdict.CANNOT_CHECK if self in inconclusive else Verdict.INVALID


class Fault(Value):
    """The first thing wrong with a log, or the reason why it cannot be checked. Its text is safe to print."""

    seq: int
    """The entry that is at fault. It is 0 for the header, or for the file as a whole."""
    kind: FaultKind
    message: str
    expected: str = ""
    found: str = ""
    path: str = ""
    """For programs, the place within the record, such as `events[2].roll.faces[0]`, if it is known."""
    rule: str = ""
    """The id of the rule that an illegal command breaks, if it breaks one of the game's."""
    rule_text: str = ""
    """That rule's paragraph in the rulebook, in Markdown."""


class Blame(OpenWord):
    HOST = "host"
    """The host's signature covers the faulty file."""
    UNKNOWN = "unknown"
    """Anyone who had the file could have made the fault."""


class DecidedBy(OpenWord):
    PLAY = "play"
    HOST = "host"


class InterventionKind(OpenWord):
    TIMEOUT = "timeout"
    FORFEIT = "forfeit"
    PAUSE = "pause"
    ABORT = "abort"


class Intervention(Value):
    """Something that the host did to a match on its own authority."""

    seq: int
    kind: InterventionKind
    seat: Seat | None
    """The seat that was timed out or forfeited."""
    reason: str
    """The host's words, safe to print. A time-out has none, unless it forfeited the seat."""


class SeatMoves(Value):
    """Counts the commands that a seat gave after it joined."""

    name: str
    signed: int
    unsigned: int


class Report(Value):
    verdict: Verdict
    fault: Fault | None = None
    match_id: str = ""
    game: str = ""
    entries: int = 0
    signed_by: str | None = None
    """The host key that signed the log, even a faulty one. It proves nothing unless you knew it before."""
    seats: tuple[SeatMoves, ...] = ()
    outcome: Outcome | None = None
    receipts_checked: int = 0
    receipts_ignored: int = 0
    """The number of receipts for this match that its host did not sign."""
    warnings: tuple[str, ...] = ()
    """A sentence for each thing that an arbiter should ask about, but that changes no verdict.

    A report that has a fault has no warnings.
    """
    interventions: tuple[Intervention, ...] = ()
    """Each time-out, forfeit, pause and abort, in order, up to any fault."""
    decided_by: DecidedBy | None = None
    """This is "host" if any intervention is not a pause, and otherwise "play". Only a valid log has it."""
    blame: Blame | None = None
    """Who is shown to have made the fault. Only an invalid log has it."""
    key_was_expected: bool = False
    """Whether you gave a host key, and `signed_by` is that key."""
    missing: str = ""
    """For an unfinished log, a sentence that says what the match was waiting for."""

    @property
    def valid(self) -> Derived[bool]:
        return self.verdict is Verdict.VALID

    def __bool__(self) -> bool:
        """Only a valid log's report is true, so that `if verify(log):` cannot pass a bad log."""
        return self.valid


class FaultFound(Exception):
    def __init__(
        self,
        seq: int,
        kind: FaultKind,
        message: str,
        expected: str = "",
        found: str = "",
        path: str = "",
        rule: str = "",
        rule_text: str = "",
    ) -> None:
        super().__init__(message)
        message, expected, found, path = map(fit_to_print, (message, expected, found, path))
        self.fault = Fault(seq, kind, message, expected, found, path, rule, rule_text)


def as_refusal(fault: Fault) -> Refusal:
    """Converts a fault to the error that a caller raises when it needs a log with no fault."""
    message = f"Entry {fault.seq}: {fault.message}" if fault.seq else fault.message
    if fault.path:
        message += f" The place is {fault.path}."
    return Refusal(Code.BAD_LOG, "", message, {"seq": str(fault.seq), "kind": fault.kind.value})


def fit_to_print(text: str, max_length: int = _MAX_PHRASE_LENGTH) -> str:
    """Shortens and escapes text from a log, whose author chose both its length and its characters."""
    return f"{printable(text[:max_length])}…" if len(text) > max_length else printable(text)
