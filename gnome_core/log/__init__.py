"""The match log, format 1. docs/log-format.md is its specification."""
