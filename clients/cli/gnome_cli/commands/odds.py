"""`gnomes odds`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from gnome_cli.arguments import add_json, read_scenario, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, print_table
from gnome_core.games.wars import GAME, Intent, Options
from gnome_core.games.wars.rules import odds
from gnome_core.games.wars.rules.fire import Aim, to_hit
from gnome_core.games.wars.rules.howitzer import DEAD_ZONE
from gnome_core.games.wars.scenarios.reader import by_name
from gnome_core.games.wars.table import armies
from gnome_core.games.wars.table.geometry import hundredths, inches
from gnome_core.games.wars.table.terrain import Cover
from gnome_core.games.wars.validation import MAX_CREW
from gnome_core.options.from_table import normalised
from gnome_core.options.resolve import resolve
from gnome_core.text.notation import known_word
from gnome_core.text.phrases import counted, listed

_DIE = re.compile(r"1?d([2-9]|[1-9][0-9])([+-][0-9]{1,2})?")


class Table(NamedTuple):
    case: str
    chances: dict[str, Fraction]
    mean_hits: Fraction | None = None


def configure(parser: ArgumentParser) -> None:
    cases = parser.add_subparsers(title="cases", metavar="CASE", required=True)
    shot = cases.add_parser("shot", help="one figure fires, or throws an egg")
    shot.add_argument("weapon", metavar="WEAPON", help=", ".join(each.name for each in armies.WEAPONS))
    shot.add_argument("--moving", action="store_true", help="from a bear that moves this turn")
    shot.add_argument("--opening", action="store_true", help="through a door or window")
    shot.add_argument("--bear", action="store_true", help="at a bear, which has thick skin")
    melee = cases.add_parser("melee", help="one figure against one or two, before any thick skin")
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
    for each in (shot, howitzer):
        each.add_argument("range", type=_range, metavar="RANGE", help="in inches, edge to edge")
        each.add_argument("--cover", type=normalised, choices=[str(cover) for cover in Cover], default="open")
    for each in (shot, melee, howitzer):
        each.add_argument("--scenario", metavar="NAME|FILE", help="use its weapons, profiles and options too")
    for each, work in ((shot, _shot), (melee, _melee), (howitzer, _howitzer), (bears, _bears)):
        add_json(each)
        each.set_defaults(work=work)


def run(args: Namespace) -> int:
    table: Table = args.work(args)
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


def _options(args: Namespace) -> Options:
    options = resolve(GAME, 2, read_scenario(args.scenario)) if args.scenario else Options()
    assert isinstance(options, Options)
    if args.scenario:
        GAME.initial(options, 2)
    return options


def _known(name: str, known: Iterable[str], what: str) -> str:
    return normalised(
        known_word(normalised(name).replace("_", "-"), [each.replace("_", "-") for each in known], what)
    )


def _aim(weapon: armies.Weapon, gap: int, cover: Cover, riding: bool = False, opening: bool = False) -> Aim:
    if not (aim := to_hit(weapon, gap, cover, riding, opening)):
        raise UsageError(
            f"The target is {inches(gap)} away, and the {weapon.name} reaches {inches(weapon.reach)}."
        )
    return aim


def _needs(aim: Aim) -> str:
    where = f"at {inches(aim.range)}, {'in the open' if aim.cover is Cover.OPEN else f'in {aim.cover} cover'}"
    if aim.face > 6:
        return f"{where}: it would need {aim.face}, so it cannot be fired (W13)"
    return f"{where}: {'it cannot miss' if aim.face == 1 else f'hits on {aim.face} or more'}"


def _shot(args: Namespace) -> Table:
    weapons = by_name(armies.WEAPONS, _options(args).weapons)
    weapon = weapons[_known(args.weapon, weapons, "a weapon")]
    aim = _aim(
        weapon, args.range, Cover.HARD if args.opening else Cover(args.cover), args.moving, args.opening
    )
    down = odds.shot(aim.dice, aim.face, args.bear)
    chances = {"hit": odds.shot(aim.dice, aim.face), "down": down, "unharmed": 1 - down}
    return Table(f"{weapon.name}, {counted(aim.dice, 'die', 'dice')}, {_needs(aim)}", chances)


def _melee(args: Namespace) -> Table:
    profiles = by_name(armies.PROFILES, _options(args).profiles)

    def die(word: str, bonus: int) -> odds.Die:
        if found := _DIE.fullmatch(word.lower().replace(" ", "")):
            return int(found[1]), int(found[2] or 0) + bonus
        profile = profiles[_known(word, profiles, "a profile, or a die such as d10+2")]
        return profile.melee_die, profile.melee_bonus + bonus * profile.close_order

    first = tuple(die(word, 0) for word in args.first.split(","))
    second = tuple(die(word, args.close_order) for word in args.second.split(","))
    if len(first) + len(second) > 3:
        raise UsageError("A bout is one figure against one or two (W19).")
    told = [listed(f"d{sides}{f'{add:+}' * bool(add)}" for sides, add in each) for each in (first, second)]
    return Table(
        " against ".join(told), dict(zip(("win", "tie", "lose"), odds.melee(first, second), strict=True))
    )


def _howitzer(args: Namespace) -> Table:
    dead_zone = _options(args).howitzer_dead_zone
    if args.range > armies.CANISTER.reach:
        if dead_zone and args.range < DEAD_ZONE:
            raise UsageError(f"{inches(args.range)} is in this scenario's dead zone (W29).")
        return Table(
            f"a shell at {inches(args.range)}", {str(k): v for k, v in odds.shell(args.range).items()}
        )
    aim = _aim(armies.CANISTER, args.range, Cover(args.cover))
    hits = odds.canister(args.crew, aim.face)
    chances = {"explosion": odds.explosion(args.crew)} | {counted(n, "hit"): p for n, p in enumerate(hits)}
    mean = sum((count * chance for count, chance in enumerate(hits)), Fraction())
    return Table(f"canister with {args.crew} crew, {aim.dice * args.crew} dice, {_needs(aim)}", chances, mean)


def _bears(args: Namespace) -> Table:
    chances = odds.control(args.honey, args.shot_at, Intent.HOLD if args.hold else Intent.MOVE)
    facts = [
        "bears told to hold" if args.hold else "bears told to move or charge",
        "honey on the table" if args.honey else "no honey",
        "shot at" if args.shot_at else "not shot at",
    ]
    return Table(", ".join(facts), {str(temper): chance for temper, chance in chances.items()})
