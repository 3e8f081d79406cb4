"""Tells a bot's author what to do about a forfeit."""

_ONE_LINE = "Write one line for each line read. Anything else belongs on standard error, or after a #."
_BY_PREFIX = {
    "it exited with status 0": "Keep reading lines until standard input ends.",
    "it gave": "Answer with the `text` of one of snapshot.prompt.choices, and nothing else.",
    "it wrote": _ONE_LINE,
    "it flooded": _ONE_LINE,
}


def advice_for(reason: str) -> list[str]:
    return [advice for prefix, advice in _BY_PREFIX.items() if reason.startswith(prefix)]
