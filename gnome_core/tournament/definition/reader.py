"""Reads a tournament file's table into a plan. Every refusal names the key at fault."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.options import from_table
from gnome_core.options.resolve import check_seats, resolve
from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.phrases import counted, hint, quoted
from gnome_core.tournament.definition import numbers, roster
from gnome_core.tournament.definition.limits import MAX_PROCESSES, ProgramLimits, read_limits
from gnome_core.tournament.formats import FORMATS, PAIRING_REVISIONS, Format, format_of
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.plan import (
    MAX_ENTRANTS,
    MAX_GAMES,
    MAX_MATCHES,
    Kind,
    Plan,
    Setup,
    Stage,
    Tiebreak,
)
from gnome_core.values import Value

_DEFAULT_CONCURRENCY = 8
_PEOPLES_CONCURRENCY = 256


class _File(Value):
    game: str
    format: Any
    entrants: Annotated[tuple[roster.EntrantTable, ...], Meta(min_length=1, max_length=MAX_ENTRANTS)]
    name: roster.Name | None = None
    rules: int | None = None
    rounds: Annotated[int, Meta(ge=1, le=MAX_MATCHES)] | None = None
    seats: int | None = None
    clock: Any = None
    options: Any = None
    scenario: Any = None
    points_by_rank: tuple[Any, ...] | None = None
    tiebreaks: tuple[Tiebreak, ...] | None = None
    games_per_pairing: Annotated[int, Meta(ge=1, le=MAX_GAMES)] | None = None
    paired_seeds: bool | None = None
    sprt: Any = None
    concurrency: Annotated[int, Meta(ge=1, le=2048)] | None = None
    join_timeout: Any = None
    entrants_from: Stage | None = None
    seed: Any = None
    startup: Any = 0
    sandbox: bool = False
    sandbox_paths: Annotated[tuple[str, ...], Meta(max_length=64)] = ()
    memory: Any = None
    processes: Annotated[int, Meta(ge=1, le=MAX_PROCESSES)] | None = None
    scratch: Any = None

    @property
    def has_people(self) -> bool:
        """People need other defaults than bots do."""
        return any(each.person for each in self.entrants)


class Definition(Value):
    """A plan, and what else its file held."""

    plan: Plan
    seed: bytes | None
    commands: tuple[tuple[str, ...], ...]
    """Each entrant has one, which is empty if the entrant is not a program."""
    notes: tuple[str, ...]
    """These warn of settings that are allowed, but may not be what the file's author meant."""
    folders: tuple[str, ...]
    """Each entrant has one, which is empty if the file names none."""
    limits: ProgramLimits

    def __repr__(self) -> str:
        return f"<Definition of {self.plan.name}>"

    @property
    def digest(self) -> bytes:
        """Files that define the same tournament have the same digest, however they are laid out.

        No file chooses the pairing revision, so that is left out. An unchanged file then still finds its
        stored tournament after a release has added a pairing revision. The concurrency of sandboxed programs
        follows the machine, so that is left out too. So are the hashes of programs and of an earlier stage's
        log, which may change while the tournament stays the same.
        """
        concurrency = _DEFAULT_CONCURRENCY if self.limits.sandbox else self.plan.concurrency
        entrants = tuple(replace(each, hash="") for each in self.plan.entrants)
        plan = replace(self.plan, pairing=1, concurrency=concurrency, entrants=entrants, entrants_from=None)
        return sha256(canon(plan) + (self.seed or b"")).digest()


def read_definition(
    table: Mapping[str, object], name: str = "tournament", rules: int | None = None, cores: int = 1
) -> Definition:
    """`name` and `rules` are used if the table has none. A `scenario` is a built-in's name or a table.

    Sandboxed programs play one match on each of the `cores`, unless the table has a `concurrency`.
    """
    _check_misplaced_keys(table)
    file = from_table.read(table, _File)
    if file.rules is None:
        file = replace(file, rules=rules)
    format, game = _format(file.format), _game(file)
    _check_game_fits(game, format)
    setups = _setups(file, game, format)
    size, entrants, sprt = setups[0].seats, roster.read_entrants(file.entrants), numbers.read_sprt(file.sprt)
    paired = file.paired_seeds
    if paired is None:
        paired = sprt is not None and not any(each.kind.has_token for each in entrants)
    concurrency = _PEOPLES_CONCURRENCY if file.has_people else _DEFAULT_CONCURRENCY
    join_timeout = ("10m" if file.has_people else 60) if file.join_timeout is None else file.join_timeout
    plan = Plan(
        name=roster.check_name(file.name or name, "name"),
        game=game.id,
        rules=game.revision,
        format=format.name,
        rounds=1,
        setups=setups,
        clock=numbers.read_clock(
            file.clock, numbers.PEOPLES_CLOCK if file.has_people else numbers.DEFAULT_CLOCK
        ),
        points_by_rank=numbers.read_points(file.points_by_rank, size),
        tiebreaks=tuple(dict.fromkeys(format.tiebreaks if file.tiebreaks is None else file.tiebreaks)),
        games_per_pairing=file.games_per_pairing or (size if paired else format.default_games(size)),
        paired_seeds=paired,
        concurrency=file.concurrency or (cores if file.sandbox else concurrency),
        join_timeout_ms=numbers.read_duration(join_timeout, "join_timeout"),
        sprt=sprt,
        entrants=entrants,
        pairing=max(PAIRING_REVISIONS),
        entrants_from=file.entrants_from,
        startup_ms=numbers.read_duration(file.startup, "startup"),
    )
    plan = roster.with_armies(plan, file.entrants)
    _check_settings(file, plan, format)
    format.check_plan(plan)
    plan = replace(plan, rounds=format.required_rounds(plan) or file.rounds or format.default_rounds(plan))
    check_size(plan)
    commands, folders = roster.read_commands(file.entrants), roster.read_folders(file.entrants)
    limits = read_limits(file.sandbox, file.sandbox_paths, file.memory, file.processes, file.scratch)
    return Definition(plan, _seed(file.seed), commands, tuple(_notes(file, plan)), folders, limits)


def check_size(plan: Plan) -> None:
    """Refuses a plan that is beyond the limits, whether it comes from a file or from a log's header."""
    format = format_of(plan)
    if not format.cooperative and plan.sizes[-1] < 2:
        raise bad_option("seats", f"a {format.name} needs tables of at least 2.")
    format.check_plan(plan)
    if not (plan.rounds or format.rated):
        raise bad_option("rounds", f"a {format.name} needs at least 1.")
    if plan.rounds > format.max_rounds:
        raise bad_option("rounds", f"a {format.name} has at most {format.max_rounds:,}, not {plan.rounds:,}.")
    if (matches := estimates.matches(plan)) > MAX_MATCHES:
        problem = f"this {plan.format} would have {matches:,} matches, and the limit is {MAX_MATCHES:,}."
        raise bad_option("entrants" if format.required_rounds(plan) else "rounds", problem)


def _check_misplaced_keys(table: Mapping[str, object]) -> None:
    """In TOML, every key below an [[entrants]] line belongs to that entrant."""
    general = set(_File.__struct_fields__) - set(roster.EntrantTable.__struct_fields__)
    entrants = next((value for key, value in table.items() if from_table.normalised(key) == "entrants"), None)
    for index, entrant in enumerate(entrants if isinstance(entrants, list) else ()):
        for key in map(from_table.normalised, entrant if isinstance(entrant, Mapping) else ()):
            if key in general:
                problem = "this key is for the whole tournament. Move it above the first [[entrants]]."
                raise bad_option(f"entrants[{index}].{key}", problem)


def _format(value: object) -> Format:
    word = from_table.normalised(value)
    for name, format in FORMATS.items():
        if from_table.normalised(name) == word:
            return format
    raise bad_option("format", f"{quoted(value)} is not allowed here. {hint(word, FORMATS)}")


def _game(file: _File) -> AnyGame:
    try:
        game = find_game(file.game)
    except Refusal as refusal:
        raise bad_option("game", refusal.message) from None
    try:
        return find_game(game.id, file.rules)
    except Refusal as refusal:
        raise bad_option("rules", refusal.message) from None


def _check_game_fits(game: AnyGame, format: Format) -> None:
    """A game for one seat has no opponents, so it is played in the same formats as a cooperative game."""
    solo = max(game.seat_counts) == 1
    cooperative = solo or bool(getattr(game, "cooperative", False))
    if cooperative != format.cooperative:
        fitting = next(name for name, each in FORMATS.items() if each.cooperative == cooperative)
        if cooperative:
            problem = f"{game.title} is {'for one seat' if solo else 'cooperative'}, so its format is"
            raise bad_option("format", f'{problem} "{fitting}".')
        problem = f'a {format.name} is for a cooperative game. Try "{fitting}" for {game.title}.'
        raise bad_option("format", problem)


def _setups(file: _File, game: AnyGame, format: Format) -> tuple[Setup, ...]:
    """If the file has no `seats`, this returns every size that the options allow and the field can fill."""
    if not isinstance(file.scenario, str | Mapping | None):
        raise bad_option("scenario", f"expected a name in quotes, found {quoted(file.scenario)}.")
    if file.seats is not None:
        check_seats(game, file.seats)
    wanted = (file.seats,) if file.seats else getattr(game, "tournament_seats", game.seat_counts)
    sizes = [size for size in wanted if format.cooperative or size > 1]
    if not sizes:
        raise bad_option("seats", f"a {format.name} needs tables of at least 2.")
    setups, refusals = [], []
    for seats in sorted(sizes, reverse=True):
        try:
            options = resolve(game, seats, file.scenario, file.options)
            game.initial(options, seats)
            setups.append(Setup(seats, options))
        except Refusal as refusal:
            refusals.append(refusal)
    if not setups:
        raise _with_full_key(refusals[0], file)
    if format.cooperative:
        return (setups[0],)
    fewest, field = format.min_entrants(setups[-1].seats), len(file.entrants)
    if field < fewest:
        raise bad_option("entrants", f"this {format.name} needs at least {fewest}, not {field}.")
    if file.has_people and format.takes_late_entries:  # Late arrivals may yet fill a larger table.
        return tuple(setups)
    return tuple(setup for setup in setups if format.min_entrants(setup.seats) <= field)


def _with_full_key(refusal: Refusal, file: _File) -> Refusal:
    """A game names an option by its bare key. In this file, that key is under `options` or `scenario`."""
    key, _, problem = refusal.message.partition(": ")
    if not problem or key in ("options", "scenario"):
        return refusal
    top = from_table.normalised(key.replace("[", ".").partition(".")[0])
    overridden = isinstance(file.options, Mapping) and top in map(from_table.normalised, file.options)
    return bad_option(f"{'options' if overridden or not file.scenario else 'scenario'}.{key}", problem)


def _check_settings(file: _File, plan: Plan, format: Format) -> None:
    if plan.sprt and not format.allows_sprt:
        needed = next(name for name, each in FORMATS.items() if each.allows_sprt)
        raise bad_option("sprt", f'a test needs format = "{needed}", with the new bot listed first.')
    if not plan.join_timeout_ms:
        raise bad_option("join_timeout", "must be above 0.")
    if format.cooperative:
        for key in ("points_by_rank", "games_per_pairing", "paired_seeds"):
            if getattr(file, key) not in (None, False):
                problem = (
                    f"a {format.name} counts scores, with one match on each seed. Set `rounds` for more."
                )
                raise bad_option(key, problem)
    elif plan.paired_seeds:
        _check_paired_seeds(plan)


def _check_paired_seeds(plan: Plan) -> None:
    if plan.games_per_pairing % plan.sizes[0]:
        problem = f"with paired seeds it must be a multiple of {plan.sizes[0]}, a match from each seat."
        raise bad_option("games_per_pairing", problem)
    for entrant in plan.entrants:
        roster.check_may_repeat_deals(entrant)


def _seed(value: object) -> bytes | None:
    if value is None:
        return None
    if type(value) not in (str, int) or value == "":
        raise bad_option("seed", "expected text or a whole number. Leave it out for a secret one.")
    return hashes.seed_from_text(str(value))


def _notes(file: _File, plan: Plan) -> Iterator[str]:
    if file.rounds not in (None, plan.rounds):
        yield (
            f"rounds: not used, as this {plan.format} takes {counted(plan.rounds, 'round')}. "
            "For more matches, set games_per_pairing."
        )
    if format_of(plan).rated and len(plan.entrants) < plan.sizes[-1]:
        yield f"entrants: no match is played until there are {plan.sizes[-1]}. Add more with `enter`."
    if file.seed is not None and any(each.kind is not Kind.BUILT_IN for each in plan.entrants):
        yield "seed: a bot that knows or guesses it knows every card. Leave it out of a real contest."
