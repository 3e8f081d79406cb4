"""The command line's own error. Every run loads this module, so it must import nothing."""


class UsageError(Exception):
    """The user gave bad flags or an unreadable file. The message is printed, and the exit code is 2."""
