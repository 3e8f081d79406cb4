"""The greedy bot, and the search bot's candidates and evaluation."""
