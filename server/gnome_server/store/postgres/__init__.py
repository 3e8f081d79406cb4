"""The store that several servers can share."""
