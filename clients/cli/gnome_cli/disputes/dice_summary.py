"""`gnomes explain` for a whole match: who could have swayed its dice, and how they fell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from gnome_cli.disputes.log_walk import Walk, wrapped
from gnome_cli.output import print_json, print_table
from gnome_core.audit.descriptions import type_of
from gnome_core.audit.dice_statistics import Luck, Spread, Tally
from gnome_core.engine.position import Position
from gnome_core.log.lifecycle import Default
from gnome_core.log.records import HOST, SeedSource
from gnome_core.text.phrases import counted, listed, printable

_ENTRIES_SHOWN = 12
_MAX_COLUMNS = 12
_SOURCES = {
    SeedSource.HOST: "The host drew the seed.",
    SeedSource.SHARED: "The host drew the seed, and used it for other matches too.",
    SeedSource.CREATOR: "The match's creator chose the seed, and so could know every card and roll.",
}


def summarize(walk: Walk, as_json: bool) -> None:
    tally = Tally()
    rulings: defaultdict[str, list[int]] = defaultdict(list)
    for before, step in walk:
        tally.add(before, step.entry)
        if step.entry.by == HOST and not isinstance(step.entry.command, Default):
            rulings[type_of(step.entry.command)].append(step.entry.seq)
    last, luck = walk.last, tally.luck()
    if as_json:
        facts = {
            "entries": last.seq if last else 0,
            "seed_source": last and last.terms.header.seed_source,
            "entropy": [join.entropy if join else "" for join in last.joins] if last else [],
            "host_commands": rulings,
        }
        print_json(facts | msgspec.structs.asdict(luck) | {"fault": walk.fault})
    elif last:
        print(*(wrapped(line, "") for line in _origins(last, rulings)), sep="\n")
        _print_luck(luck, last.names)


def _origins(last: Position, rulings: Mapping[str, Sequence[int]]) -> Iterator[str]:
    header = last.terms.header
    yield f"{last.terms.game.title}, match {header.match_id}."
    yield f"Every draw up to entry {last.seq} follows from the seed that the header committed to."
    yield _SOURCES[header.seed_source]
    if givers := [name for name, join in zip(last.names, last.joins, strict=True) if join and join.entropy]:
        yield f"After that, {listed(givers)} added entropy, which went into every draw."
    elif header.seed_source is not SeedSource.CREATOR:
        yield "No seat added entropy, so the host could have picked a seed to suit."
    for command, seqs in rulings.items():
        shown: list[object] = [*seqs[:_ENTRIES_SHOWN], *["later ones"] * (len(seqs) > _ENTRIES_SHOWN)]
        yield f'The host gave "{command}" in {"entries" if len(seqs) > 1 else "entry"} {listed(shown)}.'


def _print_luck(luck: Luck, names: Sequence[str]) -> None:
    if not luck.dice:
        print("\nNo die was rolled.")
    for sides, spread in luck.dice.items():
        print(f"\n{counted(sum(spread.found), 'roll')} of a d{sides}")
        if sides <= _MAX_COLUMNS:
            _print_spread("face", [str(face + 1) for face in range(sides)], spread)
        else:
            faces = (face for face, count in enumerate(spread.found, 1) for _ in range(count))
            print(wrapped(f"In rising order: {listed(faces)}.", ""))
    if luck.tests:
        print("\nDice with a number to reach")
        rows = [
            (
                printable(each.purpose),
                "set-up" if each.seat is None else names[each.seat],
                each.rolled,
                each.reached,
                f"{each.expected:.1f}",
            )
            for each in luck.tests
        ]
        print_table(("purpose", "on the move of", "rolled", "reached", "expected"), rows, left=2)
    if luck.draws:
        made = f"{counted(luck.shuffles, 'shuffle')} and {counted(luck.picks, 'pick')}"
        print(f"\n{counted(sum(luck.draws.found), 'draw')} for {made}")
        _print_spread("quarter of the range", ("1st", "2nd", "3rd", "4th"), luck.draws)


def _print_spread(heading: str, columns: Sequence[str], spread: Spread) -> None:
    expected = (f"{each:.1f}" for each in spread.expected)
    print_table((heading, *columns), [("found", *spread.found), ("expected", *expected)])
    if spread.p is None:
        print("These are too few to judge.")
    else:
        share = "under 0.1%" if spread.p < 0.001 else f"about {spread.p:.{0 if spread.p >= 0.1 else 1}%}"
        print(f"Fair draws are at least this uneven in {share} of matches.")
