"""Writes the web page's dispute viewer as files that need no server. The page's offline.ts reads them."""

import gzip
import re
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.resources import files
from multiprocessing import get_context
from pathlib import Path

from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue

from gnome_api.v1.match_pb2 import Update
from gnome_api.v1.replay_service_pb2 import VerifyLogResponse
from gnome_core import GAME_IDS, Refusal, Report, verify
from gnome_core.audit.evidence import Evidence
from gnome_core.audit.verifier import Verification, read_key
from gnome_core.engine.referee import Step
from gnome_core.games import PluginWarning
from gnome_core.log.match_file import read_log
from gnome_files import write_atomically
from gnome_server.wire.converter import converter
from gnome_server.wire.updates import UpdateBuilder

_PAGE_NAME, _DATA_FOLDER = "viewer.html", "replays"
_MIN_LOGS_FOR_PROCESSES = 16
_PROCESSES = 2
"""There are only two, because each takes as much memory as a whole tournament does."""


def viewer_html(log: bytes, receipts: Iterable[Evidence] = (), host_key: str | None = None) -> str:
    """Returns one page with the verdict and every seat's view. A faulty log is shown up to its fault.

    The page shows every hand, as the log does. Write it as UTF-8.
    """
    return _page(_packed(log, tuple(receipts), host_key))


def write_viewers(
    logs: Iterable[Path],
    folder: Path,
    host_key: str | None = None,
    progress: Callable[[Iterable[None]], Iterator[None]] = iter,
) -> dict[Path, str]:
    """Writes the page once, and a small file for each log. Returns each log's link, relative to `folder`."""
    (folder / _DATA_FOLDER).mkdir(parents=True, exist_ok=True)
    write_atomically(folder / _PAGE_NAME, _page("").encode())
    names = _link_names(logs)
    scripts = [folder / _DATA_FOLDER / f"{name}.js" for name in names.values()]
    write = partial(_write_script, host_key=host_key)
    if len(names) < _MIN_LOGS_FOR_PROCESSES:
        list(progress(map(write, names, scripts)))
    else:
        # This process reports any broken plug-in, so the workers do not repeat it.
        quieten = partial(warnings.simplefilter, "ignore", PluginWarning)
        with ProcessPoolExecutor(_PROCESSES, get_context("spawn"), quieten) as pool:
            list(progress(pool.map(write, names, scripts, chunksize=4)))
    return {log: f"{_PAGE_NAME}#/{name}" for log, name in names.items()}


def _link_names(logs: Iterable[Path]) -> dict[Path, str]:
    """Gives each log a name that is safe in a link, and unique even on a disk that ignores letter case."""
    logs_by_name: dict[str, Path] = {}
    for log in logs:
        name = re.sub(r"[^a-z0-9_-]", "_", log.stem.lower())
        while name in logs_by_name:
            name += "_"
        logs_by_name[name] = log
    return {log: name for name, log in logs_by_name.items()}


def _write_script(log: Path, script: Path, host_key: str | None) -> None:
    write_atomically(script, f'gnomesReplay("{_packed(log.read_bytes(), (), host_key)}");\n'.encode())


def _page(data: str) -> str:
    page = (files("gnome_server") / "page" / "index.html").read_text(encoding="utf-8")
    return page.replace("<!--offline-->", f'<script id="offline" type="text/plain">{data}</script>')


def _packed(log: bytes, receipts: tuple[Evidence, ...], host_key: str | None) -> str:
    """Returns the viewer's data as length-prefixed messages, gzipped and then in base64.

    The report comes first. Each entry then has the spectator's update, followed by each seat's.
    """
    report, steps = _verify_with_steps(log, receipts, host_key)
    verdict = VerifyLogResponse(**converter(Report, VerifyLogResponse.DESCRIPTOR).pack(report))
    include_text = report.game not in GAME_IDS  # The page draws only the built-in games.
    builders = [UpdateBuilder(viewer, include_text) for viewer in (None, *range(len(report.seats)))]
    framed = _framed(verdict) + b"".join(map(_framed, _updates(steps, builders)))
    return b64encode(gzip.compress(framed, 6, mtime=0)).decode()


def _verify_with_steps(
    log: bytes, receipts: tuple[Evidence, ...], host_key: str | None
) -> tuple[Report, list[Step]]:
    try:
        file = read_log(log)
    except Refusal:
        return verify(log), []
    verification = Verification(file, receipts, None if host_key is None else read_key(host_key))
    steps = list(verification)
    return verification.report(), steps


def _updates(steps: list[Step], builders: list[UpdateBuilder]) -> Iterator[Update]:
    for step in steps:
        for builder in builders:
            yield Update(**builder.update([step.entry], step.position, step.position.at, True))


def _framed(message: Message) -> bytes:
    return BytesValue(value=message.SerializeToString()).SerializeToString()
