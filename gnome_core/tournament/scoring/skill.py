"""A ladder's rating: Weng and Lin's Plackett-Luce update, with OpenSkill's default constants.

A ladder pairs and ranks by these figures, so every machine must get the same ones. They are therefore whole
millionths, and are updated in decimal arithmetic, whose `exp` and `sqrt` are correctly rounded everywhere.
"""

from collections.abc import Sequence
from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext

from gnome_core.values import Value

UNIT = 1_000_000

_BETA = 25 * UNIT // 6
_ARITHMETIC = Context(prec=18, rounding=ROUND_HALF_EVEN, Emin=-9999, Emax=9999, clamp=0, traps=[])


class Skill(Value):
    mu: int = 25 * UNIT
    sigma: int = 25 * UNIT // 3

    @property
    def cautious(self) -> int:
        """The true strength is very likely above this, so a lucky newcomer does not lead."""
        return self.mu - 3 * self.sigma


def rate(table: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Returns each seat's skill after a match. A lower place is better, and equal places are a tie."""
    with localcontext(_ARITHMETIC):
        spread = Decimal(sum(each.sigma**2 + _BETA**2 for each in table)).sqrt()
        strengths = [(each.mu / spread).exp() for each in table]
        at_or_below = [
            sum(strength for strength, other in zip(strengths, places, strict=True) if other >= place)
            for place in places
        ]
        rated = []
        for skill, strength, own in zip(table, strengths, places, strict=True):
            surprise, information = Decimal(1) / places.count(own), Decimal(0)
            for place, total in zip(places, at_or_below, strict=True):
                if place <= own:
                    chance = strength / total
                    surprise -= chance / places.count(place)
                    information += chance * (1 - chance) / places.count(place)
            share = skill.sigma / spread
            sigma = skill.sigma * (1 - share**3 * information).sqrt()
            rated.append(Skill(skill.mu + round(skill.sigma * share * surprise), round(sigma)))
        return rated
