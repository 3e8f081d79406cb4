"""Keeps logs durably. Whatever the store has committed happened, and nothing else did."""
