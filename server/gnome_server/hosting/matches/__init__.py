"""Hosts matches."""
