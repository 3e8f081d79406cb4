"""The built-in scenarios and armies, the readers of such files, and the defaults for what they leave out."""

from collections.abc import Mapping
from pkgutil import get_data
from types import MappingProxyType
from typing import cast


def _files(folder: str, *names: str) -> Mapping[str, str]:
    texts = {name: cast(bytes, get_data(__name__, f"{folder}{name}.toml")).decode() for name in names}
    return MappingProxyType(texts)


REVISION_1_SCENARIOS = _files("", "skirmish", "honey-farm", "bombardment", "battle")
SCENARIOS = MappingProxyType({**REVISION_1_SCENARIOS, **_files("", "pitched")})
"""The text of each built-in scenario, by name. We made them all up: none comes from a published source."""

ARMIES = _files("armies/", "russian", "swiss", "german")
"""The text of each built-in army, by name. Each file says what in it is published, and what is ours."""
