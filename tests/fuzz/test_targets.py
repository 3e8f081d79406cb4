"""Runs the fuzzer's targets on their samples, on its past findings, and on seeded changes to both."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.targets import TARGETS

FINDINGS = {}


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_passes(name):
    check, samples = TARGETS[name]
    inputs = [*dict.fromkeys(samples()), *FINDINGS.get(name, ())]
    for data in inputs:
        check(data)

    @settings(max_examples=25)
    @given(st.sampled_from(inputs), st.integers(0, 2000), st.binary(max_size=4))
    def holds_after_a_change(data, place, patch):
        place %= len(data)
        check(data[:place] + patch + data[place + 1 :])

    holds_after_a_change()
