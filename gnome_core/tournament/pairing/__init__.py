"""Decides who plays whom in each format."""
