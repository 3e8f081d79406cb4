"""Checks a log that nobody trusts, and explains what is in it."""
