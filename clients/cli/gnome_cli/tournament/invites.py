"""`gnomes tournament invite`, and the tokens and links that `run` and `enter` print too."""

import socket
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from gnome_api.v1 import tournament_service_pb2 as pb
from gnome_api.v1.tournament_pb2 import EntrantToken
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json, print_table
from gnome_cli.tournament.definition_file import Source
from gnome_cli.tournament.location import Connection, connect
from gnome_cli.tournament.notes import Invited, Notes, WebPort
from gnome_cli.tournament.progress import say
from gnome_cli.tournament.rulings import find_id, named_source
from gnome_core.text.phrases import hint, printable, quoted
from gnome_core.tournament.plan import name_key
from gnome_server.hosting.tournaments.assignments import person_link


async def invite(args: Namespace) -> None:
    """Prints each remote entrant's token and each person's link. Given a file, it works before the start."""
    source = named_source(args)
    async with connect(args, source, may_create=source is not None) as connection:
        if source:
            id, found = await _tokens_for_file(connection, source)
        else:
            found = await listed_tokens(connection, id := await find_id(connection, args, None))
    if not found:
        raise UsageError("The tournament has no entrant with remote = true or person = true.")
    chosen = [
        each for each in found if args.entrant is None or name_key(each.entrant) == name_key(args.entrant)
    ]
    if not chosen:
        advice = hint(args.entrant, [each.entrant for each in found])
        raise UsageError(f"There is no remote entrant or person {quoted(args.entrant)}. {advice}")
    add_links(chosen, id, args, source)
    if args.json:
        print_json({"tokens": [{"name": each.entrant, **token_keys(each)} for each in chosen]})
    elif args.entrant:
        print(chosen[0].link or chosen[0].token)
    else:
        heading = "link or token" if any(each.link for each in chosen) else "token"
        rows = [[printable(each.entrant), each.link or each.token] for each in chosen]
        print_table(["name", heading], rows, left=2)


def token_keys(token: EntrantToken) -> dict[str, str]:
    return {"token": token.token} | ({"link": token.link} if token.link else {})


async def listed_tokens(connection: Connection, id: str) -> Sequence[EntrantToken]:
    listed: pb.ListEntrantTokensResponse = await connection.call_as_operator(
        pb.ListEntrantTokensRequest(tournament_id=id)
    )
    return listed.tokens


def add_links(tokens: Sequence[EntrantToken], id: str, args: Namespace, source: Source | None) -> None:
    """Sets each person's link to the address that people can reach, as far as that is known."""
    people = [each for each in tokens if each.person]
    if people and (url := args.web_url or _web_url(people[0].link, args, source)):
        for each in people:
            each.link = person_link(url, id, each.token)


def note_invited(source: Source, id: str) -> None:
    with suppress(OSError):  # The file's folder may be read-only, and the tokens are good all the same.
        Notes(source.path).add(Invited(id))


async def warn_if_tokens_changed(connection: Connection, source: Source, id: str) -> None:
    """Call this before the tournament has been created."""
    for last in Notes(source.path).read(Invited)[-1:]:
        if last.tournament_id != id and not await connection.find(last.tournament_id):
            say(
                f"Warning: {source.path}, or its database, has changed since the last `invite`, and so has "
                "every token and link. Send the new ones, or change it back and add entrants with `enter`."
            )


async def _tokens_for_file(connection: Connection, source: Source) -> tuple[str, Sequence[EntrantToken]]:
    validated = await connection.create(source, validate_only=True)
    if await connection.find(id := validated.tournament_id):
        return id, await listed_tokens(connection, id)
    for begun in (await connection.namesakes(source, id))[:1]:
        say(
            f"{source.path} has changed since {quoted(begun.name)} began, and these are the tokens that it "
            "began with. Change the file back, and add entrants with `gnomes tournament enter`."
        )
        return begun.tournament_id, await listed_tokens(connection, begun.tournament_id)
    if validated.tokens:
        await warn_if_tokens_changed(connection, source, id)
        say(f"These hold only while {source.path} stays as it is. To add an entrant, use `enter`.")
        note_invited(source, id)
    return id, validated.tokens


def _web_url(served: str, args: Namespace, source: Source | None) -> str:
    if served:
        url = urlsplit(served)
        # A server that listens on every address does not know by which name it is reached.
        everywhere = args.server and url.hostname in ("0.0.0.0", "::")
        host = f"{args.server.rpartition('/')[2].rpartition(':')[0]}:{url.port}" if everywhere else url.netloc
        return f"{url.scheme}://{host}"
    if args.server:
        say("The server has no web page, so there are no links. Start it with --web-port, or give --web-url.")
        return ""
    if source is None:
        say("No server is running, so name the tournament's file to get the people's links.")
        return ""
    say("The page is not being served now. The next `gnomes tournament run` of this file serves it.")
    return f"http://127.0.0.1:{_reserved_port(Notes(source.path))}"


def _reserved_port(notes: Notes) -> int:
    if (port := notes.web_port()) is None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            notes.add(WebPort(port := free.getsockname()[1]))
    return port
