"""`gnomes match` lists and inspects a server's matches, and pauses, resumes, aborts or deletes them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from gnome_api.v1 import match_pb2
from gnome_api.v1 import match_service_pb2 as pb
from gnome_cli import server_flags
from gnome_cli.arguments import add_json, whole
from gnome_cli.disputes.formatting import format_time
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, print_table
from gnome_client import Client
from gnome_core import Status
from gnome_core.audit.descriptions import describe_duration
from gnome_core.text.phrases import printable, quoted

_RULINGS = {
    "pause": (pb.PauseMatchRequest, "paused", "stop the clocks and all moves"),
    "resume": (pb.ResumeMatchRequest, "resumed", "let a paused match go on"),
    "abort": (pb.AbortMatchRequest, "aborted", "end a match without a result, which reveals its seed"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)

    def action(name: str, text: str) -> ArgumentParser:
        added = actions.add_parser(name, help=text, description=f"{text.capitalize()}.")
        if name != "list":
            added.add_argument("match_id", type=_utf8_text, metavar="MATCH", help="the match's id")
        server_flags.add_server(added)
        server_flags.add_token(added)
        add_json(added)
        return added

    listing = action("list", "list matches, newest first, which needs no token")
    listing.add_argument("--game", default="", type=_utf8_text, metavar="GAME")
    listing.add_argument("--status", type=str.lower, choices=[status.value for status in Status])
    listing.add_argument("--limit", type=whole(1), default=50, metavar="N", help="default: %(default)s")
    inspecting = action("inspect", "show a match's commands, times and signatures, but no secret")
    inspecting.add_argument("--after", type=whole(0), default=0, metavar="SEQ", help="skip up to this entry")
    for name, (_, _, text) in _RULINGS.items():
        action(name, text).add_argument(
            "--reason", default="", type=_utf8_text, metavar="TEXT", help="goes into the log for all to read"
        )
    action("delete", "erase a match that is over, for good")


def run(args: Namespace) -> int:
    with server_flags.connect(args, receipts=False) as client:
        if args.action == "list":
            _list(client, args)
        elif args.action == "inspect":
            _inspect(client, args)
        elif args.action == "delete":
            _delete(client, args)
        else:
            _make_ruling(client, args)
    return 0


def _list(client: Client, args: Namespace) -> None:
    found = list(islice(_summaries(client, args), args.limit + 1))
    matches, more = found[: args.limit], len(found) > args.limit
    if args.json:
        print_json({"matches": [_as_json(each) for each in matches], "more": more})
        return
    if not matches:
        print("There is no such match." if args.game or args.status else "There are no matches.")
        return
    rows = [
        (each.match_id, each.game, _status(each.status), format_time(each.create_time), _names(each))
        for each in matches
    ]
    _print_rows(("match", "game", "status", "created", "seats"), rows)
    if more:
        print("There are more: raise --limit.")


def _summaries(client: Client, args: Namespace) -> Iterator[pb.MatchSummary]:
    status = f"STATUS_{(args.status or 'unspecified').upper()}"
    request = pb.ListMatchesRequest(game=args.game, page_size=min(args.limit + 1, 500))
    request.status = match_pb2.Status.Value(status)
    while True:
        page = client.call(request)
        yield from page.matches
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


def _inspect(client: Client, args: Namespace) -> None:
    token, entries = server_flags.token(args), list[pb.InspectedEntry]()
    while True:
        after = entries[-1].seq if entries else args.after
        page = client.call(pb.InspectMatchRequest(match_id=args.match_id, after_seq=after), token)
        entries += [entry for entry in page.entries if entry.seq <= page.snapshot.seq]
        if not page.entries or page.entries[-1].seq >= page.snapshot.seq:
            break
    snapshot = page.snapshot
    if args.json:
        print_json({"entries": [_as_json(each) for each in entries], "snapshot": _as_json(snapshot)})
        return
    names = [player.name for player in snapshot.players]
    rows = [
        (
            each.seq,
            format_time(each.at),
            names[each.seat] if each.HasField("seat") else "the host",
            "yes" if each.signature else "no",
            each.command,
        )
        for each in entries
    ]
    _print_rows(("entry", "logged", "by", "signed", "command"), rows)
    print("", *map(printable, [*snapshot.text.split("\n"), "", *_status_lines(snapshot, names)]), sep="\n")


def _status_lines(snapshot: match_pb2.Snapshot, names: list[str]) -> Iterator[str]:
    yield f"The match is {_status(snapshot.status)}, after entry {snapshot.seq}."
    if snapshot.HasField("prompt"):
        prompt = snapshot.prompt
        until = f", until {format_time(prompt.deadline)}" if prompt.HasField("deadline") else ""
        yield f"The prompt {quoted(prompt.kind)} is for {names[prompt.seat]} (seat {prompt.seat}){until}."
    if snapshot.HasField("clocks"):
        banks = zip(names, snapshot.clocks.banks_ms, strict=True)
        yield f"Banks: {', '.join(f'{name} {describe_duration(bank)}' for name, bank in banks)}."


def _make_ruling(client: Client, args: Namespace) -> None:
    request, done, _ = _RULINGS[args.action]
    receipt = client.call(
        request(match_id=args.match_id, reason=args.reason), server_flags.token(args)
    ).receipt
    if args.json:
        print_json(_as_json(receipt))
    else:
        how = f"with entry {receipt.seq}" if receipt.seq else "with no entry, since its log is not whole"
        print(printable(f"Match {receipt.match_id} is {done}, {how}."))


def _delete(client: Client, args: Namespace) -> None:
    client.call(pb.DeleteMatchRequest(match_id=args.match_id), server_flags.token(args))
    if args.json:
        print_json({"match_id": args.match_id})
    else:
        print(printable(f"Match {args.match_id} is deleted."))


def _utf8_text(typed: str) -> str:
    try:
        return typed.encode().decode().strip()
    except UnicodeEncodeError:
        raise UsageError(f"{quoted(typed)} is not text in UTF-8.") from None


def _status(number: match_pb2.Status.ValueType) -> str:
    return match_pb2.Status.Name(number).removeprefix("STATUS_").lower()


def _names(match: pb.MatchSummary) -> str:
    return ", ".join(name or "(open)" for name in match.names)


def _as_json(message: Message) -> dict[str, Any]:
    """Returns proto JSON with the fields' own names, so that a receipt is a line of a receipt file."""
    return MessageToDict(message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True)


def _print_rows(headings: tuple[str, ...], rows: list[Any]) -> None:
    """Prints a table with its cells escaped, since the server that sent them may be anyone's."""
    print_table(headings, ([printable(str(cell)) for cell in row] for row in rows), left=len(headings))
