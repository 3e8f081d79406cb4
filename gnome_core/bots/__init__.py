"""The built-in bots. Each gets its seat's view and choices, and never the state or the seed."""
