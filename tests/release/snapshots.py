"""Each committed snapshot, and the function that gives its promises as they are today."""

from pathlib import Path

from tests.release import command_line, python_api

SNAPSHOTS = {
    Path(__file__).with_name("python_api.json"): python_api.promises,
    Path(__file__).with_name("command_line.json"): command_line.promises,
}
