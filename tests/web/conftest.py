from contextlib import ExitStack

import pytest

from tests.web.browser import PRACTISED, chromium, invite_link, take_seat, visitor


# Playwright keeps an event loop running, so it must stop before tests elsewhere start their own.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    with ExitStack() as stack:
        yield lambda url, *screen, **options: stack.enter_context(visitor(browser, url, *screen, **options))


@pytest.fixture
def seated(visit, served, client):
    """Creates a match, and takes seat 0 in a page. Returns the page and the match."""

    def seated(game, *screen, settings=PRACTISED, **fields):
        created = client.create_match(game, **fields)
        page = visit(invite_link(served, created), *screen, settings=settings)
        take_seat(page)
        return page, created

    return seated
