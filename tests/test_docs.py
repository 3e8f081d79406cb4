"""Runs the examples in the README and in docs/.

A page's blocks run top to bottom in one empty folder, where `examples/` and `proto/` are the repository's.

- ```python blocks are joined into one program, which runs last.
- ```console blocks are transcripts. Each "$ " line is run by bash, and the lines under it must be in its
  output in that order, with "…" for any text. Exit codes 0 and 1 pass, and 2 only if a line is expected.
- A command that ends in " &" goes on in the background once it has printed its lines. "$ wait" awaits it.
- A block whose info string has file=NAME is written to that file first.
- A page that mentions 127.0.0.1:50051 gets a real server on `gnomes.db`, and its address in that one's place.
  If it also mentions WEB_URL, that becomes the server's web port.
- A page whose examples name one of EXTRA_PROGRAMS is skipped for a user who lacks it.
- Other blocks, such as ```sh for installing and serving, are not run.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.programs import need_pettingzoo, need_sandbox, program
from tests.servers import ServerProcess

ROOT = Path(__file__).parent.parent
PAGES = sorted(str(page.relative_to(ROOT)) for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ADDRESS = "127.0.0.1:50051"
WEB_URL = "http://127.0.0.1:8080"
EXTRA_PROGRAMS = re.compile(r"\b(buf|curl|grpcurl|jq|node|openssl|protoc(?:-gen-go(?:-grpc)?)?|ruby)[ ,_]")


def examples(text):
    return [block for block in BLOCK.findall(text) if block[1] or block[0] in ("python", "console")]


def options(folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return {"cwd": folder, "env": os.environ | {"PATH": path}, "text": True, **pipes}


def run(command, folder):
    return subprocess.run(command, timeout=200, **options(folder))


def first_missing(expected, printed):
    output, position = " ".join(printed.split()), 0
    for piece in re.split("[…\n]", "\n".join(expected)):
        if (position := output.find(" ".join(piece.split()), position)) < 0:
            return piece
    return None


class Shell(ExitStack):
    """Runs a page's transcripts, and at the end kills what they left in the background."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._job = folder, None

    def check(self, transcript):
        for step in re.split(r"^\$ ", transcript.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *expected = step.splitlines()
            code, output = self._step(command, expected)
            assert code in (0, 1, 141) or (code == 2 and expected), f"{command}\n{output}"
            assert "Traceback" not in output, f"{command}\n{output}"
            assert (piece := first_missing(expected, output)) is None, f"{command}\nlacks: {piece}\n{output}"

    def _step(self, command, expected):
        if command == "wait":
            output, _ = self._job.communicate(timeout=200)
            return self._job.returncode, output
        if not command.endswith(" &"):
            ran = run(["bash", "-o", "pipefail", "-c", command], self._folder)
            return ran.returncode, ran.stdout
        self._job = self.enter_context(subprocess.Popen(shlex.split(command)[:-1], **options(self._folder)))
        self.callback(self._job.kill)
        output = ""
        while first_missing(expected, output) and (line := self._job.stdout.readline()):
            output += line
        return 0, output


@pytest.mark.parametrize("page", [page for page in PAGES if examples((ROOT / page).read_text())])
def test_the_examples_run(page, tmp_path):
    text = (ROOT / page).read_text()
    for name in EXTRA_PROGRAMS.findall("".join(body for _, _, body in examples(text))):
        program(name)
    if any("sandbox = true" in body for _, _, body in examples(text)):
        need_sandbox()
    if "from gnome_core import rl" in text:
        need_pettingzoo()
    for folder in ("examples", "proto"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    with Shell(tmp_path) as shell:
        bodies = "".join(body for _, _, body in examples(text))
        if ADDRESS in bodies:
            server = shell.enter_context(ServerProcess(tmp_path, web=WEB_URL in bodies))
            text = text.replace(ADDRESS, server.address).replace(WEB_URL, server.web_url or WEB_URL)
        python = []
        for language, file, body in examples(text):
            if file:
                (tmp_path / file).write_text(body)
            elif language == "console":
                shell.check(body)
            else:
                python.append(body)
        ran = run([sys.executable, "-c", "\n".join(python)], tmp_path)
        assert ran.returncode == 0, ran.stdout


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!\w+://|#)([^)#]+)", BLOCK.sub("", (ROOT / page).read_text()))
    ]
    assert links
    assert [(page, link) for page, link in links if not ((ROOT / page).parent / link).exists()] == []
