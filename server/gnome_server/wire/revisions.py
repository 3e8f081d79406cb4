"""Finds the rules revision that a request to create a match means."""

from contextlib import suppress

from gnome_api.v1.game_pb2 import Options
from gnome_api.v1.match_service_pb2 import CreateMatchRequest
from gnome_core.game import AnyGame
from gnome_core.games import find_game, revisions
from gnome_core.options.resolve import resolve
from gnome_core.refusal import Refusal
from gnome_server.wire.games import wire_for


def requested_game(request: CreateMatchRequest) -> AnyGame:
    """Without `rules` this is the newest revision, unless the options are an earlier one's, all spelled out.

    A client that has the rules itself sends such options, as `gnomes play` did before it could name a
    revision. It could not follow a match under a newer one.
    """
    game = find_game(request.game, request.rules or None)
    if request.rules or not request.options.WhichOneof("game"):
        return game
    known = (find_game(game.id, each) for each in reversed(revisions(game.id)))
    return next((each for each in known if _has_complete_options(request, each)), game)


def _has_complete_options(request: CreateMatchRequest, game: AnyGame) -> bool:
    arm, given = wire_for(game).options, request.options
    with suppress(Refusal):
        seats = request.seats or game.seat_counts[0]
        complete = resolve(game, seats, None, arm.unpack(given), arm.fields_set(given))
        return Options(**arm.pack(complete)) == given
    return False
