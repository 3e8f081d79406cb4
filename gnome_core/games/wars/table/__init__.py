"""What stands on the table, and how it is measured. Nothing here depends on the sequence of play."""
