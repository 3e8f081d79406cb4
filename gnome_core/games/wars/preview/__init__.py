"""Measurements and odds for a command that a frontend is still building."""
