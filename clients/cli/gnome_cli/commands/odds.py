"""`gnomes odds` prints the exact chances of a shot, a bout, a howitzer, bears or a medic in Gnome Wars."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from gnome_cli.arguments import add_armies, add_json, read_scenario, whole
from gnome_cli.output import print_json, print_table
from gnome_core.games.wars import odds_tables
from gnome_core.games.wars.odds_tables import MAX_CREW, WEAPONS, Cover, OddsTable, Setting, hundredths
from gnome_core.options.from_table import normalised


def configure(parser: ArgumentParser) -> None:
    cases = parser.add_subparsers(title="cases", metavar="CASE", required=True)
    shot = cases.add_parser("shot", help="one figure fires, or throws an egg")
    shot.add_argument("weapon", metavar="WEAPON", help=", ".join(each.name for each in WEAPONS))
    shot.add_argument("--moving", action="store_true", help="from a bear that moves this turn")
    shot.add_argument("--opening", action="store_true", help="through a door or window")
    shot.add_argument("--bear", action="store_true", help="at a bear, which has thick skin")
    shot.add_argument("--target", metavar="PROFILE", help="at such a figure, with its own cover and saves")
    melee = cases.add_parser("melee", help="one figure against one or two, before any saves")
    melee.add_argument(
        "first", metavar="A", help="a profile or a die such as d10+2, or two joined by a comma"
    )
    melee.add_argument("second", metavar="B", help="likewise")
    melee.add_argument("--close-order", action="store_true", help="B defends in close order, at +1")
    howitzer = cases.add_parser("howitzer", help="canister to 24in, and a shell beyond")
    howitzer.add_argument("--crew", type=whole(1, MAX_CREW), default=MAX_CREW, metavar="N", help="default: 3")
    bears = cases.add_parser("bears", help="whether a bear unit does as it is told")
    bears.add_argument("--honey", action="store_true", help="there is honey on the table")
    bears.add_argument("--shot-at", action="store_true", help="it was shot at since its last card")
    bears.add_argument("--hold", action="store_true", help="its owner declares hold, not a move or a charge")
    treatment = cases.add_parser("treatment", help="a priest or medic treats a fallen friend")
    treatment.add_argument("medic", metavar="PROFILE", help="priest, medic, or one of an army's")
    for each in (shot, howitzer):
        each.add_argument("range", type=_range, metavar="RANGE", help="in inches, edge to edge")
        each.add_argument("--cover", type=normalised, choices=[str(cover) for cover in Cover], default="open")
    for each in (shot, melee, howitzer, treatment):
        each.add_argument("--scenario", metavar="NAME|FILE", help="use its weapons, profiles and options too")
        add_armies(each)
    for each, work in (
        (shot, _shot),
        (melee, _melee),
        (howitzer, _howitzer),
        (bears, _bears),
        (treatment, _treatment),
    ):
        add_json(each)
        each.set_defaults(work=work)


def run(args: Namespace) -> int:
    table: OddsTable = args.work(args)
    if args.json:
        rows = [{"outcome": k, "exact": str(v), "chance": float(v)} for k, v in table.chances.items()]
        mean = {} if table.mean_hits is None else {"mean_hits": float(table.mean_hits)}
        print_json({"case": table.case, "odds": rows} | mean)
        return 0
    print(f"{table.case}\n")
    print_table(
        ("outcome", "chance", "exactly"), [(k, f"{float(v):.3%}", v) for k, v in table.chances.items()]
    )
    if table.mean_hits is not None:
        print(f"\nHits on average: {float(table.mean_hits):.2f}")
    return 0


def _range(text: str) -> int:
    if (length := hundredths(text)) is None or length < 0:
        raise ArgumentTypeError(f"expected inches such as 12 or 12.5, not {text[:40]!r}")
    return length


def _setting(args: Namespace) -> Setting:
    return Setting(
        read_scenario(args.scenario) if args.scenario else None, tuple(map(read_scenario, args.army))
    )


def _shot(args: Namespace) -> OddsTable:
    setting, cover = _setting(args), Cover(args.cover)
    return odds_tables.shot(
        setting,
        args.weapon,
        args.range,
        cover,
        riding=args.moving,
        opening=args.opening,
        bear=args.bear,
        target=args.target,
    )


def _melee(args: Namespace) -> OddsTable:
    attackers, defenders = args.first.split(","), args.second.split(",")
    return odds_tables.melee(_setting(args), attackers, defenders, close_order=args.close_order)


def _howitzer(args: Namespace) -> OddsTable:
    return odds_tables.howitzer(_setting(args), args.range, Cover(args.cover), args.crew)


def _bears(args: Namespace) -> OddsTable:
    return odds_tables.bears(honey=args.honey, shot_at=args.shot_at, hold=args.hold)


def _treatment(args: Namespace) -> OddsTable:
    return odds_tables.treatment(_setting(args), args.medic)
