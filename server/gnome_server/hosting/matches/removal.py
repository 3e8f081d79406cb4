"""Deletes matches, and ends those whose logs cannot be written to."""

from contextlib import suppress

from gnome_core.engine.position import Status
from gnome_core.refusal import Code, Refusal
from gnome_server.errors import HostCode, log, no_such_match
from gnome_server.hosting.damage import UnreadableLog
from gnome_server.hosting.matches.service import MatchHost


async def abort_damaged(host: MatchHost, match_id: str) -> None:
    """Lists the match as aborted, and signs nothing. See `DamagedLog`. It can be repeated."""
    if (row := await host.store.match(match_id)) and row.ended_as is Status.FINISHED:
        raise Refusal(Code.MATCH_OVER, "", "The match has finished, though its stored log is damaged.")
    await host.store.abort_unlogged(match_id)
    log.warning("match aborted without an entry", match=match_id)


async def delete(host: MatchHost, match_id: str) -> None:
    """Erases a match that is over or that cannot be read. It can be repeated."""
    if (row := await host.store.match(match_id)) is None:
        raise no_such_match(match_id)
    if row.expire_time is None:
        message = "The match belongs to a tournament, which could not be recounted without it."
        raise Refusal(HostCode.IN_TOURNAMENT, "", message)
    if not (row.removed or row.ended_as):
        with suppress(UnreadableLog):
            if not (await host.read(match_id)).over:
                raise Refusal(Code.MATCH_NOT_OVER, "", "The match is not over. Abort it first.")
    await host.store.remove(match_id, "deleted")
    host.cache.evict(idle_since=0)
    log.info("match deleted", match=match_id)
