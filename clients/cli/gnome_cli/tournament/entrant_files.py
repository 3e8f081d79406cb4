"""Fills in a tournament file's entrants from the roster and the earlier stage that it names."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from gnome_cli.arguments import read_file
from gnome_cli.tournament.notes import Notes, Seeded
from gnome_core import Refusal, read_toml
from gnome_core.audit.report import FaultFound, as_refusal
from gnome_core.options import from_table, toml
from gnome_core.refusal import bad_option
from gnome_core.text.phrases import listed, quoted
from gnome_core.tournament import results
from gnome_core.tournament.definition.roster_file import MAX_ROSTER_BYTES, read_roster
from gnome_core.tournament.plan import MAX_ENTRANTS, Entrant, Kind, Stage, name_key
from gnome_core.values import Value

Table = dict[str, Any]


class _EntrantsFrom(Value):
    results: str
    top: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)]


@dataclass
class Origins:
    """Where the entrants came from, if the file does not list them itself."""

    places: list[str] = field(default_factory=list)
    """Each entrant has one, such as "roster.csv, line 4"."""
    warnings: list[str] = field(default_factory=list)
    earlier_log: bytes = b""
    seeded: Seeded | None = None

    def located(self, message: str) -> str:
        """Replaces each key such as `entrants[2].bot` with the place where the user will find it."""

        def place(found: re.Match[str]) -> str:
            return self.places[int(found[1])] + (", " if found[2] else "")

        return (
            re.sub(r"(?<!\")\bentrants\[(\d+)\](\.?(?=[a-z]))?", place, message) if self.places else message
        )


def entrant_kind(entrant: Entrant) -> Table:
    """Returns the keys that tell a server what kind of entrant this is."""
    return {"bot": entrant.bot} if entrant.kind is Kind.BUILT_IN else {entrant.kind.value: True}


def read_table(path: Path) -> Table:
    """Reads a tournament file. Its top keys are normalised, and one that is given twice is refused."""
    table: Table = {}
    for spelling, value in read_toml(read_file(path, toml.MAX_FILE_BYTES)).items():
        if (key := from_table.normalised(spelling)) in table:
            raise bad_option(key, "given twice.")
        table[key] = value
    return table


def fill_entrants(path: Path, table: Table, later_stages: tuple[Path, ...] = ()) -> Origins:
    """Changes the table, so that it lists the entrants and holds the link to any earlier stage."""
    origins = Origins()
    if isinstance(name := table.get("entrants"), str):
        table["entrants"] = _from_roster(path.parent, name.strip(), origins)
    if "entrants_from" in table:
        _from_earlier_stage(path, table, origins, (*later_stages, path))
    return origins


def _from_roster(home: Path, name: str, origins: Origins) -> list[Table]:
    if "\0" in name or not (home / name).is_file():
        raise bad_option("entrants", f"there is no roster {quoted(name)} in {home.absolute()}.")
    try:
        roster = read_roster(read_file(home.absolute() / name, MAX_ROSTER_BYTES))
    except Refusal as refusal:
        raise bad_option("entrants", f"{name}: {refusal}") from None
    origins.places = [f"{name}, line {line}" for line in roster.lines]
    if roster.ignored:
        origins.warnings.append(f"{name}: these columns are not used: {listed(map(quoted, roster.ignored))}.")
    return list(roster.entrants)


def _from_earlier_stage(path: Path, table: Table, origins: Origins, stages: tuple[Path, ...]) -> None:
    """An entrant that this file lists is entered as listed. Any other goes on as it ended that stage."""
    from gnome_core.tournament.stages import has_other_leaders, qualifiers, seeding_stage

    given = from_table.read(table["entrants_from"], _EntrantsFrom, "entrants_from")
    if not (log := path.parent / given.results / results.LOG).is_file():
        raise bad_option("entrants_from.results", f"there is no {log}. Run that stage with --out first.")
    origins.earlier_log = read_file(log)
    name = str(table.get("name", ""))
    kept = {each.stage for each in Notes(path).read(Seeded) if each.name == name}
    try:
        stage, state, latest = seeding_stage(origins.earlier_log, kept)
    except (FaultFound, Refusal) as error:
        reason = as_refusal(error.fault) if isinstance(error, FaultFound) else error
        raise bad_option("entrants_from.results", f"{log}: {reason}") from None
    ranked = qualifiers(state)
    if len(ranked) < given.top:
        raise bad_option("entrants_from.top", f"only {len(ranked):,} entrants are left in {given.results}.")
    if ranked[given.top :] and ranked[given.top][0] == ranked[given.top - 1][0]:
        tied = f"{quoted(ranked[given.top - 1][1].name)} and {quoted(ranked[given.top][1].name)}"
        origins.warnings.append(
            f"entrants_from: {tied} tied for the last place, which goes to the first listed."
        )
    if has_other_leaders(latest, state, given.top):
        origins.warnings.append(
            f"entrants_from: a later ruling has changed the leaders in {given.results}, but this tournament "
            "keeps the entrants that it began with. To seed it afresh, give it another `name`."
        )
    origins.seeded = Seeded(name, stage)
    own, leaders = _by_name(table), [entrant for _, entrant in ranked[: given.top]]
    earlier = _earlier_entrants(path.parent, state.plan.name, stage, leaders, stages)
    table["entrants"] = [own.get(name_key(each.name)) or _carried_over(each, earlier) for each in leaders]
    table["entrants_from"] = msgspec.to_builtins(stage)
    origins.places = [f"entrant {quoted(each.name)}" for each in leaders]


def _earlier_entrants(
    home: Path, name: str, stage: Stage, leaders: list[Entrant], stages: tuple[Path, ...]
) -> dict[str, Table]:
    """Results hold no commands, so they are taken from the file in `home` that has the stage's name."""
    for path in sorted(set(home.glob("*.toml")) - set(stages)):
        with suppress(Refusal, OSError):
            table = read_table(path)
            if "format" in table and name_key(str(table.get("name", path.stem))) == name_key(name):
                fill_entrants(path, table, stages)
                found, entered = _by_name(table), Notes(path).programs(stage.tournament_id)
                for key, hash in ((name_key(each.name), each.hash) for each in leaders):
                    if launch := entered.get((key, hash)):
                        changes = {"command": list(launch.command), "folder": launch.folder or None}
                        found[key] = found.get(key, {}) | changes
                return found
    return {}


def _carried_over(entrant: Entrant, earlier: dict[str, Table]) -> Table:
    written = earlier.get(name_key(entrant.name), {})
    is_program = entrant.kind is Kind.PROGRAM
    for key, needed in (("command", is_program), ("army", entrant.army is not None)):
        if needed and key not in written:
            problem = f"the {key} of {quoted(entrant.name)} is not known here."
            advice = "Keep that stage's file beside this one, or list the entrant under `entrants`."
            raise bad_option("entrants_from", f"{problem} {advice}")
    kept = ("army", "command", "folder") if is_program else ("army",)
    found = {"name": entrant.name} | {key: written[key] for key in kept if key in written}
    return found if is_program else found | entrant_kind(entrant)


def entrant_tables(table: Table) -> list[Table]:
    given = table.get("entrants")
    return [each for each in given if isinstance(each, dict)] if isinstance(given, list) else []


def _by_name(table: Table) -> dict[str, Table]:
    tables = [
        {from_table.normalised(key): value for key, value in each.items()} for each in entrant_tables(table)
    ]
    return {name_key(str(each.get("name", each.get("bot")))): each for each in tables}
