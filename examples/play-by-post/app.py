"""A play-by-post site for one match: `python app.py FOLDER [--game sweet] [--seats 3] [--port 8000]`.

It prints a secret link for each seat. The match is kept in FOLDER, so it survives a restart.
"""

import argparse
import json
import os
import secrets
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock
from urllib.parse import parse_qsl

import gnome_core as gnomes

MAX_FORM_BYTES = 100_000


class Table:
    """One match, and the token that proves each seat."""

    def __init__(self, folder: Path, game: str, seats: int | None) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._log, self._lock, tokens = folder / "match.jsonl", Lock(), folder / "tokens.txt"
        if not self._log.exists():
            match = gnomes.open_match(game, seats)
            write(tokens, " ".join(secrets.token_hex(16) for _ in match.names).encode())
            write(self._log, match.save())
        self.match = gnomes.load(self._log.read_bytes())
        self.tokens = tokens.read_text().split()

    def seat_of(self, token: str) -> int | None:
        matches = [secrets.compare_digest(token.encode(), each.encode()) for each in self.tokens]
        return matches.index(True) if any(matches) else None

    def post(self, seat: int, form: dict[str, str]) -> None:
        """Joins or moves, and saves the match before anyone sees it. Raises Refusal."""
        with self._lock:
            match = self.match
            if "name" in form:
                match = match.join(seat, form["name"], entropy=form.get("entropy", ""))
            elif match.prompt and form.get("prompt") != str(match.prompt.id):
                raise gnomes.Refusal("STALE", "", "The match has moved on since that page was loaded.")
            else:
                match = match.submit(seat, form.get("move", ""))
            write(self._log, match.save())
            self.match = match


def write(path: Path, data: bytes) -> None:
    """Replaces the file in one step, so that a crash cannot leave half a log."""
    with path.with_suffix(".new").open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    path.with_suffix(".new").replace(path)


JOIN_FORM = """<form method=post><label>Name <input name=name required maxlength=64></label>
<input type=hidden name=entropy id=entropy><button>Join</button></form>
<script>entropy.value = crypto.getRandomValues(new Uint8Array(32))
  .reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), "")</script>"""


def page(match: gnomes.Match, viewer: int | None, notice: str = "") -> str:
    """Everything on the page comes from a method that takes the viewer, so it holds nobody else's secrets."""
    snapshot, form = match.snapshot(viewer), ""
    if viewer is not None and not snapshot["players"][viewer]["joined"]:
        form = JOIN_FORM
    elif (prompt := snapshot.get("prompt")) and prompt["choices"]:
        texts = [escape(choice["text"]) for choice in prompt["choices"]]
        buttons = " ".join(f'<button name=move value="{text}">{text}</button>' for text in texts)
        form = f"<form method=post><input type=hidden name=prompt value={prompt['id']}>{buttons}</form>"
    story = "".join(f"<li>{escape(line)}" for line in match.narrate(viewer, after=match.seq - 10))
    return (
        f"<!doctype html><title>{escape(match.game.title)}</title><p role=alert>{escape(notice)}</p>"
        f"<pre>{escape(snapshot['text'])}</pre>{form}<ul>{story}</ul>"
    )


class Handler(BaseHTTPRequestHandler):
    """Serves `/` to spectators and `/TOKEN` to a seat, each also with `.json`, and `/log` at the end."""

    table: Table
    timeout = 30

    def do_GET(self) -> None:
        match, token = self.table.match, self.path[1:].removesuffix(".json")
        viewer = self.table.seat_of(token)
        if token == "log" and match.outcome:
            self.reply(HTTPStatus.OK, match.export().decode(), "text/plain")
        elif token and viewer is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        elif self.path.endswith(".json"):
            self.reply(HTTPStatus.OK, json.dumps(match.snapshot(viewer)), "application/json")
        else:
            self.reply(HTTPStatus.OK, page(match, viewer))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_FORM_BYTES):
            return self.send_error(HTTPStatus.BAD_REQUEST, f"Send a form of at most {MAX_FORM_BYTES} bytes")
        form = dict(parse_qsl(self.rfile.read(int(length)).decode(errors="replace")))
        if (seat := self.table.seat_of(self.path[1:])) is None:
            return self.send_error(HTTPStatus.NOT_FOUND)
        try:
            self.table.post(seat, form)
        except gnomes.Refusal as refusal:
            return self.reply(HTTPStatus.CONFLICT, page(self.table.match, seat, str(refusal)))
        return self.reply(HTTPStatus.SEE_OTHER, "")

    def reply(self, status: HTTPStatus, body: str, kind: str = "text/html") -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        if status is HTTPStatus.SEE_OTHER:
            self.send_header("Location", self.path)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not logged, because a path holds a seat's token."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--game", default="sweet")
    parser.add_argument("--seats", type=int)
    parser.add_argument("--port", type=int, default=8000)
    arguments = parser.parse_args()
    try:
        Handler.table = Table(arguments.folder, arguments.game, arguments.seats)
        server = ThreadingHTTPServer(("127.0.0.1", arguments.port), Handler)
    except (gnomes.Refusal, OSError) as error:
        parser.error(str(error))
    for seat, token in enumerate(Handler.table.tokens):
        print(f"Seat {seat}: http://127.0.0.1:{server.server_port}/{token}")
    print(f"Spectators: http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
