"""The parts of `gnomes verify`, `replay` and `explain`."""
