import sys
from importlib.util import find_spec

# PettingZoo has no release for Python 3.15, so the `test` extra leaves it out there.
collect_ignore = (
    ["test_environment.py"] if sys.version_info >= (3, 15) and not find_spec("pettingzoo") else []
)
