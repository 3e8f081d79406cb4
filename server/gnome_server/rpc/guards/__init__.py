"""The checks that a call must pass before it reaches its handler."""
