"""Inputs that are as costly as a caller can make them."""

import gnome_core as gnomes
from gnome_core.bots.builtin import bot_move


def large_battle(in_a_unit=100, walls=2000):
    """Returns a legal scenario of ten units, with walls between the sides. The default is the largest."""
    lines = ['game = "wars"\nwidth = 144\ndepth = 72\nturns = 100']
    lines.append('objectives = [{ name = "middle", at = [72, 36] }]\nbarriers = [')
    for n in range(walls):
        x, y = 1 + n % 200 * 0.71, 30 + n // 200 * 1.3
        lines.append(f'{{ kind = "wall", points = [[{x:.2f}, {y:.2f}], [{x + 0.4:.2f}, {y + 0.3:.2f}]] }},')
    lines.append(']\nweapons = [{ name = "long gun", dice = 10, bands = [{ to = 200, needs = 6 }] }]')
    lines.append('profiles = [{ name = "gunner", weapon = "long gun" }]')
    for unit in range(10):
        side, rank = unit % 2, unit // 2
        y = 36 + (7 + rank * 1.5) * (1 if side else -1)
        positions = ", ".join(f"[{2 + file * 1.4:.2f}, {y:.2f}]" for file in range(in_a_unit))
        lines.append(f'[[units]]\nname = "unit {unit}"\nside = {side}')
        lines.append(f"figures = {{ gunner = {in_a_unit} }}\npositions = [{positions}]")
    return "\n".join(lines) + "\n"


def large_armies(in_a_unit=100):
    """Returns a short scenario whose two armies have five units each, which have yet to be deployed."""
    units = ", ".join(f'{{ name = "{n}", figures = {{ g = {in_a_unit} }} }}' for n in range(5))
    profiles = '[{ name = "g", weapon = "rifle", cost = 1 }]'
    armies = ", ".join(f'{{ name = "{name}", profiles = {profiles}, units = [{units}] }}' for name in "ab")
    return f"""game = "wars"
        width = 144
        depth = 72
        budget = 1000
        zones = [{{ corners = [[0, 0], [144, 30]] }}, {{ corners = [[0, 42], [144, 72]] }}]
        armies = [{armies}]
    """


def refused_file():
    """Returns 480 kB of TOML, which must all be parsed before it can be refused."""
    return "turns = [" + "1," * 240_000 + "]\n"


def greedy_order(scenario, seed):
    """Returns the text of the greedy bot's first order, which has every figure of a unit shoot."""
    match = gnomes.new_match("wars", scenario=gnomes.read_toml(scenario), seed=seed)
    return match.game.notation(bot_move("greedy", match._position))
