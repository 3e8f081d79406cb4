"""Reads a game's options from scenarios, files and tables, and names the key of any mistake."""
