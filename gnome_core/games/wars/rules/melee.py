"""Contact, drawing in, close order, pairing and the exchange (W16 to W23)."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import combinations

from gnome_core.games.wars import events
from gnome_core.games.wars.commands import Bout
from gnome_core.games.wars.events import Blow
from gnome_core.games.wars.refusals import Code, find_figure, refused
from gnome_core.games.wars.rules.recorder import BattleRecorder, total
from gnome_core.games.wars.state import Contact, Melee, Pairing, State, Urge
from gnome_core.games.wars.table.armies import BEAR_RADIUS, Profile, Role
from gnome_core.games.wars.table.board import CONTACT
from gnome_core.games.wars.table.figures import STANDING, Figure, around
from gnome_core.games.wars.table.geometry import INCH
from gnome_core.refusal import Refusal
from gnome_core.values import Seat

CLOSE_ORDER_BONUS = 1
DRAWN_IN = 3 * INCH
_WIDEST = DRAWN_IN + 2 * BEAR_RADIUS


def in_contact(state: State, a: Figure, b: Figure, reach: int = CONTACT) -> bool:
    return state.board.in_contact(a, b, reach)


def contacts_of(state: State, figure: Figure, others: Iterable[Figure], reach: int = CONTACT) -> list[Figure]:
    close = around(figure.at, reach + figure.radius + BEAR_RADIUS, others)
    return [each for each in close if state.board.in_contact(figure, each, reach)]


def update_melees(recorder: BattleRecorder, movers: Sequence[int] = ()) -> None:
    """Recomputes the melees, and frees bears whose urge is over. Only `movers` can make new contacts."""
    state = recorder.state
    figures = state.figures
    old = sorted((each for melee in state.melees for each in melee.contacts), key=lambda each: each.number)
    contacts = [c for c in old if figures[c.mover].status is STANDING and figures[c.met].status is STANDING]
    enemies = state.enemies(figures[movers[0]].side) if movers else []
    for id in movers:
        for enemy in contacts_of(state, figures[id], enemies) if figures[id].status is STANDING else ():
            contacts.append(Contact(id, enemy.id, contacts[-1].number + 1 if contacts else 0))
    if (melees := _melees(state, contacts)) != state.melees:
        recorder.record(events.MeleesChanged(melees))
    for unit in state.units:
        if unit.bound and _urge_is_over(recorder.state, unit.id):
            recorder.record(events.BearsCalmed(unit.id, unit.bound))


def _urge_is_over(state: State, id: int) -> bool:
    unit = state.units[id]
    if unit.bound is Urge.HONEY:
        return not state.honey  # W36
    assert unit.quarry is not None
    return not state.standing(unit.quarry) or any(each.locked for each in state.standing(id))  # W35


def _melees(state: State, contacts: list[Contact]) -> tuple[Melee, ...]:
    """Groups the contacts into melees, with the figures that they draw in (W17)."""
    standing = [each for each in state.figures if each.status is STANDING] if contacts else []
    standing.sort(key=lambda each: each.at.x)
    eastings, groups = [each.at.x for each in standing], dict[int, set[int]]()
    for id in dict.fromkeys(id for each in contacts for id in (each.mover, each.met)):
        x = state.figures[id].at.x
        strip = standing[bisect_left(eastings, x - _WIDEST) : bisect_right(eastings, x + _WIDEST)]
        # The group includes the figure's opponents, because contact has a shorter reach than drawing in.
        group = {each.id for each in contacts_of(state, state.figures[id], strip, DRAWN_IN)}
        group = group.union(*{min(groups[each]): groups[each] for each in group if each in groups}.values())
        groups.update(dict.fromkeys(group, group))
    shared: dict[int, list[Contact]] = {}
    for contact in contacts:
        shared.setdefault(min(groups[contact.mover]), []).append(contact)
    return tuple(
        Melee(state.figures[own[0].mover].side, tuple(sorted(groups[key])), tuple(own))
        for key, own in shared.items()
    )


def in_close_order(state: State, figure: Figure, steady: Iterable[Figure] | None = None) -> bool:
    """Returns whether two unmoved comrades stand within 1in of the figure, 45° to 135° apart (W22).

    `steady` saves looking up the unit's standing figures again.
    """
    if figure.moved or figure.status is not STANDING or not state.profile(figure).close_order:
        return False
    arms = [
        (each.at.x - figure.at.x, each.at.y - figure.at.y)
        for each in around(figure.at, INCH + 2 * figure.radius, steady or state.standing(figure.unit))
        if each.id != figure.id and not each.moved and each.near(figure, INCH)
    ]
    return any(
        2 * (ax * bx + ay * by) ** 2 <= (ax * ax + ay * ay) * (bx * bx + by * by)
        for (ax, ay), (bx, by) in combinations(arms, 2)
    )


def close_order(state: State, unit: int) -> list[int]:
    """Lists the ids of the unit's figures that are in close order."""
    steady = [each for each in state.standing(unit) if not each.moved]
    return [each.id for each in steady if in_close_order(state, each, steady)]


def formed_up(state: State, unit: int) -> bool:
    """Returns whether more than half of the figures, medics aside, are in close order (W23).

    Revision 1 needs all of them.
    """
    ranks = [each.id for each in state.standing(unit) if state.profile(each).role is not Role.MEDIC]
    close = len(set(ranks).intersection(close_order(state, unit)))
    return close == len(ranks) > 0 if state.board.revision == 1 else 2 * close > len(ranks)


def next_exchange(state: State, unit: int) -> Pairing | None:
    """Returns the unit's next melee in which both sides have a figure that has not yet fought (W18)."""
    for melee in state.melees:
        figures = [state.figures[id] for id in melee.figures]
        own = tuple(each.id for each in figures if not each.fought and each.side == melee.starter)
        foes = tuple(each.id for each in figures if not each.fought and each.side != melee.starter)
        if own and foes and any(each.unit == unit for each in figures):
            return Pairing(unit, melee.starter, own, foes)
    return None


def paired(own: Sequence[int], foes: Sequence[int]) -> tuple[Bout, ...]:
    """Pairs the figures in the order given, and then doubles up in the same order (W40)."""
    few, many = (own, foes) if len(own) <= len(foes) else (foes, own)
    return tuple(Bout(id, tuple(many[i : 2 * len(few) : len(few)])) for i, id in enumerate(few))


def is_bout(one_party: int, other_party: int) -> bool:
    """Returns whether parties of these sizes make one bout: one figure against one or two (W19)."""
    return (one_party, other_party) in ((1, 1), (1, 2), (2, 1))


def check_pairing(state: State, phase: Pairing, bouts: Sequence[Bout]) -> None:
    """Refuses a pairing unless as many figures fight as can, each in one bout (W19)."""
    fresh, seen = {*phase.own, *phase.foes}, set()
    for bout in bouts:
        one = find_figure(state, bout.figure)
        if not is_bout(1, len(bout.foes)):
            raise refused(Code.BAD_PAIRING, "W19", one, f"must face one or two foes, not {len(bout.foes)}")
        for each in (one, *(find_figure(state, id) for id in bout.foes)):
            if each.id not in fresh:
                raise refused(Code.BAD_PAIRING, "W18", each, "is not in this melee, or has fought this turn")
            if each.id in seen:
                raise refused(Code.BAD_PAIRING, "W19", each, "is paired twice")
            if each is not one and each.side == one.side:
                raise refused(Code.BAD_PAIRING, "W19", each, f"is on the same side as {one.name}")
            seen.add(each.id)
    few, many = sorted((len(phase.own), len(phase.foes)))
    if len(bouts) != few or len(seen) != few + min(many, 2 * few):
        needed = (
            f"With {few} against {many}, there must be {few} bouts among {few + min(many, 2 * few)} figures"
        )
        raise Refusal(Code.BAD_PAIRING, "W19", f"{needed}, not {len(bouts)} among {len(seen)}.")


def melee_dice(state: State, figure: Figure, starter: Seat) -> tuple[int, int]:
    """Returns the sides of the figure's melee die, and its modifier (W20, W22)."""
    return profile_dice(state.profile(figure), figure.side != starter and in_close_order(state, figure))


def profile_dice(profile: Profile, defends_in_close_order: bool) -> tuple[int, int]:
    """Returns the sides of the die and its modifier. Only some profiles gain from close order (W22)."""
    if defends_in_close_order and profile.close_order:
        return profile.melee_die, profile.melee_bonus + CLOSE_ORDER_BONUS
    return profile.melee_die, profile.melee_bonus


def exchange(recorder: BattleRecorder, starter: Seat, bouts: Sequence[Bout]) -> None:
    """Fights the bouts of one melee. Close order is judged before anyone falls (W46)."""
    before = recorder.state
    label = f"melee/{min(id for bout in bouts for id in (bout.figure, *bout.foes))}"
    for bout in bouts:
        one, *against = (strike(recorder, label, before, id, starter) for id in (bout.figure, *bout.foes))
        loser = loser_of(one, against)
        recorder.record(events.BoutFought(one, tuple(against), loser))
        if loser is not None:
            recorder.wound(label, loser)
    update_melees(recorder)


def strike(recorder: BattleRecorder, label: str, state: State, id: int, starter: Seat) -> Blow:
    figure = state.figures[id]
    sides, bonus = melee_dice(state, figure, starter)
    return Blow(
        id, recorder.roll(label, "melee", sides, modifier=bonus), bonus > state.profile(figure).melee_bonus
    )


def loser_of(one: Blow, against: Sequence[Blow]) -> int | None:
    """Returns the figure that loses the bout, or None for a tie (W21).

    A pair uses its better total, and loses its lower roller.
    """
    best = max(total(each.roll) for each in against)
    if total(one.roll) == best:
        return None
    if total(one.roll) < best:
        return one.figure
    return min(against, key=lambda each: (total(each.roll), -each.figure)).figure
