"""Runs one match of any game."""
