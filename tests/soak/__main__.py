"""Plays many matches while servers and databases fail, and checks that nothing acknowledged was lost."""

import argparse
import os
import sys
import tempfile
import time
from contextlib import nullcontext

os.environ.setdefault("GRPC_VERBOSITY", "NONE")

from tests.server import cluster as postgres
from tests.soak.run import soak

parser = argparse.ArgumentParser(prog="make soak SOAK=", description=__doc__)
parser.add_argument("--store", choices=("postgres", "sqlite"), help="default: one after the other")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--faults", type=int, default=200)
parser.add_argument("--commands", type=int, default=100_000)
args = parser.parse_args()
if args.store != "sqlite" and not postgres.programs():
    sys.exit(f"This needs {postgres.NEEDED}, or --store sqlite.")


def report(counts):
    if counts["faults"] % 10 == 0:
        print(f"  {counts['faults']} faults, {counts['commands']:,} commands", file=sys.stderr, flush=True)


failed = False
for store in [args.store] if args.store else ["postgres", "sqlite"]:
    began = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres.Cluster() if store == "postgres" else nullcontext() as cluster,
    ):
        result = soak(folder, cluster, args.seed, args.faults, args.commands, report)
    print(f"{store}, seed {args.seed}, {time.monotonic() - began:.0f} s")
    for name, number in sorted(result.counts.items()):
        print(f"  {name:24}{number:>10,}")
    print("\n".join(result.problems) or "Nothing was lost, applied twice or seen out of order.", flush=True)
    failed |= bool(result.problems) or result.counts["faults"] < args.faults
sys.exit(failed)
