"""The helpers of `gnomes verify`, `gnomes replay` and `gnomes explain`."""
