"""What a spectator is shown of a tournament."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from gnome_core.tournament.scoring import summary
from gnome_core.tournament.scoring.bulletin import Bulletin
from gnome_core.tournament.scoring.explanation import Explanation
from gnome_server.hosting.tournaments.cached_tournament import CachedTournament

_MAX_ENDED_MATCHES_SHOWN = 20
_MAX_HISTORIES_SHOWN = 64
_MAX_BRACKET_TABLES = 64


class Overview(NamedTuple):
    create_time: int
    summary: Bulletin
    explanation: Explanation | None = None


async def overview_of(tournament: CachedTournament, top: int, before_match: int = 0) -> Overview:
    """Returns the first `top` standings, or all of them for 0, with the current and latest matches.

    With `before_match`, the matches are the ended ones that come before that number.
    """
    (_, _, state), standings, explanation = await tournament.ranking()
    newest = min(before_match or state.next_match, state.next_match) - 1
    ended = (number for number in range(newest, 0, -1) if state.fixture(number).ending)
    shown = sorted([*(() if before_match else state.playing), *islice(ended, _MAX_ENDED_MATCHES_SHOWN)])
    lines = tuple(summary.match_line(tournament.header, state, state.fixture(each)) for each in shown)
    outline = summary.outline(tournament.header, state)
    full = await tournament.with_rulings(
        replace(outline, standings=standings[: top or None], matches=lines), state
    )
    leaders = {each.name for each in standings[:_MAX_HISTORIES_SHOWN]}
    versions = tuple(each if each.name in leaders else replace(each, history=()) for each in full.versions)
    explained = replace(
        explanation,
        points_per_match=explanation.points_per_match[: top or None],
        bracket=tuple(each for each in explanation.bracket if len(each.tables) <= _MAX_BRACKET_TABLES),
    )
    return Overview(tournament.row.create_time, replace(full, versions=versions), explained)
