"""Plays the example site over HTTP, as its players' browsers would."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import gnome_core as gnomes

APP = Path(__file__).parent.parent / "examples/play-by-post/app.py"
BROWSER = build_opener(ProxyHandler({}))


@contextmanager
def site(folder):
    """Yields the links of the three seats and the spectators, and then kills the site without warning."""
    with subprocess.Popen([sys.executable, APP, folder, "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            yield [process.stdout.readline().split()[-1].decode() for _ in range(4)]
        finally:
            process.kill()


def visit(link, **form):
    try:
        response = BROWSER.open(link, urlencode(form).encode() if form else None, timeout=30)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def stored(folder):
    return gnomes.load((folder / "match.jsonl").read_bytes())


def move(links):
    """Presses a button on the prompted seat's page. Returns False if the match is over."""
    if not (prompt := json.loads(visit(f"{links[-1]}.json")[1]).get("prompt")):
        return False
    link = links[prompt["seat"]]
    text = unescape(re.search('<button name=move value="(.*?)"', visit(link)[1])[1])
    assert visit(link, prompt=prompt["id"], move=text)[0] == 200
    return True


def test_a_match_is_played_to_a_valid_log_across_a_restart(tmp_path):
    with site(tmp_path) as links:
        assert "name=entropy" in visit(links[0])[1]
        assert visit(links[0], name="<b>Ada</b>", entropy="aa" * 32)[0] == 200
    with site(tmp_path) as links:
        assert visit(links[2], name="Cy")[0] == 200
        status, page = visit(links[1], name="Bo", entropy="bb" * 32)
        assert (status, "&lt;b&gt;Ada" in page, "<b>" in page) == (200, True, False)
        assert all(move(links) for _ in range(10))
        before = visit(f"{links[0]}.json")
        assert visit(f"{links[-1]}log")[0] == 404
    with site(tmp_path) as links:
        assert visit(f"{links[0]}.json") == before
        while move(links):
            pass
        log = visit(f"{links[-1]}log")[1]
    assert gnomes.verify(log).valid
    assert [entry.command.entropy for entry in gnomes.load(log).entries()[:3]] == ["aa" * 32, "", "bb" * 32]


def test_nobody_sees_another_seats_hand_or_plays_for_it(tmp_path):
    with site(tmp_path) as links:
        for link in links[:3]:
            visit(link, name="Someone")
        while not stored(tmp_path).view(0).hand:
            assert move(links)
        match = stored(tmp_path)
        for viewer, link in zip((0, 1, 2, None), links, strict=True):
            shown = (visit(link)[1] + visit(f"{link}.json")[1]).lower().replace("_", "-")
            view = match.view(viewer)
            hidden = {card for seat in range(3) for card in match.view(seat).hand} - {
                *view.hand,
                *view.discards,
            }
            assert all(card in shown for card in view.hand)
            assert not [card for card in hidden if card in shown]
        prompt = match.prompt
        default = match.game.notation(prompt.default)
        assert visit(links[(prompt.seat + 1) % 3], prompt=prompt.id, move=default)[0] == 409
        assert visit(links[prompt.seat], prompt=prompt.id - 1, move=default)[0] == 409
        assert visit(links[-1], prompt=prompt.id, move=default)[0] == 404
        assert visit(f"{links[-1]}guess.json")[0] == 404
        assert stored(tmp_path) == match
