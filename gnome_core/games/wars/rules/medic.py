"""The medic phase, in which priests and medics make their rounds (W24, W25)."""

from msgspec.structs import replace

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import Treat
from gnome_core.games.wars.refusals import Code, find_figure, refused
from gnome_core.games.wars.rules.melee import contacts_of, in_contact
from gnome_core.games.wars.rules.paths import MoveLimits, PathChecker, move_of
from gnome_core.games.wars.rules.recorder import BattleRecorder, successes
from gnome_core.games.wars.rules.routing import Router
from gnome_core.games.wars.state import State, Treating
from gnome_core.games.wars.table.armies import Role, revival
from gnome_core.games.wars.table.figures import Figure, Status, around, nearest_first
from gnome_core.games.wars.table.geometry import INCH, Length, Path, inches, on_bearing, squared
from gnome_core.games.wars.table.terrain import Gait
from gnome_core.refusal import Refusal

ROUNDS = 18 * INCH
TREATMENT = 3 * INCH
BEDSIDE = INCH // 2


def medics(state: State) -> tuple[int, ...]:
    """Lists the medics who can act, in the order of this turn's cards."""
    free = (each for unit in state.drawn for each in state.free(unit))
    return tuple(each.id for each in free if state.profile(each).role is Role.MEDIC)


def patients(state: State, phase: Treating) -> list[Figure]:
    """Lists the fallen friends on foot that a straight walk would reach, nearest first."""
    medic, walk = state.figures[phase.medic], phase.left - TREATMENT
    fallen = [each for each in state.figures if each.status is Status.DOWN and each.side == medic.side]
    close = [each for each in fallen if walk >= 0 and medic.near(each, walk + BEDSIDE)]
    return nearest_first(medic.at, [each for each in close if state.gait(each) is Gait.FOOT])


def way_to(state: State, phase: Treating, command: Treat) -> Path:
    """Returns the medic's path to the patient. Raises Refusal if the treatment is illegal."""
    medic, patient, bases = state.figures[phase.medic], find_figure(state, command.patient), state.bases()
    del bases[medic.id]
    _check_patient(state, medic, patient, list(bases.values()))
    if phase.left < TREATMENT:
        raise refused(Code.TOO_FAR, "W24", medic, f"has {inches(phase.left)}, and a treatment takes 3in")
    checker = PathChecker(state, medic, MoveLimits(phase.left - TREATMENT, "W24", "W24"), bases.values())
    if command.path:
        if refusal := _fault(checker, patient, command.path):
            raise refusal
        return command.path
    if not _fault(checker, patient, ()):
        return ()
    reach = medic.radius + patient.radius + BEDSIDE - 2
    spots = [on_bearing(patient.at, degrees, reach) for degrees in range(0, 360, 45)]
    router, refusals = Router(state.board, Gait.FOOT), []
    for spot in sorted(spots, key=lambda at: squared(at, medic.at)):
        if not (refusal := _fault(checker, patient, path := router.route(medic.at, spot))):
            return path
        refusals.append(refusal)
    raise refusals[0]


def _check_patient(state: State, medic: Figure, patient: Figure, bases: list[Figure]) -> None:
    if patient.side != medic.side or state.gait(patient) is not Gait.FOOT:
        raise refused(Code.BAD_PATIENT, "W24", patient, "is not a friend on foot")
    if patient.status is not Status.DOWN:
        raise refused(Code.BAD_PATIENT, "W24", patient, f"is {patient.status}, not down")
    for other in around(patient.at, 2 * INCH, bases):
        if patient.overlaps(other):
            raise refused(Code.OVERLAP, "W25", patient, f"would stand overlapping {other.name}")
    if met := contacts_of(state, patient, state.enemies(patient.side)):
        raise refused(Code.CONTACT, "W25", patient, f"would stand in contact with {met[0].name}")


def _fault(checker: PathChecker, patient: Figure, path: Path) -> Refusal | None:
    medic = replace(checker.base, at=path[-1]) if path else checker.base
    if path and (refusal := checker.fault(path)):
        return refusal
    if (gap := medic.gap(patient)) > BEDSIDE:
        problem = f"would be {inches(gap)} from {patient.name}, and must be within {inches(BEDSIDE)}"
        return refused(Code.OUT_OF_RANGE, "W24", medic, problem, measured=gap, allowed=BEDSIDE)
    if not in_contact(checker.state, medic, patient, BEDSIDE):
        return refused(
            Code.BLOCKED, "W24", medic, f"would have a building wall between him and {patient.name}"
        )
    if medic.overlaps(patient):
        return refused(Code.OVERLAP, "W25", patient, f"would stand overlapping {medic.name}")
    return None


def treat(recorder: BattleRecorder, phase: Treating, command: Treat) -> Length:
    """Moves the medic and rolls for the patient. Returns how much of the medic's allowance is left."""
    state = recorder.state
    move = move_of(state, state.figures[phase.medic], way_to(state, phase, command), state.gaps)
    if move.path:
        recorder.record(events.MedicMoved(move))
    sides, needed = revival(state.profile(state.figures[phase.medic]))
    roll = recorder.roll(f"treat/{command.patient}", "treatment", sides, needed=needed)
    recorder.record(events.FigureTreated(phase.medic, command.patient, roll, bool(successes(roll))))
    return phase.left - move.cost - TREATMENT
