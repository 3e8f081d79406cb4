"""`gnomes replay` narrates a log, and shows one position as a seat or a spectator saw it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from urllib.parse import urlencode

from gnome_cli.arguments import add_json, read_file, whole
from gnome_cli.disputes.evidence_files import add_evidence_flags, read_evidence_flags
from gnome_cli.disputes.formatting import wrapped
from gnome_cli.disputes.log_input import check_entry_exists, report_fault, start_verification
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, use_colour
from gnome_core import Command
from gnome_core.audit.descriptions import describe_actor, describe_command, describe_event
from gnome_core.audit.evidence import Evidence
from gnome_core.audit.verifier import Verification
from gnome_core.engine.position import Position
from gnome_core.kit import Value, Viewer
from gnome_core.text.phrases import quoted
from gnome_files import write_atomically


class Line(Value):
    seq: int
    text: str


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a log, or - for standard input")
    parser.add_argument("--at", type=whole(0), metavar="SEQ", help="stop after this entry")
    parser.add_argument(
        "--seat", type=whole(0), metavar="N", help="as this seat saw it; default: a spectator"
    )
    parser.add_argument(
        "--html", type=Path, metavar="OUT", help="write a page with every moment and seat, for a browser"
    )
    add_evidence_flags(parser)
    add_json(parser)
    parser.epilog = "A faulty log is replayed up to its fault, and the exit code is then 1."


def run(args: Namespace) -> int:
    evidence, host_key = read_evidence_flags(args)
    verification = start_verification(args.file, log := read_file(args.file), evidence, host_key)
    if args.html:
        return _write_page(log, evidence, host_key, verification, args)
    lines: list[Line] = []
    shown: Position | None = None
    played: Command | None = None
    for before, step in verification.transitions():
        entry, after = step.entry, step.position
        after.check_viewer(args.seat)
        if args.at is None or entry.seq <= args.at:
            texts = (describe_event(after, entry, event, args.seat) for event in entry.events)
            lines += [Line(entry.seq, text) for text in texts if text]
        else:
            shown = shown or before
            if played is None and entry.by == args.seat and before.prompt_id == shown.prompt_id:
                played = entry.command
    check_entry_exists(verification, args.at)
    if position := shown or verification.position:
        position.check_viewer(args.seat)
    if args.json:
        fields = _position_fields(position, args.seat, played)
        print_json({"narration": lines, **fields, "fault": verification.fault})
    elif position:
        print(*_narration_lines(lines), *_position_lines(position, args.seat, played), sep="\n")
    return report_fault(args.file, verification)


def _write_page(
    log: bytes, evidence: list[Evidence], host_key: str | None, verification: Verification, args: Namespace
) -> int:
    # Only --html needs the protobuf messages, which are slow to import.
    from gnome_server.wire.offline_viewer import viewer_html

    page: Path = args.html
    if args.file != "-" and page.exists() and page.samefile(args.file):
        raise UsageError(f"--html {page} would overwrite the log.")
    for step in verification:
        step.position.check_viewer(args.seat)
    check_entry_exists(verification, args.at)
    write_atomically(page, viewer_html(log, evidence, host_key).encode())
    query = urlencode({key: value for key in ("at", "seat") if (value := getattr(args, key)) is not None})
    link = page.resolve().as_uri() + (f"#/?{query}" if query else "")
    if args.json:
        print_json({"link": link, "fault": verification.fault})
    else:
        print(link)
    return report_fault(args.file, verification)


def _choices(position: Position, seat: Viewer) -> list[Command]:
    """Returns choices only to the prompted seat, since they give its hand away."""
    question = position.question
    if question is None or question.seat != seat or position.owes_default:
        return []
    return list(position.terms.game.choices(position.state))


def _position_fields(position: Position | None, seat: Viewer, played: Command | None) -> dict[str, object]:
    if position is None:
        return {"seq": 0, "status": None, "view": None, "prompt": None, "choices": [], "played": None}
    prompt, choices = position.prompt, _choices(position, seat)
    return {
        "seq": position.seq,
        "status": position.status,
        "view": position.terms.game.view(position.state, seat),
        "prompt": prompt and {name: getattr(prompt, name) for name in ("id", "seat", "kind", "deadline")},
        "choices": [describe_command(position, choice) for choice in choices],
        "played": describe_command(position, played) if played and choices else None,
    }


def _narration_lines(lines: list[Line]) -> Iterator[str]:
    width = len(str(lines[-1].seq)) if lines else 0
    for seq, of_entry in groupby(lines, lambda line: line.seq):
        for index, line in enumerate(of_entry):
            yield wrapped(line.text, f"{'' if index else seq:>{width}}  ")


def _position_lines(position: Position, seat: Viewer, played: Command | None) -> Iterator[str]:
    game, question = position.terms.game, position.question
    viewer = "a spectator" if seat is None else describe_actor(position, seat)
    yield f"\nAfter entry {position.seq}, as {viewer} saw it:\n"
    yield game.render(game.view(position.state, seat), position.names, use_colour())
    if question is None:
        return
    paused = "" if position.paused_at is None else " The match is paused."
    rule = f" ({question.rule})" if question.rule else ""
    who = describe_actor(position, question.seat)
    yield f"\nThe prompt {quoted(question.kind)}{rule} is for {who}.{paused}"
    if not (choices := _choices(position, seat)):
        if question.seat != seat:
            yield f"Add --seat {question.seat} for what it could have played."
        return
    yield "It could have played:" if game.choices_complete else "It could have played, among others:"
    for choice in choices:
        note = " (the default)" if choice == question.default else ""
        yield f"  {describe_command(position, choice)}{note}"
    if played:
        yield f"It played: {describe_command(position, played)}"
