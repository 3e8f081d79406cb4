"""`make bench`: runs each `bench_*` function here, and prints its figures against their targets."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

missed = 0
print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
for path in sorted(Path(__file__).parent.glob("bench_*.py")):
    module = import_module(f"{__package__}.{path.stem}")
    for name, bench in vars(module).items():
        if name.startswith("bench_") and all(word in f"{path.stem}.{name}" for word in sys.argv[1:]):
            for figure in bench():
                print(figure, flush=True)
                missed += not figure.holds
sys.exit(f"\n{missed} missed" if missed else 0)
