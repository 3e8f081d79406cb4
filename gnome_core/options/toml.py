"""Reads TOML files, within limits on their size and depth."""

import re
from decimal import Decimal
from typing import Any

from gnome_core.refusal import malformed
from gnome_core.text.decoding import MAX_DEPTH, check_contents, decoded
from gnome_core.text.phrases import printable

MAX_FILE_BYTES = 1024 * 1024
_DEEP_KEY = r"""(?m)(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){32}"""


def read_toml(data: bytes | str) -> dict[str, Any]:
    """Parses a TOML file's contents. Fractions are returned as Decimal, so that no float reaches a rule."""
    import tomllib  # It is slow to import, and most matches read no file.

    check_contents(data)
    if len(data) > MAX_FILE_BYTES:
        raise malformed(f"The file is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    text = data.lstrip("\ufeff") if isinstance(data, str) else decoded(bytes(data))
    # Text pasted from a page has no-break spaces. The added line end gives the last line a number in errors.
    text = re.sub(r"\r+\n?", "\n", text).replace("\xa0", " ") + "\n"
    too_deep = malformed(f"The file is nested deeper than the limit of {MAX_DEPTH}.")
    if re.search(_DEEP_KEY, text):  # tomllib takes time that is quadratic in the number of a key's parts.
        raise too_deep
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise too_deep from None
    except (ValueError, ArithmeticError) as error:
        if re.search(r"(?m)^\s*```", text):
            raise malformed("The file is not valid TOML: delete Markdown's ``` lines around it.") from None
        raise malformed(f"The file is not valid TOML: {printable(str(error)[:200])}.") from None
    level: list[Any] = [table]
    for _ in range(MAX_DEPTH):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return table
