"""The rulebook, a section to a module. `check` and `decide` take a command through them."""
