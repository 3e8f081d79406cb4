"""`gnomes simulate` plays many matches between built-in bots, and counts the results."""

import secrets
import signal
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gnome_cli import arguments
from gnome_cli.output import print_json, print_table, with_progress
from gnome_core import Outcome, new_match
from gnome_core.games import PluginWarning
from gnome_core.kit import Value
from gnome_core.text.phrases import counted, printable


class Series(NamedTuple):
    """What the matches of one run have in common. It is pickled for each worker process."""

    game: str
    rules: int
    options: Value
    bots: tuple[str, ...]
    seed: str
    logs: Path | None


def configure(parser: ArgumentParser) -> None:
    arguments.add_match_flags(parser)
    parser.add_argument(
        "--bots", default="greedy", metavar="A,B,C", help="by seat, or one for all; default: greedy"
    )
    parser.add_argument("--matches", type=arguments.whole(1), default=100, metavar="N", help="default: 100")
    parser.add_argument("--seed", metavar="S", help="match N has the seed S/N; default: a random one")
    parser.add_argument("--logs", type=Path, metavar="DIR", help="write each match's log there")
    parser.add_argument(
        "--jobs", type=arguments.whole(1, 256), default=1, metavar="N", help="processes; default: 1"
    )
    arguments.add_json(parser)


def run(args: Namespace) -> int:
    game, seats, options = arguments.read_match_flags(args, len(args.bots.split(",")))
    seed = secrets.token_hex(4) if args.seed is None else args.seed
    series = Series(game.id, game.revision, options, arguments.read_bots(args.bots, seats), seed, args.logs)
    game.initial(options, seats)  # This refuses impossible options before any file is written.
    if args.logs:
        args.logs.mkdir(parents=True, exist_ok=True)
    entries, wins, scores = 0, [0] * seats, [0] * seats
    for length, outcome in with_progress(_results(series, args.matches, args.jobs), args.matches, "Playing"):
        entries += length
        for seat in range(seats):
            scores[seat] += outcome.scores[seat]
        for seat in outcome.winners:
            wins[seat] += 1
    rates = [
        (bot, wins[seat] / args.matches, scores[seat] / args.matches) for seat, bot in enumerate(series.bots)
    ]
    if args.json:
        by_seat = [{"bot": bot, "win_rate": rate, "mean_score": mean} for bot, rate, mean in rates]
        print_json(
            {"game": game.id, "seed": seed, "matches": args.matches, "entries": entries, "seats": by_seat}
        )
    else:
        played = f"{counted(args.matches, 'match', 'matches')}, {counted(entries, 'entry', 'entries')}"
        print(f"{game.title}: {played}, seed {printable(seed)}\n")
        rows = [(seat, bot, f"{rate:.1%}", f"{mean:.2f}") for seat, (bot, rate, mean) in enumerate(rates)]
        print_table(("seat", "bot", "wins", "mean score"), rows, left=2)
    return 0


def _results(series: Series, matches: int, jobs: int) -> Iterator[tuple[int, Outcome]]:
    """Yields each match's number of entries and its outcome, in no particular order."""
    numbers = range(1, matches + 1)
    if jobs == 1:
        yield from map(partial(_play, series), numbers)
        return
    import multiprocessing  # It is slow to import, and one job does not need it.

    chunk_size = max(1, min(20, matches // (50 * jobs)))
    with multiprocessing.Pool(min(jobs, matches), _start_worker) as pool:
        yield from pool.imap_unordered(partial(_play, series), numbers, chunk_size)


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, which ends the workers. The parent has reported broken plug-ins too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore", PluginWarning)


def _play(series: Series, number: int) -> tuple[int, Outcome]:
    names = [f"{bot}-{seat}" for seat, bot in enumerate(series.bots)]
    match = new_match(
        series.game,
        len(names),
        seed=f"{series.seed}/{number}",
        options=series.options,
        names=names,
        rules=series.rules,
    )
    while prompt := match.prompt:
        match = match.submit(prompt.seat, match.suggest(series.bots[prompt.seat]))
    if series.logs:
        (series.logs / f"{series.game}-{number:05}-{match.hash[:8]}.jsonl").write_bytes(match.export())
    assert match.outcome
    return match.seq, match.outcome
