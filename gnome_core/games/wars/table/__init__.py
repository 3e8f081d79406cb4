"""What stands on the table, and how it is measured. Nothing here knows of a turn."""
