"""Coverage-guided fuzzing with atheris. It is not part of CI.

    .venv/bin/pip install atheris
    .venv/bin/python -m tests.fuzz reader -max_total_time=60

The targets are `reader`, `notation-GAME` and `resealed-GAME`. Other flags go to libFuzzer. A finding is saved
as crash-… or timeout-… in the working folder: mend its cause, and add it to FINDINGS in test_targets.py.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gnome_core"]):
    import gnome_core as gnomes
    from tests.fuzz.targets import TARGETS

    for game in gnomes.GAME_IDS:
        gnomes.find_game(game)

if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
    sys.exit(f"Name a target: {', '.join(TARGETS)}.")
check, samples = TARGETS[sys.argv[1]]
corpus = Path(tempfile.mkdtemp(prefix="gnomes-corpus-"))
for number, sample in enumerate(samples()):
    (corpus / str(number)).write_bytes(sample)
atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], check)
atheris.Fuzz()
