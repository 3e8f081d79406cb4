"""Text for people: phrases, command notation, colour, rulebooks and file contents."""
