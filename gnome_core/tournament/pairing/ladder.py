"""Pairs one round of a ladder, so that the matches go where they tell the most."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Mapping
from heapq import heapify, heappop, heappush

from gnome_core.chance import Dice
from gnome_core.tournament.plan import Lineup
from gnome_core.tournament.scoring.skill import Skill


def pair(
    skills: Mapping[int, Skill], unsettled: Collection[int], people: Collection[int], size: int, dice: Dice
) -> list[Lineup]:
    """Returns as many tables as would seat each unsettled entrant once. Nobody in `people` gets two.

    Each table is formed around the unsettled entrant with the most uncertainty for each seat that it has had
    in this round. Its opponents are rated near a strength that it may well have.
    """
    order = sorted(dice.shuffle(sorted(skills)), key=lambda entrant: skills[entrant].mu)
    lots = {entrant: lot for lot, entrant in enumerate(dice.shuffle(order))}
    seated = Counter[int]()

    def claim(entrant: int) -> tuple[int, int, int]:
        return -skills[entrant].sigma // (1 + seated[entrant]), lots[entrant], entrant

    claims, tables = [claim(each) for each in unsettled], list[Lineup]()
    heapify(claims)
    while claims and len(order) >= size and len(tables) * size < len(unsettled):
        *_, anchor = top = heappop(claims)
        if anchor in people and seated[anchor]:
            continue
        if top == claim(anchor):  # Otherwise it has been seated as an opponent since it made that claim.
            skill = skills[anchor]
            target = skill.mu - 2 * skill.sigma + dice.below(4 * skill.sigma + 1)
            centre = bisect_left(order, target, key=lambda entrant: skills[entrant].mu)
            first = max(0, min(centre - size, len(order) - 2 * size))
            near = dice.shuffle(each for each in order[first : first + 2 * size] if each != anchor)
            tables.append(dice.shuffle([anchor, *sorted(near, key=seated.__getitem__)[: size - 1]]))
            seated.update(tables[-1])
            for person in (each for each in tables[-1] if each in people):
                order.remove(person)
        heappush(claims, claim(anchor))
    return tables
