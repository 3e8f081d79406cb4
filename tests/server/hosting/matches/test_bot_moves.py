from pathlib import Path

import pytest

import gnome_core as gnomes
from tests.play import play_on
from tests.programs import missing
from tests.servers import ServerProcess, eventually


@pytest.mark.parametrize("game", gnomes.GAME_IDS)
def test_a_search_bot_in_another_process_plays_as_it_does_in_the_library(client, game):
    local = gnomes.new_match(game, seed="slow")
    bots = ["search:40", "passive", "passive"][: len(local.names)]
    created = client.create_match(game, seed="slow", bots=bots)
    local = play_on(local, bots)
    last = list(client.watch(created.match_id))[-1]
    assert gnomes.load(client.export_log(created.match_id)).state == local.state
    assert last.seq == local.seq


def test_no_process_outlives_a_killed_server(tmp_path):
    def alive(pid):
        stat = Path(f"/proc/{pid}/stat")
        return stat.exists() and ") Z " not in stat.read_text()

    if not Path("/proc/self/task").exists():
        missing("Linux's /proc")
    with ServerProcess(tmp_path) as server, server.client() as client:
        match_id = client.create_match("sweet", bots=["search"] * 3).match_id
        eventually(lambda: client.get_match(match_id).snapshot.seq > 8)
        stats = [path for path in Path("/proc").glob("[0-9]*/stat") if parent_in(path) == server.process.pid]
    assert stats
    eventually(lambda: not any(alive(path.parent.name) for path in stats))


def parent_in(stat):
    try:
        return int(stat.read_text().rpartition(")")[2].split()[1])
    except OSError:
        return None
