"""Plays the matches of `gnomes simulate`, counts what happens in them, and presents the result."""
