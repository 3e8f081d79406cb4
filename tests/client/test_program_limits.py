"""What a program can do within its limits. Each target is a file or a listener that the test has made."""

import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager, closing
from pathlib import Path

import pytest

from gnome_client import programs
from gnome_client.programs import process_tree
from gnome_client.programs.process import BotFailed, Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_client.programs.sandbox import Sandbox
from gnome_client.programs.supervisor import Limits
from tests.programs import need_sandbox, program

MB = 2**20
SANDBOXED = Limits(sandbox=Sandbox(scratch=2 * MB))
PYTHON = "/usr/bin/python3"
EVALUATOR = """
import os, socket, subprocess, sys, threading, time
for line in sys.stdin:
    try:
        print(repr(eval(line)), flush=True)
    except OSError as error:
        print(error.strerror, flush=True)
"""


@asynccontextmanager
async def started(limits, command=(PYTHON, "-c", EVALUATOR), folder=None):
    if limits.sandbox:
        need_sandbox()
    program(command[0])
    with closing(Reaper()) as reaper:
        async with asyncio.timeout(60), start_program(Program(command, folder, limits=limits), reaper) as bot:
            yield bot


def answers(limits, *lines, **options):
    """Returns the program's answer to each line. If it fails, the last item is the reason."""

    async def ask():
        found = []
        async with started(limits, **options) as bot:
            try:
                for line in lines:
                    found.append(await bot.ask(line))
            except BotFailed as failure:
                found.append(str(failure))
        return found

    return asyncio.run(ask())


def test_comments_are_skipped_wherever_they_come_and_however_they_are_split():
    script = r"""printf '\357\273\277# banner\r\n'; read -r line; yes '# thinking' | head -20000
        printf 'one # two\n  # half a'; read -r line; printf ' comment\nthree\n# last words'"""
    found = answers(Limits(), "a", "b", "c", command=("sh", "-c", script))
    assert found == ["one # two", "three", "it exited with status 0"]


def test_a_sandboxed_program_reads_only_its_folder_and_the_added_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("CLOUD_KEY", "secret")
    for name in ("own", "added", "rival"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_text(name)
    (tmp_path / "own/link").symlink_to(tmp_path / "rival/file")
    expected = {
        "open('file').read()": "'own'",
        "open('../added/file').read()": "'added'",
        "open('../rival/file').read()": "No such file or directory",
        "open('link').read()": "No such file or directory",
        "open('file', 'w')": "Read-only file system",
        "open('../added/file', 'w')": "Read-only file system",
        "os.environ.get('CLOUD_KEY')": "None",
        f"os.path.exists('/proc/{os.getpid()}/cwd') and {os.getpid()} > 3": "False",
    }
    limits = Limits(sandbox=Sandbox((tmp_path / "added",)))
    assert answers(limits, *expected, folder=tmp_path / "own") == list(expected.values())


def test_a_sandboxed_program_has_no_network():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connect = f"socket.create_connection({listener.getsockname()}).close()"
        assert (answers(Limits(), connect), answers(SANDBOXED, connect)) == (["None"], ["Connection refused"])


def test_scratch_space_is_private_bounded_and_the_only_place_to_write():
    expected = {
        "os.listdir('/tmp')": "[]",
        f"open('/tmp/a', 'wb').write(bytes({MB}))": str(MB),
        f"open('/dev/shm/b', 'wb').write(bytes({2 * MB}))": "No space left on device",
        "open('/c', 'wb')": "Read-only file system",
        "open('/dev/d', 'wb')": "Read-only file system",
    }
    for _ in range(2):
        assert answers(SANDBOXED, *expected) == list(expected.values())


def test_a_sandboxed_program_is_stopped_between_its_turns_and_leaves_no_process():
    def state(pid):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]

    async def scenario():
        async with started(SANDBOXED) as bot:
            await bot.ask("subprocess.Popen(['sh', '-c', 'while :; do :; done'], start_new_session=True).pid")
            pids = [each.pid for each in process_tree.walk(bot._transport.get_pid())]
            while set(map(state, pids)) != {"T"}:
                await asyncio.sleep(0.01)
            assert (len(pids), await bot.ask("1 + 1")) == (4, "2")
        async with asyncio.timeout(30):
            while any(each.memory().resident for pid in pids for each in process_tree.walk(pid)):
                await asyncio.sleep(0.01)

    asyncio.run(scenario())


def test_a_program_that_is_woken_to_think_between_its_turns_forfeits():
    async def scenario():
        async with started(SANDBOXED) as bot:
            await bot.ask("subprocess.Popen(['sh', '-c', 'while :; do :; done']).pid")
            *_, thinker = process_tree.walk(bot._transport.get_pid())
            while not bot._failure:  # The test stands in for a timer that the program has set.
                list(process_tree.walk(thinker.pid, signal.SIGCONT))
                await asyncio.sleep(0.01)
            await bot.ask("1")

    with pytest.raises(BotFailed, match="it kept running between its turns"):
        asyncio.run(scenario())


@pytest.mark.parametrize(
    "command",
    [
        (PYTHON, "-c", "while True: kept = b'x' * int(input()); print('ok', flush=True)"),
        ("node", "-e", "process.stdin.on('data', n => { kept = Buffer.alloc(+n, 1); console.log('ok') })"),
        ("ruby", "-e", "$stdout.sync = true; $stdin.each { |n| $kept = 'x' * n.to_i; puts 'ok' }"),
    ],
    ids=["python", "node", "ruby"],
)
def test_memory_is_what_is_resident_in_any_language(command):
    found = answers(Limits(memory=100 * MB), str(20 * MB), str(100 * MB), command=command)
    assert found == ["ok", "it used more than 100 MB of memory"]


def test_memory_counts_a_brief_peak_and_all_processes_but_not_what_is_reserved_or_shared():
    limits, over = Limits(memory=64 * MB, sandbox=Sandbox()), "it used more than 64 MB of memory"
    assert answers(limits, f"len(b'x' * {64 * MB})") == [over]
    reserve = f"len(reserved := __import__('mmap').mmap(-1, {1024 * MB}))"
    keep, fork = f"len(kept := b'x' * {35 * MB})", "bool(os.fork() or time.sleep(60))"
    child = f"import time; kept = b'x' * {35 * MB}; print(flush=True); time.sleep(60)"
    spawn = f"subprocess.Popen([sys.executable, '-c', {child!r}], stdout=-1).stdout.readline()"
    assert answers(limits, reserve, keep, fork, spawn) == [str(1024 * MB), str(35 * MB), "True", over]


def test_processes_and_threads_are_bounded_together():
    thread = "threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    child = "bool(subprocess.Popen(['sleep', '60']))"
    found = answers(Limits(processes=3, sandbox=Sandbox()), thread, child, thread)
    assert found == ["None", "True", "it had more than 3 processes and threads"]


def test_a_signal_is_reported_as_it_is_outside_the_sandbox():
    assert answers(SANDBOXED, "os.kill(os.getpid(), 9)") == ["it was killed by signal 9"]


UNPRIVILEGED_HOST = """
import asyncio, json, os, sys
from gnome_client.programs.process import Program, start_program
from gnome_client.programs.reaper import Reaper
from gnome_client.programs.sandbox import Sandbox
from gnome_client.programs.supervisor import Limits

async def main(evaluator, *lines):
    program = Program((sys.executable, "-c", evaluator), limits=Limits(processes=4, sandbox=Sandbox()))
    async with start_program(program, Reaper()) as bot:
        print(json.dumps([os.getuid() != 0, *[await bot.ask(line) for line in lines]]))
        print(bot._supervisor.peak_memory > 2**20)

asyncio.run(main(*sys.argv[1:]))
"""


def test_the_sandbox_needs_no_root():
    """Root's own Python may be closed to other users, so Debian's runs a copy of the code that is tested."""
    need_sandbox()
    nobody = [] if os.getuid() else ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        shutil.copytree(Path(programs.__file__).parent, Path(name, "gnome_client/programs"))
        lines = [
            f"os.path.exists({name!r})",
            "__import__('resource').getrlimit(6)",
            "open('/tmp/a', 'w').write('a')",
        ]
        command = [*nobody, program(PYTHON), "-c", UNPRIVILEGED_HOST, EVALUATOR, *lines]
        ran = subprocess.run(command, cwd=name, capture_output=True, text=True, timeout=60)
    assert ran.stdout.splitlines() == [json.dumps([True, "False", "(10, 10)", "1"]), "True"], ran.stderr
