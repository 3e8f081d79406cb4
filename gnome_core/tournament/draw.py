"""What a tournament's draw rests on: the host's word, or a commitment and a beacon that were published."""

from unicodedata import normalize

from gnome_core.audit.report import FaultFound, FaultKind
from gnome_core.log.records import SeedSource
from gnome_core.refusal import malformed
from gnome_core.text.phrases import escaped
from gnome_core.tournament import log
from gnome_core.tournament.events import MAX_BEACON_LENGTH
from gnome_core.tournament.state import TournamentState
from gnome_core.values import Value, Word


class Basis(Word):
    HOST = "host"
    COMMITMENT = "commitment"
    """The commitment was compared, and the beacon is only the one that the log names."""
    COMMITMENT_AND_BEACON = "commitment_and_beacon"


class Draw(Value):
    rests_on: Basis
    message: str


def read_beacon(typed: str) -> str:
    """Returns a beacon's normal form. A host could otherwise pick among the spellings of one public value."""
    beacon = " ".join(normalize("NFKC", typed[: 4 * MAX_BEACON_LENGTH]).lower().split())
    if not beacon or max(len(beacon), len(typed)) > MAX_BEACON_LENGTH or escaped(beacon) != beacon:
        raise malformed(f"A beacon is text that can be shown, of 1 to {MAX_BEACON_LENGTH} characters.")
    return beacon


def check_draw(
    header: log.Header, state: TournamentState, commitment: str | None = None, beacon: str | None = None
) -> Draw:
    """Compares a drawn tournament with what was published, if given. Raises FaultFound if either differs."""
    if not header.sealed and (commitment or beacon):
        message = "The tournament was not sealed, so it is not the one that had a commitment and a beacon."
        raise FaultFound(0, FaultKind.SEED, message)
    if commitment not in (None, logged := log.commitment(header)):
        message = "The plan, the seed or the host key is not what the commitment was made to."
        raise FaultFound(0, FaultKind.SEED, message, f"the commitment {commitment}", str(logged))
    if beacon not in (None, state.beacon):
        message = "The draw used another beacon than the one that you gave."
        raise FaultFound(0, FaultKind.SEED, message, f'"{beacon}"', f'"{state.beacon}"')
    if doubt := reason_for_doubt(header):
        return Draw(Basis.HOST, doubt)
    if not commitment:
        advice = "It was sealed, so compare it with the commitment and the beacon that were published."
        return Draw(Basis.HOST, f"The draw rests on the host's word, as no commitment was given. {advice}")
    if not beacon:
        found = f'The draw follows from that commitment and the beacon "{state.beacon}".'
        return Draw(Basis.COMMITMENT, f"{found} Check that this is the public value that was announced.")
    return Draw(Basis.COMMITMENT_AND_BEACON, "The draw follows from that commitment and that beacon.")


def reason_for_doubt(header: log.Header) -> str:
    """Says why nobody can check the draw. It is empty for a sealed tournament with a secret seed."""
    if header.seed_source is SeedSource.CREATOR:
        return "The draw rests on the host's word: the host chose the seed, and others may have known it."
    if not header.sealed:
        return "The draw rests on the host's word: it was not sealed, so the host could have drawn it again."
    return ""
