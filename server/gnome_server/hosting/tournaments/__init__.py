"""Hosts tournaments. Any number of servers may drive one at once: the store picks whose entry counts."""

from gnome_server.hosting.tournaments.service import TournamentHost

__all__ = ["TournamentHost"]
