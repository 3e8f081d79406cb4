"""From a tournament file's table to a plan, or to a refusal that names the key at fault."""

from collections.abc import Iterator, Mapping
from functools import cache
from hashlib import sha256
from math import comb
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from gnome_core.game import AnyGame
from gnome_core.games import find_game
from gnome_core.log import hashes
from gnome_core.log.canonical import canon
from gnome_core.match import new_match
from gnome_core.options import from_table
from gnome_core.options.resolve import check_seats, resolve
from gnome_core.refusal import Refusal, bad_option
from gnome_core.text.phrases import counted, quoted
from gnome_core.tournament.definition import numbers, roster
from gnome_core.tournament.pairing import estimates
from gnome_core.tournament.pairing.swiss import MAX_SWISS_ROUNDS
from gnome_core.tournament.plan import (
    MAX_ENTRANTS,
    MAX_GAMES,
    MAX_MATCHES,
    Format,
    Kind,
    Plan,
    Setup,
    Tiebreak,
)
from gnome_core.values import Value

_LAST_RESORTS = (Tiebreak.WINS, Tiebreak.SCORE)
_TIEBREAKS = {
    Format.SWISS: (Tiebreak.BUCHHOLZ, Tiebreak.SONNEBORN_BERGER, *_LAST_RESORTS),
    Format.ROUND_ROBIN: (Tiebreak.HEAD_TO_HEAD, Tiebreak.SONNEBORN_BERGER, *_LAST_RESORTS),
    Format.LEAGUE: (Tiebreak.WINS,),
}


class _File(Value):
    game: str
    format: Format
    entrants: Annotated[tuple[roster.WrittenEntrant, ...], Meta(min_length=1, max_length=MAX_ENTRANTS)]
    name: roster.Name | None = None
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
    concurrency: Annotated[int, Meta(ge=1, le=2048)] = 8
    join_timeout: Any = 60
    seed: Any = None


class Definition(Value):
    """A plan, and what else its file held."""

    plan: Plan
    seed: bytes | None
    commands: tuple[tuple[str, ...], ...]
    """By entrant, and empty for one that has none."""
    notes: tuple[str, ...]
    """What is allowed, but may not be what the host meant."""

    def __repr__(self) -> str:
        return f"<Definition of {self.plan.name}>"

    @property
    def digest(self) -> bytes:
        """Equal for files that define the same event, however they are laid out."""
        return sha256(canon(self.plan) + (self.seed or b"")).digest()


def read_definition(table: Mapping[str, object], name: str = "tournament") -> Definition:
    """`name` is for a file that gives none. A `scenario` must be a built-in's name or a table."""
    _check_placing(table)
    file = from_table.read(table, _File)
    game = _game(file)
    setups = _setups(file, game)
    size, entrants, sprt = setups[0].seats, roster.read_entrants(file.entrants), numbers.read_sprt(file.sprt)
    paired = file.paired_seeds
    if paired is None:
        paired = sprt is not None and all(each.kind is not Kind.REMOTE for each in entrants)
    plan = Plan(
        name=roster.check_name(file.name or name, "name"),
        game=game.id,
        rules=game.revision,
        format=file.format,
        rounds=1,
        setups=setups,
        clock=numbers.read_clock(file.clock),
        points_by_rank=numbers.read_points(file.points_by_rank, size),
        tiebreaks=_tiebreaks(file),
        games_per_pairing=file.games_per_pairing or (size if paired or file.format is Format.GAUNTLET else 1),
        paired_seeds=paired,
        concurrency=file.concurrency,
        join_timeout_ms=numbers.read_duration(file.join_timeout, "join_timeout"),
        sprt=sprt,
        entrants=entrants,
    )
    _check_format(file, plan)
    _check_secrecy(plan)
    _check_field(plan)
    plan = replace(plan, rounds=estimates.fixed_rounds(plan) or file.rounds or _usual_rounds(plan))
    check_size(plan)
    return Definition(plan, _seed(file.seed), roster.read_commands(file.entrants), tuple(_notes(file, plan)))


def check_size(plan: Plan) -> None:
    _check_field(plan)
    if plan.format is Format.SWISS and plan.rounds > MAX_SWISS_ROUNDS:
        raise bad_option("rounds", f"a Swiss has at most {MAX_SWISS_ROUNDS}, not {plan.rounds:,}.")
    if (matches := estimates.matches(plan)) > MAX_MATCHES:
        problem = f"this {plan.format} would have {matches:,} matches, and the limit is {MAX_MATCHES:,}."
        raise bad_option("entrants" if estimates.fixed_rounds(plan) else "rounds", problem)


def _check_placing(table: Mapping[str, object]) -> None:
    """In TOML, every key below an [[entrants]] line belongs to that entrant."""
    general = set(_File.__struct_fields__) - set(roster.WrittenEntrant.__struct_fields__)
    entrants = next((value for key, value in table.items() if from_table.normalised(key) == "entrants"), None)
    for index, entrant in enumerate(entrants if isinstance(entrants, list) else ()):
        for key in map(from_table.normalised, entrant if isinstance(entrant, Mapping) else ()):
            if key in general:
                problem = "this key is the whole tournament's. Move it above the first [[entrants]]."
                raise bad_option(f"entrants[{index}].{key}", problem)


def _check_field(plan: Plan) -> None:
    """Spares working out the schedule of a round robin that is plainly too large."""
    fewest = comb(len(plan.entrants), 2) // comb(plan.sizes[0], 2)
    if plan.format is Format.ROUND_ROBIN and fewest > MAX_MATCHES:
        problem = f"this round-robin would have {fewest:,} matches or more, and the limit is {MAX_MATCHES:,}"
        raise bad_option("entrants", f"{problem}. Try a Swiss.")


@cache
def _is_cooperative(game: AnyGame) -> bool:
    """Whether the seats stand or fall together, so that even one that resigns is not put behind."""
    match = new_match(game.id, seed=0).resign(0)
    while not match.outcome:
        match = match.time_out()
    return len(set(match.outcome.ranks)) == 1


def _game(file: _File) -> AnyGame:
    try:
        game = find_game(file.game)
    except Refusal as refusal:
        raise bad_option("game", refusal.message) from None
    if _is_cooperative(game) and file.format is not Format.LEAGUE:
        raise bad_option("format", f'{game.title} is cooperative, so its format is "league".')
    if file.format is Format.LEAGUE and not _is_cooperative(game):
        raise bad_option("format", f'a league is for a cooperative game. Try "round-robin" for {game.title}.')
    return game


def _setups(file: _File, game: AnyGame) -> tuple[Setup, ...]:
    """Without `seats`, every size that the options allow and the field can fill."""
    if not isinstance(file.scenario, str | Mapping | None):
        raise bad_option("scenario", f"expected a name in quotes, found {quoted(file.scenario)}.")
    if file.seats is not None:
        check_seats(game, file.seats)
    setups, refusals = [], []
    for seats in reversed(game.seat_counts) if file.seats is None else (file.seats,):
        try:
            options = resolve(game, seats, file.scenario, file.options)
            game.initial(options, seats)
            setups.append(Setup(seats, options))
        except Refusal as refusal:
            refusals.append(refusal)
    if not setups:
        raise _placed(refusals[0], file)
    if file.format is Format.LEAGUE:
        return (setups[0],)
    fewest, field = 2 if file.format is Format.GAUNTLET else setups[-1].seats, len(file.entrants)
    if field < fewest:
        raise bad_option("entrants", f"this {file.format} needs at least {fewest}, not {field}.")
    return tuple(setup for setup in setups if file.format is Format.GAUNTLET or setup.seats <= field)


def _placed(refusal: Refusal, file: _File) -> Refusal:
    """A game names an option by its own key, which in this file lies under another."""
    key, _, problem = refusal.message.partition(": ")
    if not problem or key in ("options", "scenario"):
        return refusal
    top = from_table.normalised(key.replace("[", ".").partition(".")[0])
    overridden = isinstance(file.options, Mapping) and top in map(from_table.normalised, file.options)
    return bad_option(f"{'options' if overridden or not file.scenario else 'scenario'}.{key}", problem)


def _tiebreaks(file: _File) -> tuple[Tiebreak, ...]:
    chosen = _TIEBREAKS.get(file.format, _LAST_RESORTS) if file.tiebreaks is None else file.tiebreaks
    return tuple(dict.fromkeys(chosen))


def _check_format(file: _File, plan: Plan) -> None:
    if plan.sprt and plan.format is not Format.GAUNTLET:
        raise bad_option("sprt", 'a test needs format = "gauntlet", with the new bot listed first.')
    if not plan.join_timeout_ms:
        raise bad_option("join_timeout", "must be above 0.")
    if plan.format is Format.LEAGUE:
        for key in ("points_by_rank", "games_per_pairing", "paired_seeds"):
            if getattr(file, key) not in (None, False):
                raise bad_option(key, "a league counts scores, one match to a seed. Set `rounds` for more.")
    elif plan.paired_seeds and plan.games_per_pairing % plan.sizes[0]:
        problem = f"with paired seeds it must be a multiple of {plan.sizes[0]}, a match from each seat."
        raise bad_option("games_per_pairing", problem)


def _check_secrecy(plan: Plan) -> None:
    """A remote bot is not started afresh, so it must never see one deal from two seats."""
    doubled = plan.format is Format.GAUNTLET and len(plan.entrants) < plan.sizes[0]
    for index, entrant in enumerate(plan.entrants):
        if entrant.kind is Kind.REMOTE and plan.paired_seeds:
            problem = f"{quoted(entrant.name)} is remote, and could remember a deal that it meets again."
            raise bad_option("paired_seeds", problem)
        if entrant.kind is Kind.REMOTE and doubled and index:
            problem = f"{quoted(entrant.name)} would hold several seats at a table, and see all their hands."
            raise bad_option(f"entrants[{index}].remote", problem)


def _usual_rounds(plan: Plan) -> int:
    if plan.format is Format.SWISS:
        return (len(plan.entrants) - 1).bit_length()
    return 20 if plan.format is Format.LEAGUE else 1000 if plan.sprt else 1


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
    if file.seed is not None and any(each.kind is not Kind.BUILT_IN for each in plan.entrants):
        yield "seed: a bot that knows or guesses it knows every card. Leave it out of a real contest."
