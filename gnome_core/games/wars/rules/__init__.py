"""The rules, with one module for each section of the rulebook."""
