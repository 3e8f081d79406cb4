"""Hosts tournaments. Any number of servers may drive one at once: the store picks whose entry counts."""

from gnome_server.hosting.tournaments.service import Tournaments

__all__ = ["Tournaments"]
