"""Decides who may see a private match."""

from gnome_core.refusal import Refusal
from gnome_core.values import Viewer
from gnome_server.errors import HostCode
from gnome_server.hosting.matches.service import MatchHost
from gnome_server.hosting.tokens import wrong_token


async def admitted_viewer(host: MatchHost, token: str, match_id: str, to_join: bool = False) -> Viewer:
    """Returns the token's seat, or None for a spectator. Every call that shows a match begins with this.

    With `to_join`, an invite admits its holder until play starts, because a seat needs the header to join.
    """
    viewer = host.tokens.viewer(token, match_id)
    is_invite = host.tokens.is_invite(token, match_id)
    if (token and not is_invite) or not await is_private(host, match_id):
        return viewer
    if not is_invite:
        message = (
            "The match is private. Only its players, and those they give a spectator's token, can see it."
        )
        raise Refusal(HostCode.NO_TOKEN, "", message)
    if not to_join:
        raise wrong_token("The match is private, and an invite serves only to join it.")
    if (await host.read(match_id)).started:
        raise wrong_token("This invite has been used, and the match is private.")
    return viewer


async def is_private(host: MatchHost, match_id: str) -> bool:
    """This loads no match, so a stranger cannot make the server read a private log."""
    if (match := host.cache.get(match_id)) and match.loaded:
        return match.private
    row = await host.store.match(match_id)
    return row is not None and row.private
