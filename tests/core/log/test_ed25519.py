"""Runs the edge cases of Ed25519 in ed25519.json. The TypeScript package is held to the same file."""

import json
from pathlib import Path

from gnome_core.log.signatures import verifies

CASES = json.loads((Path(__file__).parent / "ed25519.json").read_text(encoding="utf-8"))
EXPECTED = {each["case"]: each["verifies"] for each in CASES}


def test_exactly_the_signatures_that_the_vectors_accept_verify():
    found = {
        each["case"]: verifies(each["key"], each["message"].encode(), each["signature"]) for each in CASES
    }
    assert found == EXPECTED
