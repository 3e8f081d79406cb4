"""The built-in scenarios, as the files that a user would write. All are our own."""

from types import MappingProxyType

_SKIRMISH = """\
# A short battle for a crossroads. Each side is the other turned half round.
game = "wars"
title = "Skirmish"
width = 36
depth = 36
turns = 5
edges = ["south", "north"]

objectives = [
    { name = "West field", at = [6, 18] },
    { name = "Crossroads", at = [18, 18] },
    { name = "East field", at = [30, 18] },
]

barriers = [
    { kind = "stone wall", points = [[14, 13], [22, 13]] },
    { kind = "stone wall", points = [[14, 23], [22, 23]] },
    { kind = "fence", points = [[2, 15], [10, 15]] },
    { kind = "fence", points = [[26, 21], [34, 21]] },
]

buildings = [
    { corners = [[23, 9], [27, 13]], doors = [[25, 9]], windows = [[25, 13]] },
    { corners = [[9, 23], [13, 27]], doors = [[11, 27]], windows = [[11, 23]] },
]

rosters = [
    { name = "bear-patrol", figures = { bear-officer = 1, bear-rider = 2 } },
]

units = [
    { name = "Red Rifles", side = 0, roster = "russian-infantry", at = [18, 3] },
    { name = "Red Bears", side = 0, roster = "bear-patrol", at = [31, 2], ranks = 1 },
    { name = "Red Battery", side = 0, roster = "howitzer", at = [5, 3] },
    { name = "Blue Rifles", side = 1, roster = "russian-infantry", at = [18, 33] },
    { name = "Blue Bears", side = 1, roster = "bear-patrol", at = [5, 34], ranks = 1 },
    { name = "Blue Battery", side = 1, roster = "howitzer", at = [31, 33] },
]
"""

_HONEY_FARM = """\
# Bears raid a farm. Its hives may interest them more than its garrison does.
game = "wars"
title = "The honey farm"
width = 48
depth = 36
turns = 6
edges = ["west", "east"]
honey = [[21, 6], [22, 30], [42, 4]]

objectives = [
    { name = "Farmhouse", at = [35, 18] },
    { name = "Orchard", at = [25, 29] },
    { name = "Paddock", at = [24, 8] },
]

barriers = [
    { kind = "fence", points = [[27, 2], [18, 2], [18, 12], [28, 12]] },
    { kind = "shrub", points = [[19, 34], [19, 24], [29, 24]] },
    { kind = "ditch", points = [[23, 14], [24, 22]] },
    { kind = "stone wall", points = [[32, 26], [32, 32]] },
]

buildings = [
    { corners = [[31, 13], [39, 23]], doors = [[35, 13], [39, 18]], windows = [[31, 16], [31, 20]] },
]

units = [
    { name = "First Paws", side = 0, roster = "bear-cavalry", at = [4, 8] },
    { name = "Second Paws", side = 0, roster = "bear-cavalry", at = [4, 28] },
    { name = "Foragers", side = 0, roster = "russian-infantry", at = [10, 10] },
    { name = "Garrison", side = 1, figures = { regular = 6, regular-officer = 1 }, at = [33, 18] },
    { name = "Farmhands", side = 1, figures = { regular = 6, regular-officer = 1 }, at = [44, 29] },
]
"""

_BOMBARDMENT = """\
# Guns duel down a long valley while Russians in close order wait behind their walls.
# The attackers' jaegers show how a scenario brings its own weapon, profile and roster.
game = "wars"
title = "Bombardment"
width = 72
depth = 30
turns = 8
edges = ["west", "east"]
howitzer_dead_zone = true

objectives = [
    { name = "Redoubt", at = [15, 15] },
    { name = "Mill", at = [36, 5] },
]

barriers = [
    { kind = "stone wall", points = [[13, 8], [17, 10], [17, 20], [13, 22]] },
    { kind = "ditch", points = [[26, 9], [26, 26]] },
    { kind = "shrub", points = [[42, 14], [44, 24]] },
    { kind = "stone wall", points = [[56, 10], [56, 20]] },
]

buildings = [
    { corners = [[33, 2], [39, 8]], doors = [[33, 5], [39, 5]], windows = [[36, 8]] },
]

units = [
    { name = "Old Guard", side = 0, roster = "russian-infantry", at = [15.5, 15] },
    { name = "Young Guard", side = 0, roster = "russian-infantry", at = [8, 6] },
    { name = "Beetroot", side = 0, roster = "howitzer", at = [10, 25] },
    { name = "Cabbage", side = 0, roster = "howitzer", at = [20, 4] },
    { name = "Line", side = 1, roster = "regulars", at = [57.5, 15] },
    { name = "Reserve", side = 1, figures = { regular = 5, regular-officer = 1 }, at = [64, 6] },
    { name = "Jaegers", side = 1, roster = "jaegers", at = [58, 25] },
    { name = "Captured Gun", side = 1, roster = "howitzer", at = [66, 20] },
]

[[weapons]]
name = "long rifle"
bands = [{ to = 18, needs = 3 }, { to = 30, needs = 4 }, { to = 42, needs = 5 }]

[[profiles]]
name = "jaeger"
weapon = "long rifle"
melee_die = 4

[[rosters]]
name = "jaegers"
figures = { jaeger = 5, regular-officer = 1 }
"""

_BATTLE = """\
# A hundred figures fight for a village.
game = "wars"
title = "The battle of Borschtino"
width = 72
depth = 48
turns = 8
edges = ["south", "north"]
honey = [[66, 24]]

objectives = [
    { name = "Sheepfold", at = [12, 24] },
    { name = "Village green", at = [36, 24] },
    { name = "Beet field", at = [58, 24] },
]

barriers = [
    { kind = "stone wall", points = [[7, 20], [17, 20]] },
    { kind = "stone wall", points = [[7, 28], [17, 28]] },
    { kind = "fence", points = [[52, 19], [68, 19], [68, 29], [52, 29]] },
    { kind = "fence", points = [[32, 18], [40, 18]] },
    { kind = "shrub", points = [[32, 30], [40, 30]] },
    { kind = "ditch", points = [[20, 12], [28, 14]] },
    { kind = "ditch", points = [[44, 34], [52, 36]] },
]

buildings = [
    { corners = [[23, 17], [29, 22]], doors = [[26, 17]], windows = [[26, 22], [29, 19.5]] },
    { corners = [[23, 27], [29, 32]], doors = [[26, 32]], windows = [[26, 27], [29, 29.5]] },
    { corners = [[43, 16], [49, 21]], doors = [[46, 16]], windows = [[46, 21], [43, 18.5]] },
    { corners = [[43, 26], [49, 31]], doors = [[46, 31]], windows = [[46, 26], [43, 28.5]] },
]

units = [
    { name = "First Rifles", side = 0, roster = "russian-infantry", at = [12, 4] },
    { name = "Second Rifles", side = 0, roster = "russian-infantry", at = [36, 4] },
    { name = "Third Rifles", side = 0, roster = "russian-infantry", at = [52, 4] },
    { name = "Bear Guards", side = 0, roster = "bear-cavalry", at = [64, 4] },
    { name = "Beetroot", side = 0, roster = "howitzer", at = [22, 5] },
    { name = "Cabbage", side = 0, roster = "howitzer", at = [43, 5] },
    { name = "Pickets", side = 0, figures = { rifleman = 4, officer = 1 }, at = [28, 4] },
    { name = "First Foot", side = 1, roster = "regulars", at = [10, 44] },
    { name = "Second Foot", side = 1, figures = { regular = 7, regular-officer = 1 }, at = [26, 44] },
    { name = "Turncoats", side = 1, roster = "russian-infantry", at = [42, 44] },
    { name = "Renegades", side = 1, roster = "russian-infantry", at = [62, 44] },
    { name = "Captured Gun", side = 1, roster = "howitzer", at = [34, 43] },
]
"""

SCENARIOS = MappingProxyType(
    {"skirmish": _SKIRMISH, "honey-farm": _HONEY_FARM, "bombardment": _BOMBARDMENT, "battle": _BATTLE}
)
