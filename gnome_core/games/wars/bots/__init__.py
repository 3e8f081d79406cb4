"""The greedy bot, and what the search bot needs."""
