"""Text for people: phrases, command notation, colour, rulebooks, and the reading of file contents."""
