"""`gnomes explain` shows why one entry of a log is as it is, or summarises the log's dice."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import groupby

import msgspec

from gnome_cli.arguments import add_json, read_file, whole
from gnome_cli.disputes.dice_summary import print_dice_summary
from gnome_cli.disputes.formatting import format_time, wrapped
from gnome_cli.disputes.log_input import check_entry_exists, report_fault, start_verification
from gnome_cli.output import print_json
from gnome_core import FaultKind, Refusal
from gnome_core.audit.descriptions import describe_duration, describe_roll, type_of
from gnome_core.audit.explanation import (
    DrawKind,
    Explanation,
    RandomDraw,
    Shuffle,
    Timing,
    cited_rules,
    explain,
)
from gnome_core.audit.rerun import read_entry
from gnome_core.audit.verifier import Verification
from gnome_core.text.phrases import counted, printable, quoted
from gnome_core.text.rulebook import Rule

_SWAPS_SHOWN = 3
_CARDS_SHOWN = 5


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a log, or - for standard input")
    parser.add_argument(
        "--at", type=whole(1), metavar="SEQ", help="the entry; default: summarise all the dice"
    )
    add_json(parser)
    parser.epilog = "A faulty log is explained up to its fault, and the exit code is then 1."


def run(args: Namespace) -> int:
    verification = start_verification(args.file, read_file(args.file))
    if args.at is None:
        print_dice_summary(verification, args.json)
        return report_fault(args.file, verification)
    explained = None
    for before, step in verification.transitions():
        if step.entry.seq == args.at:
            explained = explain(before, step.entry)
    check_entry_exists(verification, args.at)
    disputed, broken_rules = _explain_fault(verification, args.at)
    if args.json:
        shown = explained or disputed
        fields = msgspec.structs.asdict(shown) if shown else {"rules": broken_rules}
        print_json(fields | {"fault": verification.fault})
    elif explained:
        _print_entry(explained, "What happened")
    elif disputed:
        _print_entry(disputed, "What should have happened")
    elif broken_rules:
        print(f"Entry {args.at} breaks this rule:", *_rules(broken_rules), sep="\n")
    elif last := verification.position:
        print(f"Entry {args.at} cannot be explained: the log is sound only up to entry {last.seq}.")
    return report_fault(args.file, verification)


def _explain_fault(verification: Verification, seq: int) -> tuple[Explanation | None, tuple[Rule, ...]]:
    """If this entry is the faulty one, returns what should have happened or the rule that it breaks."""
    before, fault = verification.position, verification.fault
    if not (before and fault and fault.seq == seq and fault.kind in (FaultKind.EVENTS, FaultKind.ILLEGAL)):
        return None, ()
    try:
        return explain(before, read_entry(before, verification.file.entries[seq - 1])), ()
    except Refusal as refusal:
        return None, cited_rules(before.terms.game, [refusal.rule])


def _print_entry(entry: Explanation, events_heading: str) -> None:
    answering = f", answering the prompt {quoted(entry.prompt)}" if entry.prompt else ""
    print(wrapped(f'Entry {entry.seq}: "{entry.command}" by {entry.who}{answering}.', ""))
    sections = {
        events_heading: _events(entry),
        "Chance": _chance(entry),
        "Rules applied": _rules(entry.rules),
        "Signature": _signature(entry),
        "Timing": _timing(entry),
    }
    for heading, section in sections.items():
        if lines := list(section):
            print(f"\n{heading}", *lines, sep="\n")


def _events(entry: Explanation) -> Iterator[str]:
    for each in entry.events:
        text = each.text or f"The log notes {quoted(type_of(each.event))}, which no viewer is shown."
        yield wrapped(f"{text} ({', '.join(each.rules)})" if each.rules else text)
        for roll in each.rolls:
            yield wrapped(describe_roll(roll), "    ")


def _chance(entry: Explanation) -> Iterator[str]:
    if not entry.chance:
        yield "  Nothing was rolled or shuffled."
        return
    yield f"  key {entry.chance_key}"
    yield '  Word B.I is the 32-bit word I of HMAC-SHA256(key, label "/" B).'
    for label, of_label in groupby(entry.chance, lambda each: each.label):
        yield f"  label {printable(label)}"
        for each in of_label:
            yield from _shuffle(each) if isinstance(each, Shuffle) else (_draw(each),)


def _draw(draw: RandomDraw) -> str:
    results = {
        DrawKind.DIE: f"the d{draw.n} shows {draw.value + 1}",
        DrawKind.PICK: f"number {draw.value} is picked, counting from 0",
        DrawKind.SHUFFLE: f"places {draw.n - 1} and {draw.value} swap",
    }
    word = f"word {draw.block}.{draw.index} = {draw.word:>10}"
    return f"    {word}, mod {draw.n} = {draw.value}: {results[draw.use]}"


def _shuffle(shuffle: Shuffle) -> Iterator[str]:
    yield from map(_draw, shuffle.draws[:_SWAPS_SHOWN])
    if rest := shuffle.draws[_SWAPS_SHOWN:]:
        yield f"    and {counted(len(rest), 'more swap')}, which --json lists"
    first = ", ".join(shuffle.order[:_CARDS_SHOWN])
    yield wrapped(f"The shuffle of {len(shuffle.order)} begins: {first}", "    ")


def _rules(rules: Iterable[Rule]) -> Iterator[str]:
    for rule in rules:
        yield f"  {rule.id} ({rule.source})"
        yield from (f"    {line}".rstrip() for line in rule.text.replace("**", "").splitlines())


def _signature(entry: Explanation) -> Iterator[str]:
    if signed := entry.signature:
        yield "  The seat signed it, and the signature is valid."
        yield f"  key       {signed.public_key}"
        yield f"  message   {printable(signed.message)}"
        yield f"  signature {signed.signature}"
    elif entry.join:
        yield "  A join is not signed. Its player should confirm that these are what they sent:"
        yield f"  key       {entry.join.public_key or 'none'}"
        yield f"  entropy   {entry.join.entropy or 'none'}"
    elif isinstance(entry.by, int):
        yield "  None: the seat joined without a key, so the log does not prove who sent this."
    else:
        yield "  None: this is the host's own command."


def _timing(entry: Explanation) -> Iterator[str]:
    if entry.at is None:
        yield "  The log records no time."
        return
    gap = ""
    if entry.since_last_ms is not None:
        gap = f", {describe_duration(entry.since_last_ms)} after the entry before"
    yield f"  Logged at {format_time(entry.at)}{gap}."
    if entry.timing:
        yield from map(wrapped, _clock(entry.timing, entry.at))


def _clock(timing: Timing, at: int) -> Iterator[str]:
    grace, bank = describe_duration(timing.grace_ms), describe_duration(timing.bank_before_ms)
    allowed = f"{grace} of grace and {bank} in its bank"
    yield f"Seat {timing.seat} had {allowed}, so its deadline was {format_time(timing.deadline)}."
    margin = describe_duration(abs(timing.deadline - at))
    comparison = f"in time, with {margin} to spare" if at <= timing.deadline else f"{margin} too long"
    yield f"Its clock had run for {describe_duration(timing.used_ms)}: {comparison}."
    yield f"With the increment, its bank is now {describe_duration(timing.bank_after_ms)}."
