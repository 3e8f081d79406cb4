"""The commands for an existing tournament: its status, and the operator's rulings."""

import re
from argparse import Namespace
from pathlib import Path

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament import formatting
from gnome_cli.tournament.definition_file import Source, read_source
from gnome_cli.tournament.location import Connection, connect
from gnome_core.text.phrases import hint, quoted
from gnome_core.tournament.plan import name_key
from gnome_core.tournament.replay import replay
from gnome_core.tournament.scoring.bulletin import bulletin
from gnome_core.tournament.scoring.summary import summarize

_RULINGS = {
    "pause": (pb.PauseTournamentRequest, "Paused: no new match will start."),
    "resume": (pb.ResumeTournamentRequest, "Resumed."),
    "withdraw": (pb.WithdrawEntrantRequest, "Withdrawn."),
    "disqualify": (pb.DisqualifyEntrantRequest, "Disqualified."),
    "amend": (pb.AmendResultRequest, "Amended."),
    "replay": (pb.OrderReplayRequest, "The match will be played again, under a new number."),
    "finish": (pb.FinishTournamentRequest, "Closed: it finishes once the matches already paired are played."),
}


async def status(args: Namespace) -> None:
    source = named_source(args)
    async with connect(args, source) as connection:
        id = await find_id(connection, args, source)
        header, state = replay(await connection.export(id), rerun=False)
        # An aborted match's log may still be hidden, so its reason comes from the server's list.
        listed = (await connection.call(pb.GetTournamentRequest(tournament_id=id, top=1))).tournament.rulings
    reasons = {int(each.subject.split()[-1]): each.reason for each in listed if each.kind == "aborted"}
    summary = bulletin(summarize(header, state), header, state, reasons)
    if args.json:
        print_json(summary)
    else:
        formatting.print_summary(summary)


async def record_ruling(args: Namespace) -> None:
    source, (request_type, confirmation) = named_source(args), _RULINGS[args.action]
    given = {
        name: value for name, value in vars(args).items() if name in request_type.DESCRIPTOR.fields_by_name
    }
    async with connect(args, source) as connection:
        response = await connection.call_as_operator(
            request_type(tournament_id=await find_id(connection, args, source), **given)
        )
    if args.json:
        print_json({"seq": response.seq})
    else:
        print(f"{confirmation} It is entry {response.seq:,} of the tournament's log.")


def named_source(args: Namespace) -> Source | None:
    named = args.tournament
    return (
        read_source(named) if named and (Path(named).is_file() or named.lower().endswith(".toml")) else None
    )


async def find_id(connection: Connection, args: Namespace, source: Source | None) -> str:
    """Finds the tournament that the user named by its file, its id or its name.

    If none was named, it is the only unfinished tournament, or else the only tournament.
    """
    if re.fullmatch("[0-9a-f]{32}", (args.tournament or "").strip().lower()):
        return str(args.tournament.strip().lower())
    known = list((await connection.call(pb.ListTournamentsRequest(page_size=100))).tournaments)
    if source and connection.token:
        id = (await connection.create(source, validate_only=True)).tournament_id
        if any(each.tournament_id == id for each in known):
            return id
    if name := source.definition.plan.name if source else args.tournament:
        for each in known:
            if name_key(each.name) == name_key(name):
                return str(each.tournament_id)
        advice = hint(name, [each.name for each in known]) if known else "None has been run there."
        raise UsageError(f"There is no tournament {quoted(name)}. {advice}")
    running = (await connection.call(pb.ListTournamentsRequest(unfinished=True))).tournaments
    if len(candidates := running or known) != 1:
        names = ", ".join(f"{each.name} ({each.tournament_id})" for each in candidates[:10])
        raise UsageError(
            f"Name a tournament: {names}." if candidates else "No tournament has been run there."
        )
    return str(candidates[0].tournament_id)
