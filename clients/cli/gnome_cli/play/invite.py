"""Checks an invite before it is used, and says why a dead one no longer works."""

import re

from gnome_api.v1 import match_pb2
from gnome_cli.errors import UsageError
from gnome_client import CallFailed, Client
from gnome_client.seat_base import invite_as_token

_PLAY_ON = "If the seat is yours, play on from its save file with --resume."


def checked_header(client: Client, match_id: str, invite: str) -> bytes:
    """Returns the header of the match that the invite is for. Raises UsageError if the invite is dead."""
    if not (token := invite_as_token(invite)):
        raise UsageError("That is not an invite. Check that all of it was copied.")
    try:
        found = client.get_match(match_id, token)
    except CallFailed as failure:
        if failure.code not in ("WRONG_TOKEN", "HIDDEN"):
            raise
        # Once a private match has started, it tells the holder of an invite nothing more.
        raise UsageError(
            f"This invite is not valid: it has been used, or was not copied exactly. {_PLAY_ON}"
        ) from None
    if found.snapshot.status == match_pb2.STATUS_ABORTED:
        raise UsageError("This match was called off, so the invite is no longer valid.")
    if found.snapshot.status == match_pb2.STATUS_FINISHED:
        raise UsageError("This match is over, so the invite is no longer valid.")
    if (player := found.snapshot.players[int(re.findall(r"\d+", token)[0])]).joined:
        raise UsageError(f"This invite has been used by {player.name}. {_PLAY_ON}")
    return found.header
