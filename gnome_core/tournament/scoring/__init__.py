"""Turns results into points, standings and ratings."""
