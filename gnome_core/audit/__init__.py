"""Verifies a log without trusting it, and explains what is in it."""
