"""Kept free of imports, since every run loads it."""


class UsageError(Exception):
    """Bad usage or unreadable input."""
