"""Turns a tournament file into a plan."""
