"""What `gnomes simulate` counts in this game: blocks, closes and empty scores."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gnome_core.game import Statistic
from gnome_core.games.sweet.combinations import Declaration
from gnome_core.games.sweet.events import CombinationLaid, CombinationStood, DealEnded, SweetEvent
from gnome_core.games.sweet.state import State


def statistics(state: State, events: Sequence[SweetEvent]) -> Iterator[Statistic]:
    deals = [event for event in events if isinstance(event, DealEnded)]
    scores = [score for deal in deals for score in deal.scores]
    yield Statistic("Deals", "closed", len([deal for deal in deals if deal.closer is not None]), len(deals))
    yield Statistic("Deals", "a given seat scores nothing", scores.count(0), len(scores))

    laid = Counter(each.combination.declaration for each in events if isinstance(each, CombinationLaid))
    stood = Counter(each.combination.declaration for each in events if isinstance(each, CombinationStood))
    blocked = laid - stood
    yield Statistic("Combinations blocked", "all", blocked.total(), laid.total())
    for declaration in Declaration:
        yield Statistic("Combinations blocked", declaration.value, blocked[declaration], laid[declaration])
        yield Statistic("Combinations laid in a match", declaration.value, laid[declaration])
