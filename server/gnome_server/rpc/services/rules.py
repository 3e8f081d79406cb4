"""The handlers of RulesService."""

from functools import cache

from gnome_api.v1 import game_pb2
from gnome_api.v1 import rules_service_pb2 as pb
from gnome_core import find_game, game_ids
from gnome_core.bots.builtin import BOTS
from gnome_core.game import AnyGame
from gnome_core.games import revisions
from gnome_core.guide import guide_of
from gnome_core.options.files import built_in_armies, descriptions
from gnome_core.options.resolve import resolve
from gnome_core.text.rulebook import headings_in, rules_in
from gnome_server.wire.games import wire_for


class RulesService:
    DESCRIPTOR = pb.DESCRIPTOR.services_by_name["RulesService"]

    async def list_games(self, request: pb.ListGamesRequest, token: str) -> pb.ListGamesResponse:
        ids = [id for id in game_ids() if request.rules in (0, *revisions(id))]
        games = [_describe(find_game(id, request.rules or None)) for id in ids]
        return pb.ListGamesResponse(games=games, bots=BOTS)


@cache
def _describe(game: AnyGame) -> pb.Game:
    guide, headings = guide_of(game), headings_in(game.rulebook)
    return pb.Game(
        id=game.id,
        title=game.title,
        seat_counts=game.seat_counts,
        revision=game.revision,
        revisions=revisions(game.id),
        default_options=game_pb2.Options(**wire_for(game).options.pack(resolve(game, game.seat_counts[0]))),
        scenarios=game.scenarios,
        armies=built_in_armies(game),
        descriptions=descriptions(game),
        rules=[
            pb.Rule(id=rule.id, mark=rule.mark, text=rule.text, heading=headings[rule.id])
            for rule in rules_in(game.rulebook)
        ],
        how_to_play=guide.how_to_play,
        card_help=dict(guide.cards),
        option_help=dict(guide.options),
        default_moves=guide.default_moves,
    )
