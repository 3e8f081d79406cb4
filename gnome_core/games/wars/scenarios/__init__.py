"""The built-in scenario files, the reader of such files, and the defaults for what they leave out."""

from pkgutil import get_data
from types import MappingProxyType
from typing import cast

SCENARIOS = MappingProxyType(
    {
        name: cast(bytes, get_data(__name__, f"{name}.toml")).decode()
        for name in ("skirmish", "honey-farm", "bombardment", "battle")
    }
)
"""The text of each built-in scenario, by name. We made them all up: none comes from a published source."""
