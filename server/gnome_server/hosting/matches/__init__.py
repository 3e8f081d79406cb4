"""Hosts matches.

- `service.py` is everything that a caller can do with a match.
- `commands.py` is the one write path. Every entry after a match's creation is logged there.
- `step_makers.py` decides each command that a caller can send.
- `work.py` runs a game's code, on the event loop while that is cheap and otherwise in a worker.
- `timeouts.py` decides when a seat has run out of time, and which time is refunded.
- `outages.py` and `stalls.py` notice the time in which the host could not take a move.
- `bot_moves.py` decides the moves of the built-in bots.
- `scheduler.py` wakes a match when something is due in it, even if nobody calls.
- `cache.py` keeps matches in memory, each as a `CachedMatch`. `large_matches.py` bounds their bytes.
"""
