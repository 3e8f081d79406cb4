"""Each committed snapshot, and the function that gives its promises as they are today."""

from pathlib import Path

from tests.release import bot_protocol, command_line, json_output, python_api, typescript_api, variables

SNAPSHOTS = {
    Path(__file__).with_name("python_api.json"): python_api.promises,
    Path(__file__).with_name("command_line.json"): command_line.promises,
    Path(__file__).with_name("json_output.json"): json_output.promises,
    Path(__file__).with_name("json_output_postgres.json"): json_output.postgres_promises,
    Path(__file__).with_name("variables.json"): variables.promises,
    Path(__file__).with_name("bot_protocol.json"): bot_protocol.promises,
    Path(__file__).with_name("typescript_api.json"): typescript_api.promises,
}
