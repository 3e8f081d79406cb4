"""`gnomes replay`."""

from argparse import ArgumentParser, Namespace

from gnome_cli.arguments import add_json, read_file, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, use_colour
from gnome_core import Refusal, load


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--at", type=whole(0), metavar="SEQ", help="show the match as it stood after this entry"
    )
    parser.add_argument(
        "--seat", type=whole(0), metavar="N", help="as this seat saw it; default: a spectator"
    )
    add_json(parser)


def run(args: Namespace) -> int:
    try:
        match = load(read_file(args.file))
    except Refusal as refusal:
        raise UsageError(f"{args.file}: {refusal}") from None
    match = match if args.at is None else match.at(args.at)
    if args.json:
        print_json({"seq": match.seq, "narration": match.narrate(args.seat), "view": match.view(args.seat)})
    else:
        print(*match.narrate(args.seat), "", match.render(args.seat, colour=use_colour()), sep="\n")
    return 0
