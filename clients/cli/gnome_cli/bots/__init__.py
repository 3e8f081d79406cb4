"""Tools for the authors of program bots."""
