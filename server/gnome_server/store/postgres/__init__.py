"""The PostgreSQL store, which several servers can share."""
