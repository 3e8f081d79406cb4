"""The built-in option files."""

from collections.abc import Mapping
from types import MappingProxyType

_STANDARD = """\
# The Gnome Awakens, with its default components. They are house rules: the published text does
# not list them. If you own the printed game, copy this file and enter what is in your box.
# Whatever you leave out keeps its default.
game = "awakens"

# Rings of ten spots around Gnomoha: 2 to 12.
rings = 4

# "easy", "normal" or "hard". It chooses rounds, breaches and arrow_die, unless this file sets them.
difficulty = "normal"
# rounds = 8      # Survive this many to win: 1 to 50. Normally twice the seats, plus 4.
# breaches = 1    # Lose when this many monsters have reached Gnomoha: 1 to 100.

# With true, a monster walks past a picnic unless its move ends there.
exact_picnics = false

# Up to 20 faces, one of them sideways. Delete the line to get the harder die on "hard".
arrow_die = ["in", "in", "out", "out", "clockwise", "anticlockwise"]

# Up to 20 faces. Write "blank" for a face with no colour.
colour_die = ["blue", "green", "pink", "blue + green", "green + pink", "blue + pink"]

# Up to 500 cards. This list replaces the whole deck.
deck = [
    # Animals. The direction is in, out, clockwise or anticlockwise, and the number is the most steps.
    { colour = "yellow", direction = "out", number = 1, count = 4 },
    { colour = "yellow", direction = "out", number = 2, count = 4 },
    { colour = "yellow", direction = "out", number = 3, count = 4 },
    { colour = "yellow", direction = "clockwise", number = 1, count = 3 },
    { colour = "yellow", direction = "clockwise", number = 2, count = 3 },
    { colour = "yellow", direction = "clockwise", number = 3, count = 3 },
    { colour = "yellow", direction = "anticlockwise", number = 1, count = 3 },
    { colour = "yellow", direction = "anticlockwise", number = 2, count = 3 },
    { colour = "yellow", direction = "anticlockwise", number = 3, count = 3 },
    # Traps. The number is the counter: 1 to 9.
    { colour = "blue", number = 2, count = 4 },
    { colour = "blue", number = 3, count = 4 },
    { colour = "blue", number = 4, count = 2 },
    # Illusion walls. The number is the counter: 1 to 9.
    { colour = "green", number = 1, count = 4 },
    { colour = "green", number = 2, count = 5 },
    { colour = "green", number = 3, count = 3 },
    # Temporary picnics.
    { colour = "pink", count = 8 },
]
"""

SCENARIOS: Mapping[str, str] = MappingProxyType({"standard": _STANDARD})
