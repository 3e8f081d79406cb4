"""The `gnomes` command: the only place that wires the library, the server and the client together."""
