"""Tournament files, and a host's commands on them."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.log.signatures import Signer
from gnome_core.tournament import log
from gnome_server.store.sqlite.schema import read_secrets
from tests.servers import GNOMES, eventually, gnomes_command

EXAMPLES = Path(__file__).parents[3] / "examples"
SHORT = 'game = "sweet"\noptions = { deals = 1 }\n'


def bot(mode):
    return [sys.executable, "-S", str(Path(__file__).with_name("bot.py")), mode]


def toml(keys, entrants):
    """An entrant is a built-in bot's name, a command, or None for a remote one."""
    for name, kind in entrants.items():
        how = (
            "remote = true"
            if kind is None
            else f"{'bot' if isinstance(kind, str) else 'command'} = {json.dumps(kind)}"
        )
        keys += f"\n[[entrants]]\nname = {json.dumps(name)}\n{how}\n"
    return keys


def write(folder, keys, entrants):
    (folder / "event.toml").write_text(toml(keys, entrants))


def field(count, kind="passive"):
    return {f"{kind}{n}": kind for n in range(count)}


def tournament(folder, *arguments, code=0, **options):
    """The command's JSON, or what it printed on stderr if it is to be refused."""
    ran = gnomes_command("tournament", *arguments, "--json", cwd=folder, **options)
    assert (ran.returncode, "Traceback" in ran.stderr) == (code, False), ran.stderr + ran.stdout
    return ran.stderr if code == 2 else json.loads(ran.stdout)


@contextmanager
def in_background(folder, *arguments, through=GNOMES):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*through, *map(str, arguments)], cwd=folder, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def rewrite_log(folder, forge):
    """Passes each event in out/tournament.jsonl through `forge`, and signs the result with the host's key."""
    path = folder / "out/tournament.jsonl"
    header, *lines, closing = path.read_bytes().splitlines()
    hash = hashes.header_hash(header)
    for index, entry in enumerate(map(log.read_entry, lines)):
        entry = log.new_entry(hash, entry.seq, entry.at, forge(entry.event))
        lines[index], hash = canon(entry), bytes.fromhex(entry.hash)
    message = log.head_message(log.read_header(header).tournament_id, len(lines), hash.hex())
    signature = host_signer(folder).sign(message)
    path.write_bytes(b"\n".join([header, *lines, canon(log.Closing(signature, json.loads(closing)["seed"]))]))


def host_signer(folder):
    return Signer(read_secrets(folder / "event.db").host_key)


def forfeits(summary):
    return {
        match["names"][each["seat"]]: each["reason"]
        for match in summary["matches"]
        for each in match["forfeits"]
    }


def check_no_bot_is_left(folder):
    pids = ",".join(each.name for each in (folder / "pids").iterdir())

    def all_gone():
        states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True, text=True).stdout
        return all(state.startswith("Z") for state in states.split())

    eventually(all_gone, 10)
