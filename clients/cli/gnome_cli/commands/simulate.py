"""`gnomes simulate` plays many matches between built-in bots, and reports the results with intervals."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from gnome_cli import arguments
from gnome_cli.errors import UsageError
from gnome_cli.output import with_progress
from gnome_cli.simulation import matches, printing
from gnome_cli.simulation.plan import read_plan
from gnome_cli.simulation.study import Study
from gnome_files import write_atomically


def configure(parser: ArgumentParser) -> None:
    arguments.add_match_flags(parser)
    parser.add_argument(
        "--bots", default="greedy", metavar="A,B,C", help="by seat, or one for all; default: greedy"
    )
    parser.add_argument(
        "--matches",
        type=arguments.whole(1),
        default=100,
        metavar="N",
        help="for each rotation and each value of --vary; default: 100",
    )
    parser.add_argument("--seed", metavar="S", help="match N has the seed S/N; default: a random one")
    parser.add_argument(
        "--rotate", action="store_true", help="play each seed with the bots and armies in every seat"
    )
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=A,B",
        help="compare values of an option, or of rules, scenario or army, on the same seeds",
    )
    parser.add_argument("--report", type=Path, metavar="FILE", help="write an HTML page with plots")
    parser.add_argument("--logs", type=Path, metavar="DIR", help="write each match's log there")
    parser.add_argument(
        "--jobs", type=arguments.whole(1, 256), default=1, metavar="N", help="processes; default: 1"
    )
    arguments.add_json(parser)


def run(args: Namespace) -> int:
    plan = read_plan(args)
    if args.logs:
        args.logs.mkdir(parents=True, exist_ok=True)
    if args.report and (args.report.is_dir() or not args.report.parent.is_dir()):
        raise UsageError(f"{args.report}: --report needs the name of a file, in a folder that exists.")
    study = Study(plan, with_progress(matches.play(plan, args.jobs), plan.seeds, "Playing"))
    if args.json:
        printing.print_as_json(study)
    else:
        printing.print_tables(study)
    if args.report:
        from gnome_cli.simulation.page import page  # Jinja is slow to import, and most runs write no report.

        write_atomically(args.report, page(study).encode())
    return 0
