"""Lays out the plot of a ladder's history. Positions are percentages, so the plot fits any width."""

from math import ceil, floor

from gnome_core.tournament.scoring.bulletin import Bulletin, RatingPoint
from gnome_core.values import Value

MAX_PLOTTED = 8
"""More lines than this cannot be told apart by colour."""
_MAX_STEPS = 8
"""The labels of more steps than this run into each other on a phone."""


class Line(Value):
    """One version's history. An entrant's earlier versions have its colour, and are dotted."""

    title: str
    colour: int
    is_latest: bool
    points: str


class HistoryPlot(Value):
    names: tuple[str, ...]
    lines: tuple[Line, ...]
    ticks: tuple[tuple[int, float], ...]
    """Each is a number of points, with its height from the top."""
    matches: int


def axis_ticks(least: float, greatest: float) -> range:
    """Returns at least two round numbers, evenly spaced, that enclose both values."""
    step = 5 * max(1, ceil((greatest - least) / (5 * _MAX_STEPS)))
    low = step * floor(least / step)
    return range(low, max(low + step, step * ceil(greatest / step)) + 1, step)


def history_plot(summary: Bulletin) -> HistoryPlot | None:
    """Returns None unless the tournament is a ladder in which a match has been played."""
    names = tuple(each.name for each in summary.standings[:MAX_PLOTTED])
    versions = [each for each in summary.versions if each.name in names and each.history]
    if not (samples := [point for each in versions for point in each.history]):
        return None
    ticks = axis_ticks(min(map(_points, samples)), max(map(_points, samples)))
    low, high = ticks[0], ticks[-1]
    matches, latest = max(each.matches for each in samples), {v.name: v.version for v in summary.versions}

    def y_of(points: float) -> float:
        return round(100 * (high - points) / (high - low), 2)

    def path(history: tuple[RatingPoint, ...]) -> str:
        """The first point is repeated, so that a version with one sample is drawn as a dot."""
        return " ".join(f"{100 * p.matches / matches:.2f},{y_of(_points(p))}" for p in (history[0], *history))

    lines = tuple(
        Line(
            f"{v.name}, version {v.version}",
            names.index(v.name),
            v.version == latest[v.name],
            path(v.history),
        )
        for v in versions
    )
    return HistoryPlot(names, lines, tuple((tick, y_of(tick)) for tick in ticks), matches)


def _points(point: RatingPoint) -> float:
    return point.rating - 3 * point.rating_sigma
