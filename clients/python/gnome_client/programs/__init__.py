"""Runs bots that are separate programs."""
