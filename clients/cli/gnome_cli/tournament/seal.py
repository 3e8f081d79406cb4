"""`gnomes tournament seal`, and the checks that keep `run` to what was sealed."""

from argparse import Namespace

from gnome_api.v1.tournament_pb2 import TOURNAMENT_STATUS_SEALED, Tournament
from gnome_cli.errors import UsageError
from gnome_cli.output import print_json
from gnome_cli.tournament.definition_file import Source
from gnome_cli.tournament.location import Connection, connect
from gnome_cli.tournament.notes import Notes
from gnome_cli.tournament.progress import say
from gnome_core.text.phrases import quoted


async def seal(source: Source, args: Namespace) -> None:
    """Prints only the commitment on stdout, so that a script can take it from there."""
    async with connect(args, source, may_create=True) as connection:
        id = (await connection.create(source, validate_only=True)).tournament_id
        earlier = await connection.namesakes(source, id)
        _check_unchanged(source, [each for each in earlier if each.status != TOURNAMENT_STATUS_SEALED])
        sealed = await connection.seal(source.with_hashes())
        Notes(source.path).keep_seeding(source.origins.seeded)
        found = await connection.find(id)
    if args.json:
        print_json({"tournament_id": sealed.tournament_id, "commitment": sealed.commitment})
    else:
        print(sealed.commitment, flush=True)
    for each in earlier:
        say(f"Another version of {source.path} was sealed as {each.commitment}. Publish only one of them.")
    if source.definition.seed:
        say("The file chooses its `seed`, so the draw will still rest on your word.")
    if found and found.beacon:
        say(f"It has already been drawn, with the beacon {quoted(found.beacon)}.")
    else:
        say("Publish this now, and name a public value that is still to come. Give that to `run --beacon`.")


async def check_may_run(connection: Connection, source: Source, id: str, beacon: str | None) -> None:
    """Raises UsageError if running the file would bypass a seal, or abandon an unfinished tournament."""
    found = await connection.find(id)
    if found is None:
        _check_unchanged(source, await connection.namesakes(source, id))
        if beacon:
            raise UsageError(
                f"{source.path} has not been sealed here, so a beacon would prove nothing. Run `gnomes "
                "tournament seal` first, with the same --db or --server, and publish the commitment."
            )
    elif found.status == TOURNAMENT_STATUS_SEALED and not beacon:
        raise UsageError(f"{source.path} is sealed. Give the public value that you announced in --beacon.")


def _check_unchanged(source: Source, namesakes: list[Tournament]) -> None:
    if any(each.status != TOURNAMENT_STATUS_SEALED for each in namesakes):
        raise UsageError(
            f"{source.path} has changed since the unfinished tournament {quoted(namesakes[0].name)} began, "
            "or a file that it names has. Change it back to resume, and add entrants with "
            "`gnomes tournament enter`. To start anew, use another `name` or another --db."
        )
    if namesakes:
        raise UsageError(
            f"{source.path} has changed since it was sealed. Change it back, or seal it again and publish "
            "the new commitment. To run it unsealed, use another `name` or another --db."
        )
