"""Hosts tournaments. Any number of servers may drive one at once, since the store accepts each entry once.

- `service.py` is everything that a caller can do with a tournament.
- `driver.py` logs a tournament's automatic events, and runs a `match_driver.py` for each of its matches.
- `match_driver.py` also decides when an entrant has failed to join in time.
- `assignments.py` tells entrants which seats to take, and `overview.py` is what spectators see.
"""

from gnome_server.hosting.tournaments.service import TournamentHost

__all__ = ["TournamentHost"]
