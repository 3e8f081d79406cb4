"""The static site in Chromium, over loopback. Wall-clock times need an otherwise idle machine."""

import gzip
import time
from statistics import median, quantiles

import gnome_core as gnomes
from tests.benchmarks.measure import Figure
from tests.static_site import make_site, web_host
from tests.web.browser import button, chromium, prompts, visitor, your_move

ANSWER = """async (field) => {
    const stage = document.querySelector(".stage"), before = stage.dataset.seq;
    field.value = field.placeholder;
    field.dispatchEvent(new Event("input"));
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    await new Promise((drawn) => {
        const observer = new MutationObserver(() => stage.dataset.seq !== before && drawn());
        observer.observe(stage, { attributes: true });
        field.form.requestSubmit();
    });
    return performance.now() - start;
}"""


def bench_site():
    site = make_site()
    size = sum(len(gzip.compress(path.read_bytes())) for path in site.rglob("*") if path.is_file())
    yield Figure("site: all files, gzipped", size / 1e6, "MB", at_most=8)
    with web_host(site) as url, chromium() as browser:
        for game, target in {"sweet": 100, "awakens": 100, "wars": None}.items():
            yield from _play(browser, url, game, target)


def _play(browser, url, game, target):
    start = time.perf_counter()
    with visitor(browser, url) as page:
        page.get_by_role("group", name="Games").get_by_text(gnomes.find_game(game).title).click()
        button(page, "Start the match").click()
        your_move(page).wait_for()
        yield Figure(f"site: {game}, from a first visit to a first move", time.perf_counter() - start, "s")
        page.get_by_text("All moves").click()
        times = [page.get_by_label("Type a move").evaluate(ANSWER) for _ in prompts(page)]
    yield Figure(f"site: {game}, a move answered and shown, median", median(times), "ms", at_most=target)
    slow = quantiles(times, n=10, method="inclusive")[-1]
    yield Figure(f"site: {game}, the same, 90th percentile of {len(times)}", slow, "ms", at_most=target)
