"""`gnomes scenario` lists and shows the built-in scenarios and armies, and checks such files."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from gnome_cli.arguments import add_json, add_rules, read_file, read_scenario, whole
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, print_table, use_colour
from gnome_core import Refusal, find_game, game_ids, read_toml
from gnome_core.game import AnyGame
from gnome_core.games import revisions
from gnome_core.kit import Value, bad_option
from gnome_core.options.files import built_in_armies, built_in_files, descriptions
from gnome_core.options.from_table import normalised
from gnome_core.options.resolve import resolve
from gnome_core.options.toml import MAX_FILE_BYTES
from gnome_core.text.phrases import counted, hint, listed, printable, quoted


@runtime_checkable
class _FieldsArmies(Protocol):
    """A game offers this if its option `armies` takes army files."""

    armies: Mapping[str, str]
    """The built-in army files, in TOML, by name."""

    def price_army(self, table: Mapping[str, object]) -> tuple[Value, int, list[str]] | None:
        """Returns a file's complete army, its cost and what in it has none, or None if it is a scenario."""


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="name the built-in scenarios and armies")
    show = actions.add_parser("show", help="print a built-in scenario or army as TOML, to copy and change")
    show.add_argument("name", metavar="NAME")
    check = actions.add_parser(
        "check", help="say whether a scenario or an army can be played, or what is wrong"
    )
    check.add_argument("file", metavar="FILE", help="a TOML file, - for standard input, or a built-in's name")
    check.add_argument("--seats", type=whole(1), metavar="N", help="default: the fewest that it works for")
    check.add_argument("--draw", action="store_true", help="draw the table too, as it is before play")
    check.epilog = "Exits with 0 if it can be played, 1 if it has a mistake, and 2 if it cannot be read."
    for action, handler in ((listing, _list), (show, _show), (check, _check)):
        action.add_argument("--game", metavar="GAME", help=", ".join(game_ids()))
        add_rules(action)
        add_json(action)
        action.set_defaults(handler=handler)


def run(args: Namespace) -> int:
    if args.game:
        games = [find_game(args.game, args.rules)]
    else:
        # A game that lacks the revision is kept, so that its scenario is refused for that very reason.
        games = [find_game(id, args.rules if args.rules in revisions(id) else None) for id in game_ids()]
    code: int = args.handler(args, games)
    return code


def _list(args: Namespace, games: list[AnyGame]) -> int:
    games = [game for game in games if args.rules in (None, game.revision)]
    if not games:
        raise UsageError(f"No game here has a rules revision {args.rules}.")
    rows = [(game.id, name, descriptions(game)[name]) for game in games for name in game.scenarios]
    armies = [(game.id, name, descriptions(game)[name]) for game in games for name in built_in_armies(game)]
    if args.json:
        keys, lists = ("game", "name", "about"), {"scenarios": rows, "armies": armies}
        print_json(
            {kind: [dict(zip(keys, row, strict=True)) for row in each] for kind, each in lists.items()}
        )
        return 0
    print_table(("game", "name", "about"), rows, left=3)
    if armies:
        print()
        print_table(("game", "army", "about"), armies, left=3)
    return 0


def _show(args: Namespace, games: list[AnyGame]) -> int:
    game, name = _find_built_in(args.name, games)
    game = find_game(game.id, args.rules)
    if args.json:
        print_json({"game": game.id, "name": name, "toml": built_in_files(game)[name]})
    else:
        print(built_in_files(game)[name], end="")
    return 0


def _find_built_in(typed: str, games: list[AnyGame]) -> tuple[AnyGame, str]:
    known = [(game, name) for game in games for name in built_in_files(game)]
    found = [(game, name) for game, name in known if normalised(name) == normalised(typed)]
    if not found:
        advice = hint(typed.lower(), [name for _, name in known]) if known else "This game has none built in."
        raise UsageError(f"There is no scenario {quoted(typed)}. {advice}")
    if len(found) > 1:
        raise UsageError(
            f"{quoted(typed)} is a scenario of {listed(game.id for game, _ in found)}. Add --game."
        )
    return found[0]


def _check(args: Namespace, games: list[AnyGame]) -> int:
    table = read_toml(read_file("-", MAX_FILE_BYTES)) if args.file == "-" else read_scenario(args.file)
    if isinstance(table, str):
        game, name = _find_built_in(table, games)
        games, table = [game], read_toml(built_in_files(game)[name])
    report: dict[str, object] = {"file": args.file}
    try:
        id = report["game"] = (games[0] if len(games) == 1 else _game_of(table, games)).id
    except Refusal as refusal:
        return _report_mistake(args, report, refusal)
    game = find_game(id, args.rules)  # A revision that is not installed is no mistake in the file.
    try:
        if isinstance(game, _FieldsArmies) and (priced := game.price_army(table)):
            return _report_army(args, report, game, *priced)
        seats, options = _playable(game, table, args.seats)
    except Refusal as refusal:
        return _report_mistake(args, report, refusal)
    if args.json:
        print_json(report | {"valid": True, "seats": seats, "options": options})
        return 0
    print(printable(f"{args.file}: a valid scenario of {game.title}, for {counted(seats, 'seat')}."))
    if args.draw:
        view = game.view(game.initial(options, seats), None)
        print(game.render(view, [f"Seat {seat}" for seat in range(seats)], use_colour()))
    return 0


def _report_army(
    args: Namespace, report: dict[str, object], game: AnyGame, army: Value, cost: int, unpriced: list[str]
) -> int:
    if args.json:
        print_json(report | {"valid": True, "army": army, "cost": cost})
    else:
        print(printable(f"{args.file}: a valid army of {game.title}, which costs {cost:,}."))
        if unpriced:
            print(f"No cost is given for {listed(map(quoted, unpriced))}, so a budget would refuse it.")
    return 0


def _report_mistake(args: Namespace, report: dict[str, object], refusal: Refusal) -> int:
    if args.json:
        fault = {"key": refusal.details.get("field"), "rule": refusal.rule, "message": refusal.message}
        print_json(report | {"valid": False} | fault)
    else:
        print(printable(f"{args.file}: {refusal}"))
    return 1


def _game_of(table: Mapping[str, object], games: list[AnyGame]) -> AnyGame:
    """Returns the game that the file names, or else the one whose options have most of its keys."""
    keys = {normalised(key): value for key, value in table.items()}
    if "game" in keys:
        try:
            return find_game(str(keys["game"]))
        except Refusal as refusal:
            raise bad_option("game", refusal.message) from None
    known = [len(keys.keys() & set(game.schema.options.__struct_encode_fields__)) for game in games]
    likely = [game for game, count in zip(games, known, strict=True) if count == max(known)]
    if len(likely) > 1:
        likely = [game for game in likely if keys and _accepts(game, table)]
    if len(likely) != 1:
        raise UsageError(
            'Cannot tell which game the file is for. Add a line such as game = "wars", or use --game.'
        )
    return likely[0]


def _accepts(game: AnyGame, table: Mapping[str, object]) -> bool:
    try:
        game.read_options(table)
    except Refusal:
        return False
    return True


def _playable(game: AnyGame, table: Mapping[str, object], seats: int | None) -> tuple[int, Value]:
    """Returns the fewest seats that the scenario works for, and its complete options.

    If it works for no number of seats, this raises the refusal for the fewest.
    """
    refusals = []
    for count in [seats] if seats else game.seat_counts:
        try:
            options = resolve(game, count, table)
            game.initial(options, count)
            return count, options
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]
