"""One module for each command, with `configure(parser)` and `run(args)`, which returns the exit code."""
