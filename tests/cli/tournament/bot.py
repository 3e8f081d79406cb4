"""A program bot that misbehaves as its first argument says. It records its process ids in `pids/`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

mode = sys.argv[1]
Path("pids").mkdir(exist_ok=True)
Path("pids", str(os.getpid())).touch()
print(
    f"I am {mode}, token {os.environ.get('GNOMES_TOKEN') or os.environ.get('PGPASSWORD')}",
    file=sys.stderr,
    flush=True,
)
if mode == "hang":
    Path("pids", str(subprocess.Popen(["sleep", "120"]).pid)).touch()
for count, line in enumerate(sys.stdin):
    update = json.loads(line)
    answer = update["snapshot"]["prompt"]["default"]["text"]
    if mode == "exit" and count == 2:
        sys.exit(3)
    if mode == "hang" or (mode == "held" and count == 2 and Path("hold").exists()):
        Path("hanging").touch()
        time.sleep(120)
    if mode == "late" and count == 1:
        time.sleep(1.5)
    if mode == "flood":
        sys.stdout.write("x" * 10_000_000)
    if mode == "loud" and count == 0:
        print("x" * 3_000_000, "last words", file=sys.stderr)
    if mode == "illegal" or (mode == "sloppy" and "refused" not in update["events"][-1]["text"]):
        answer = "dance"
    if mode == "resign":
        answer = "resign"
    if mode == "windows":
        answer = f"\ufeff {answer.upper()} \r\n"
    sys.stdout.write(f"{answer}\n" * (2 if mode == "chatty" else 1))
    sys.stdout.flush()
