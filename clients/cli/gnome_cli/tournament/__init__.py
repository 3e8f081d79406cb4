"""The parts of `gnomes tournament`."""
