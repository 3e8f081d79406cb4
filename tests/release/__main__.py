"""Records what was added to each snapshot, unless something was broken."""

import sys

import pytest

from tests.release import promises, python_api
from tests.release.snapshots import SNAPSHOTS

if python_api.NOT_INSTALLED:
    sys.exit("Recording needs the extra `rl`, whose names are public too.")
present = {}
for path, find in SNAPSHOTS.items():
    try:
        present[path] = find()
    except pytest.skip.Exception as skipped:
        print(f"{path.name} is left as it is, because it {skipped}.", file=sys.stderr)
recorded = {path: promises.read(path) if path.exists() else {} for path in present}
if breaks := [each for path in present for each in promises.broken(recorded[path], present[path])]:
    sys.exit("\n".join(["Nothing was recorded, because this would break users' programs:", *breaks]))
for path in present:
    promises.write(path, present[path])
    print(f"{path.name}: {len(promises.added(recorded[path], present[path]))} new or extended.")
