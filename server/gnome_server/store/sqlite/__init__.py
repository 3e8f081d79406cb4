"""The SQLite store, for a single server."""
