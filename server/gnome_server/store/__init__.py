"""Keeps logs durably, in SQLite or PostgreSQL. `interface.py` has the contract that both stores meet."""
