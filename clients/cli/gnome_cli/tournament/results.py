"""Writes the results folder that `--out` names."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from gnome_cli.arguments import read_file
from gnome_cli.errors import UsageError
from gnome_cli.output import with_progress
from gnome_cli.tournament.progress import say
from gnome_cli.tournament.usage import EntrantUsage
from gnome_client import AsyncClient, CallFailed
from gnome_core.tournament.log import Header
from gnome_core.tournament.results import CSV, JSON, LOG, LOGS, PAGE, log_path, to_csv, to_json
from gnome_core.tournament.scoring.bulletin import Bulletin
from gnome_core.tournament.scoring.summary import MatchLine
from gnome_core.tournament.state import TournamentState
from gnome_files import write_atomically


def prepare(folder: Path, id: str) -> None:
    """Creates the folder before play begins, so that a folder that cannot be used is refused early."""
    (folder / LOGS).mkdir(parents=True, exist_ok=True)
    if (folder / LOG).exists() and id.encode() not in read_file(folder / LOG).partition(b"\n")[0]:
        raise UsageError(f"{folder} holds the results of another tournament. Name another folder in --out.")


async def whole_log(client: AsyncClient, match_id: str) -> bytes | None:
    """Returns None for a damaged or held log, which must not keep the other results from being written."""
    try:
        return await client.export_log(match_id)
    except CallFailed as failure:
        if failure.code not in ("BAD_LOG", "HELD"):
            raise
        return None


async def write(
    folder: Path,
    log: bytes,
    summary: Bulletin,
    header: Header,
    state: TournamentState,
    client: AsyncClient,
    programs: Sequence[EntrantUsage] = (),
    max_replays: int | None = None,
) -> None:
    """With `max_replays`, only that many of the last matches get a replay. The rest link to their logs."""
    from gnome_cli.tournament.page import page
    from gnome_server.wire.offline_viewer import write_viewers

    write_atomically(folder / LOG, log)
    started = [match for match in summary.matches if match.match_id]
    logged = []
    for match in with_progress(started, len(started), "Writing logs"):
        if match_log := await whole_log(client, match.match_id):
            write_atomically(folder / log_path(match), match_log)
            logged.append(match)
        else:
            say(f"{log_path(match)} is left out, since the stored log of {match.match_id} is not whole.")
    write_atomically(folder / JSON, to_json(summary))
    write_atomically(folder / CSV, to_csv(summary))
    replayed = [folder / log_path(match) for match in logged[::-1][:max_replays]]
    progress = partial(with_progress, total=len(replayed), description="Writing replays")
    links = await asyncio.to_thread(write_viewers, replayed, folder, progress=progress)

    def link(match: MatchLine) -> str:
        return links.get(folder / log_path(match), log_path(match))

    write_atomically(folder / PAGE, page(summary, header, state, link, programs).encode())
