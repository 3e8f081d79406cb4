"""Woods and ponds, which are convex polygons (W55, W56)."""

from typing import Annotated

from msgspec import Meta

from gnome_core.games.wars.table.geometry import Point
from gnome_core.values import Value, Word

Corners = Meta(min_length=3, max_length=12)


class AreaKind(Word):
    """Woods give light cover and cost double to cross (W55). A pond cannot be entered (W56)."""

    WOODS = "woods"
    POND = "pond"


class Area(Value):
    kind: AreaKind
    points: Annotated[tuple[Point, ...], Corners]
    """These are the 3 to 12 corners of a convex polygon, in order either way round."""
