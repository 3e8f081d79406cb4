"""The commands that look at or rule on a tournament that exists."""

import re
from argparse import Namespace
from pathlib import Path

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, print_table
from gnome_cli.tournament import formatting, results
from gnome_cli.tournament.definition_file import Source, read_source
from gnome_cli.tournament.location import Desk, open_desk
from gnome_core.text.phrases import hint, printable, quoted
from gnome_core.tournament.audit import replay
from gnome_core.tournament.plan import name_key

_RULINGS = {
    "pause": (pb.PauseTournamentRequest, "Paused: no new match will start."),
    "resume": (pb.ResumeTournamentRequest, "Resumed."),
    "withdraw": (pb.WithdrawEntrantRequest, "Withdrawn."),
    "disqualify": (pb.DisqualifyEntrantRequest, "Disqualified."),
    "amend": (pb.AmendResultRequest, "Amended."),
}


async def status(args: Namespace) -> None:
    source = _source(args)
    async with open_desk(args, source) as desk:
        log = await desk.export(await _find(desk, args, source))
    summary = results.in_full(*replay(log, rerun=False))
    if args.json:
        print_json(summary)
    else:
        formatting.print_summary(summary)


async def invite(args: Namespace) -> None:
    """From a file it works before the tournament has begun, so that entrants can be ready for it."""
    source = _source(args)
    async with open_desk(args, source, may_create=source is not None) as desk:
        if source:
            found = (await desk.create(source, validate_only=True)).tokens
        else:
            request = pb.ListEntrantTokensRequest(tournament_id=await _find(desk, args, None))
            found = (await desk.operate(request)).tokens
    if not found:
        raise UsageError("The tournament has no entrant with remote = true.")
    tokens = {each.entrant: each.token for each in found}
    chosen = [name for name in tokens if args.entrant is None or name_key(name) == name_key(args.entrant)]
    if not chosen:
        raise UsageError(f"There is no remote entrant {quoted(args.entrant)}. {hint(args.entrant, tokens)}")
    if args.json:
        print_json({"tokens": [{"name": name, "token": tokens[name]} for name in chosen]})
    elif args.entrant:
        print(tokens[chosen[0]])
    else:
        print_table(["name", "token"], [[printable(name), tokens[name]] for name in chosen], left=2)


async def rule(args: Namespace) -> None:
    source, (kind, done) = _source(args), _RULINGS[args.action]
    given = {name: value for name, value in vars(args).items() if name in kind.DESCRIPTOR.fields_by_name}
    async with open_desk(args, source) as desk:
        ruled = await desk.operate(kind(tournament_id=await _find(desk, args, source), **given))
    if args.json:
        print_json({"seq": ruled.seq})
    else:
        print(f"{done} It is entry {ruled.seq:,} of the tournament's log.")


def _source(args: Namespace) -> Source | None:
    named = args.tournament
    return (
        read_source(named) if named and (Path(named).is_file() or named.lower().endswith(".toml")) else None
    )


async def _find(desk: Desk, args: Namespace, source: Source | None) -> str:
    """By its file, its id or its name. With none of them, the only one there is, or that is unfinished."""
    if re.fullmatch("[0-9a-f]{32}", (args.tournament or "").strip().lower()):
        return str(args.tournament.strip().lower())
    known = list((await desk.call(pb.ListTournamentsRequest(page_size=100))).tournaments)
    if source and desk.token:
        id = (await desk.create(source, validate_only=True)).tournament_id
        if any(each.tournament_id == id for each in known):
            return id
    if name := source.definition.plan.name if source else args.tournament:
        for each in known:
            if name_key(each.name) == name_key(name):
                return str(each.tournament_id)
        advice = hint(name, [each.name for each in known]) if known else "None has been run there."
        raise UsageError(f"There is no tournament {quoted(name)}. {advice}")
    running = (await desk.call(pb.ListTournamentsRequest(unfinished=True))).tournaments
    if len(likely := running or known) != 1:
        names = ", ".join(f"{each.name} ({each.tournament_id})" for each in likely[:10])
        raise UsageError(f"Name a tournament: {names}." if likely else "No tournament has been run there.")
    return str(likely[0].tournament_id)
