"""Takes the screenshots in this folder. From the repository's root: .venv/bin/python -m docs.images.capture

Given a folder, it writes PNG files there instead, and adds a phone's view. Names of scenes may follow.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

import gnome_core as gnomes
from gnome_api.v1.match_pb2 import Prompt
from gnome_api.v1.tournament_service_pb2 import CreateTournamentRequest
from gnome_core.values import Command
from tests.cli.tournament.hosts import toml
from tests.core.audit.hosts import Forgery
from tests.play import play_on
from tests.servers import ServerProcess
from tests.web import browser as web

SEED = "picture 12"
NAMES = ("Ada", "Bramble", "Clover", "Fern")


def play_until(
    server: ServerProcess,
    page: Page,
    game: str,
    seats: int,
    there: Callable[[gnomes.Match], bool],
    **base: str,
) -> gnomes.Match:
    """Plays as the bot would, which a local twin of the match tells, and then seats the page in seat 0."""
    twin = gnomes.new_match(game, seats, seed=SEED, **base)
    with server.client() as client:
        created = client.create_match(game, seats, seed=SEED, clock={"bank_ms": 600_000}, **base)
        invited = zip(created.invites, NAMES, strict=False)
        players = [client.join(created.match_id, *each, sign=False) for each in invited]
        while (seat := twin.prompt.seat) or not there(twin):
            text = twin.game.notation(twin.suggest("greedy"))
            players[seat].submit(Prompt(id=twin.seq), text)
            twin = twin.submit(seat, text)
    web.sit(page, players[0].ticket)
    return twin


def sweet(server: ServerProcess, page: Page) -> None:
    def there(match: gnomes.Match) -> bool:
        laid = sum(len(seat.laid) for seat in match.view(0).seats)
        return (
            match.prompt.kind == "block"
            and len(match.choices) > 1
            and laid > 3
            and len(match.view(0).hand) > 4
        )

    play_until(server, page, "sweet", 4, there)
    web.usable_cards(page).first.click()


def awakens(server: ServerProcess, page: Page) -> None:
    def there(match: gnomes.Match) -> bool:
        return match.view(0).round > 3 and match.prompt.kind == "play" and len(match.choices) > 1

    play_until(server, page, "awakens", 3, there)
    web.usable_cards(page).first.click()


def wars(server: ServerProcess, page: Page) -> None:
    def firefight(match: gnomes.Match) -> Command | None:
        """An advance in which many fire."""
        advances = (each for each in match.choices if match.game.group(each) == "move and fire")
        return next((each for each in advances if len(shooters(match, each)) > 5), None)

    def shooters(match: gnomes.Match, order: Command) -> list[int]:
        return [each.figure for each in match.preview(0, order).orders.figures if each.target is not None]

    twin = play_until(
        server, page, "wars", 2, lambda now: now.view().turn > 1 and bool(firefight(now)), scenario="battle"
    )
    order = firefight(twin)
    page.get_by_label("Order", exact=True).select_option(str(twin.choices.index(order)))
    web.measured(page).wait_for()
    web.button(page, "Zoom in").click()
    page.locator(f"[data-figure='{shooters(twin, order)[-1]}']").click(force=True)
    page.locator(".frame").evaluate("frame => frame.scrollBy(0, -120)")


def viewer(server: ServerProcess, page: Page) -> None:
    """A host that rigs one monster's step die, and seals the log again."""
    match = play_on(gnomes.new_match("awakens", 3, seed=SEED, names=NAMES[:3]), "greedy")
    forgery = Forgery(match.export())
    moves = [event for entry in forgery.records[1:-1] for event in entry["events"] if "monster" in event]
    move = next(event["move"] for event in moves[20:] if event["move"].get("rolls"))
    move["rolls"][1]["faces"] = [move["rolls"][1]["faces"][0] % 4 + 1]
    page.goto(f"{server.web_url}/#/log")
    web.give(page, "Log", forgery.sealed())
    web.button(page, "Go to the first fault").click()


def standings(server: ServerProcess, page: Page) -> None:
    kinds = {"Bramble": "greedy", "Clover": "greedy", "Fern": "random", "Moss": "greedy", "Nettle": "random"}
    keys = 'name = "Toadstool Cup"\ngame = "sweet"\nformat = "round-robin"\noptions = { deals = 1 }\n'
    with server.client() as client:
        created = client.call(
            CreateTournamentRequest(definition=toml(keys, kinds | {"Sorrel": "passive"})),
            web.operator(server),
        )
    page.goto(f"{server.web_url}/#/tournament/{created.tournament_id}")
    page.get_by_text("finished", exact=True).wait_for()


def lobby(server: ServerProcess, page: Page) -> None:
    web.region(page, "Matches").get_by_role("link").first.wait_for()


def main(folder: str | None = None, *only: str) -> None:
    screens = {"": web.LAPTOP} | ({"-phone": web.PHONE} if folder else {})
    scenes = [
        each for each in (standings, sweet, awakens, wars, viewer, lobby) if not only or each.__name__ in only
    ]
    with TemporaryDirectory() as db, ServerProcess(db, web=True) as server, web.chromium() as browser:
        for suffix, screen in screens.items():
            for scene in scenes:
                with web.visitor(browser, server.web_url, screen) as page:
                    scene(server, page)
                    page.evaluate("scrollTo(0, 0)")
                    path = Path(folder or Path(__file__).parent) / f"{scene.__name__}{suffix}"
                    if folder:
                        page.screenshot(path=path.with_suffix(".png"))
                    else:
                        page.screenshot(path=path.with_suffix(".jpg"), quality=85)


if __name__ == "__main__":
    main(*sys.argv[1:])
