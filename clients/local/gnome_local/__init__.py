"""Answers the server's RPCs inside the JavaScript runtime, for matches on one machine.

It does no I/O. Each call comes with the time and the saved match, and its answer says what to save.
"""
