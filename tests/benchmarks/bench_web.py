import gzip
import re
import resource
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import gnome_core as gnomes
from gnome_server.wire.offline_viewer import viewer_html, write_viewers
from tests.benchmarks.measure import Figure
from tests.play import finished, play_on
from tests.web.browser import chromium, visitor

SCRUB = """async (slider, stride) => {
    const last = Number(slider.max);
    for (let step = 0; step < last; step++) {
        slider.value = 1 + (step * stride) % last;
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
        if (document.querySelector(".stage").dataset.seq !== slider.value) throw new Error("not drawn");
    }
}"""


def bench_web_size():
    page = (files("gnome_server") / "page" / "index.html").read_bytes()
    script = re.search(rb"<script>(.*)</script>", page, re.DOTALL)[1]
    yield Figure("web: the script, gzipped", len(gzip.compress(script)) / 1000, "kB", at_most=250)
    yield Figure("web: the whole page, gzipped", len(gzip.compress(page)) / 1000, "kB")


def bench_web_scrubbing():
    """CPU time of the page's main thread: script, style, layout and paint. The target is a 60 Hz frame."""
    battle = play_on(gnomes.new_match("wars", scenario="battle", seed="scrub"), "greedy")
    with TemporaryDirectory() as folder, chromium() as browser:
        (path := Path(folder) / "battle.html").write_bytes(viewer_html(battle.export()).encode())
        yield Figure(
            f"web: offline viewer of a battle, {battle.seq} entries", path.stat().st_size / 1000, "kB"
        )
        with visitor(browser, path.as_uri()) as page:
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable", {"timeDomain": "threadTicks"})

            def busy():
                metrics = tools.send("Performance.getMetrics")["metrics"]
                return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

            for how, stride in (("entry by entry", 1), ("in leaps of 7", 7)):
                page.get_by_label("Timeline").wait_for()
                before = busy()
                page.get_by_label("Timeline").evaluate(SCRUB, stride)
                each = (busy() - before) / battle.seq * 1000
                yield Figure(f"web: scrubbing 100 figures, {how}", each, "ms a step", at_most=16.7)


def bench_web_viewers():
    def cpu():
        return sum(
            sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )

    with TemporaryDirectory() as folder:
        logs = [Path(folder) / f"{number}.jsonl" for number in range(100)]
        for number, log in enumerate(logs):
            log.write_bytes(finished("sweet", str(number % 5), "greedy").export())
        before = cpu()
        write_viewers(logs, Path(folder))
        yield Figure("web: viewers for 100 sweet logs of three deals", cpu() - before, "s of CPU")
