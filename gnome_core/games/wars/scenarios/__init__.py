"""Scenarios: the files that people write, the built-in ones, and the defaults."""
