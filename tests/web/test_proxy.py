"""The page works behind nginx, which by default holds back a stream's messages."""

import pytest
from playwright.sync_api import expect

from tests.nginx import nginx
from tests.web import browser as web
from tests.web.browser import button, your_move


@pytest.mark.parametrize("path", ["/", "/gnomes/"])
def test_a_live_match_is_played_through_nginx(visit, served, client, tmp_path, path):
    created = client.create_match("sweet", bots=["", "", "passive"])
    with nginx(served, tmp_path, path) as proxy:
        first, second = (visit(web.invite_link(proxy, created, seat)) for seat in (0, 1))
        web.take_seat(first, "First")
        web.take_seat(second, "Second")
        button(your_move(first), "sea").click()
        expect(your_move(second).get_by_role("button")).to_have_text(["light", "fire", "forest"])
        assert second.url.startswith(f"{proxy.web_url}/#/match/")
