"""Hosts matches.

- `service.py` is everything that a caller can do with a match.
- `commands.py` is the one write path. Every entry after a match's creation is logged there.
- `timeouts.py` decides when a seat has run out of time, and which time is refunded.
- `bot_moves.py` decides the moves of the built-in bots.
- `scheduler.py` wakes a match when something is due in it, even if nobody calls.
- `cache.py` keeps matches in memory, each as a `CachedMatch`.
"""
