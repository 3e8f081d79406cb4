"""The terminal frontend. It knows no game: it shows what a game draws, and offers what a game allows."""
