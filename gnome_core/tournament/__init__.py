"""Tournaments, which are as pure as matches.

`definition` reads a file into a `Plan`. The `decider` chooses or checks the next event, and `evolve` folds
events into an immutable `TournamentState`, from which `scoring` counts the standings. `formats` holds all
that differs between a Swiss, a knockout and the rest. `log` is the stored form, and `audit` verifies it,
with `match_audit` for each match and `draw` for the seal.
"""
