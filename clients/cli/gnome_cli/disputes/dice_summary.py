"""`gnomes explain` for a whole match: who could have influenced its dice, and how they fell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from gnome_cli.disputes.formatting import wrapped
from gnome_cli.output import print_json, print_table
from gnome_core.audit.descriptions import type_of
from gnome_core.audit.dice_statistics import DiceCounter, DiceStatistics, Distribution
from gnome_core.audit.verifier import Verification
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


def print_dice_summary(verification: Verification, as_json: bool) -> None:
    counter = DiceCounter()
    host_commands: defaultdict[str, list[int]] = defaultdict(list)
    for before, step in verification.transitions():
        counter.add(before, step.entry)
        if step.entry.by == HOST and not isinstance(step.entry.command, Default):
            host_commands[type_of(step.entry.command)].append(step.entry.seq)
    last, statistics = verification.position, counter.statistics()
    if as_json:
        facts = {
            "entries": last.seq if last else 0,
            "seed_source": last and last.terms.header.seed_source,
            "entropy": [join.entropy if join else "" for join in last.joins] if last else [],
            "host_commands": host_commands,
        }
        print_json(facts | msgspec.structs.asdict(statistics) | {"fault": verification.fault})
    elif last:
        print(*(wrapped(line, "") for line in _describe_influences(last, host_commands)), sep="\n")
        _print_statistics(statistics, last.names)


def _describe_influences(last: Position, host_commands: Mapping[str, Sequence[int]]) -> Iterator[str]:
    header = last.terms.header
    yield f"{last.terms.game.title}, match {header.match_id}."
    yield f"Every draw up to entry {last.seq} follows from the seed that the header committed to."
    yield _SOURCES[header.seed_source]
    if contributors := [
        name for name, join in zip(last.names, last.joins, strict=True) if join and join.entropy
    ]:
        yield f"After that, {listed(contributors)} added entropy, which went into every draw."
    elif header.seed_source is not SeedSource.CREATOR:
        yield "No seat added entropy, so the host could have picked a seed to suit."
    for command, seqs in host_commands.items():
        shown = [str(seq) for seq in seqs[:_ENTRIES_SHOWN]]
        if len(seqs) > _ENTRIES_SHOWN:
            shown.append("later ones")
        yield f'The host gave "{command}" in {"entries" if len(seqs) > 1 else "entry"} {listed(shown)}.'


def _print_statistics(statistics: DiceStatistics, names: Sequence[str]) -> None:
    if not statistics.dice:
        print("\nNo die was rolled.")
    for sides, distribution in statistics.dice.items():
        print(f"\n{counted(sum(distribution.found), 'roll')} of a d{sides}")
        if sides <= _MAX_COLUMNS:
            _print_distribution("face", [str(face + 1) for face in range(sides)], distribution)
        else:
            faces = (face for face, count in enumerate(distribution.found, 1) for _ in range(count))
            print(wrapped(f"In rising order: {listed(faces)}.", ""))
    if statistics.tests:
        print("\nDice with a number to reach")
        rows = [
            (
                printable(each.purpose),
                "set-up" if each.seat is None else names[each.seat],
                each.rolled,
                each.reached,
                f"{each.expected:.1f}",
            )
            for each in statistics.tests
        ]
        print_table(("purpose", "on the move of", "rolled", "reached", "expected"), rows, left=2)
    if statistics.draws:
        made = f"{counted(statistics.shuffles, 'shuffle')} and {counted(statistics.picks, 'pick')}"
        print(f"\n{counted(sum(statistics.draws.found), 'draw')} for {made}")
        _print_distribution("quarter of the range", ("1st", "2nd", "3rd", "4th"), statistics.draws)


def _print_distribution(heading: str, columns: Sequence[str], distribution: Distribution) -> None:
    expected = (f"{each:.1f}" for each in distribution.expected)
    print_table((heading, *columns), [("found", *distribution.found), ("expected", *expected)])
    if distribution.p is None:
        print("These are too few to judge.")
    else:
        share = (
            "under 0.1%"
            if distribution.p < 0.001
            else f"about {distribution.p:.{0 if distribution.p >= 0.1 else 1}%}"
        )
        print(f"Fair draws are at least this uneven in {share} of matches.")
