"""The calls that list games, and that create, find, join, repeat and abort matches."""

import secrets
from base64 import b64encode
from collections.abc import Iterator
from functools import cache, partial

from gnome_core.bots.builtin import BOTS, bot_name
from gnome_core.engine import referee
from gnome_core.engine.briefing import briefing
from gnome_core.engine.position import Position
from gnome_core.engine.referee import Step
from gnome_core.engine.terms import write_header
from gnome_core.game import AnyGame
from gnome_core.games import GAME_IDS, find_game, revisions
from gnome_core.guide import guide_of
from gnome_core.json_shape.games import read_options, write_for_game
from gnome_core.json_shape.updates import snapshot
from gnome_core.json_shape.writer import Json, write
from gnome_core.log import hashes, lifecycle, statements
from gnome_core.log.records import HOST, SeedSource
from gnome_core.options.files import built_in_armies, descriptions, with_armies
from gnome_core.options.resolve import resolve
from gnome_core.options.toml import read_toml
from gnome_core.refusal import bad_option, malformed
from gnome_core.text.rulebook import headings_in, rules_in
from gnome_core.values import Value
from gnome_local import requests
from gnome_local.calls import Call, no_such_match
from gnome_local.matches import STATUSES, OpenMatch, Saved, wrong_token
from gnome_local.requests import hex_digits

_MAX_SEED_LENGTH = 1024
_MAX_PAGE_SIZE = 500


def list_games(call: Call, request: requests.ListGames) -> Iterator[Json]:
    games = [_describe(id, request.rules or None) for id in GAME_IDS if request.rules in (0, *revisions(id))]
    yield {"games": games, "bots": list(BOTS)}


def create_match(call: Call, request: requests.CreateMatch) -> Iterator[Json]:
    if request.validate_only:
        terms = OpenMatch(_new_match(call, request), call.ed25519).position.terms
        names = [f"seat {seat}" for seat in range(terms.header.seats)]
        yield {"terms": list(map(write, briefing(terms, names)))}
        return
    if call.input.saved is None:
        call.opened = OpenMatch(_new_match(call, request), call.ed25519)
    match = call.match
    call.write("creator", partial(_seat_bots, call))
    invites = ["" if bot else match.token(f"invite{seat}") for seat, bot in enumerate(match.saved.bots)]
    yield {"matchId": match.saved.id, "invites": invites, "ownerToken": match.token("owner")}


def get_match(call: Call, request: requests.GetMatch) -> Iterator[Json]:
    position, viewer = call.match.position, call.match.viewer(call.token)
    yield {
        "header": b64encode(position.terms.header_bytes).decode(),
        "snapshot": snapshot(position, viewer) | call.match.ending(),
        "terms": list(map(write, briefing(position.terms, position.names))) if request.include_terms else [],
    }


def list_matches(call: Call, request: requests.ListMatches) -> Iterator[Json]:
    """A page's token is the number of matches that are older than the page before it."""
    if request.status and request.status not in STATUSES.values():
        raise malformed(f"status is unknown: {request.status}.")
    if len(request.page_token) > 17 or request.page_token.strip("0123456789"):
        raise malformed("page_token is not one that ListMatches gave.")
    game = request.game and find_game(request.game).id
    oldest_first = sorted(call.input.summaries, key=lambda summary: summary["createTime"])
    found = [
        (number, summary)
        for number, summary in enumerate(oldest_first[: int(request.page_token or len(oldest_first))])
        if game in ("", summary["game"]) and request.status in ("", summary["status"])
    ][::-1]
    page = found[: min(request.page_size, _MAX_PAGE_SIZE)]
    more = str(page[-1][0]) if len(found) > len(page) else ""
    yield {"matches": [summary for _, summary in page], "nextPageToken": more}


def join_match(call: Call, request: requests.JoinMatch) -> Iterator[Json]:
    seat = call.match.seat(request.invite.strip(), "invite")
    join = lifecycle.Join(
        request.name,
        hex_digits(request.entropy, "entropy", 32, exact=False),
        hex_digits(request.header_hash, "header_hash", 32) or None,
        hex_digits(request.public_key, "public_key", 32) or None,
    )
    if join.public_key and not call.ed25519.isPublicKey(join.public_key):
        raise malformed("public_key is not an Ed25519 key, so the seat could never sign a move.")

    def make_steps(position: Position) -> list[Step]:
        if position.joins[seat]:
            raise wrong_token("This invite has been used, and an invite works once.")
        return referee.play(position, seat, referee.join_command(position, join), call.now)

    receipt = call.match.receipt(call.write(f"invite{seat}", make_steps), statements.join(seat, join))
    yield {"seat": seat, "seatToken": call.match.token(f"seat{seat}"), "receipt": receipt}


def rematch(call: Call, request: requests.Write) -> Iterator[Json]:
    if call.input.previous is None:
        raise no_such_match(request.match_id)
    old = OpenMatch(call.input.previous, call.ed25519)
    seat, terms, bots = old.seat(call.token), old.position.terms, old.saved.bots
    call.request_id()
    referee.check_over(old.position)
    if call.input.saved is None:
        saved = _first_save(call, terms.game, terms.header.options, (bots[-1], *bots[:-1]), None)
        call.opened = OpenMatch(saved, call.ed25519)
        call.opened.append(_seat_bots(call, call.opened.position), {})
    invite = call.match.token(f"invite{(seat + 1) % len(bots)}")
    yield {"matchId": call.match.saved.id, "invite": invite, "ownerToken": call.match.token("owner")}


def abort_match(call: Call, request: requests.AbortMatch) -> Iterator[Json]:
    if call.match.role(call.token) != "owner":
        raise wrong_token("This call needs the owner's token, which CreateMatch gave.")

    def make_steps(position: Position) -> list[Step]:
        if position.started:
            raise wrong_token("Once play has started, only the operator can abort a match.")
        abort = position.terms.codec.well_formed(lifecycle.Abort(request.reason))
        return referee.play(position, HOST, abort, call.now)

    yield {"receipt": call.match.receipt(call.write("owner", make_steps))}


def _new_match(call: Call, request: requests.CreateMatch) -> Saved:
    game = find_game(request.game, request.rules or None)
    seats = request.seats or game.seat_counts[0]
    scenario = read_toml(request.scenario_text) if request.scenario_text else request.scenario or None
    if request.options and list(request.options) != [game.id]:
        raise malformed(f"The options must be for {game.id}, not {min(request.options)}.")
    typed = read_options(game, request.options) if request.options else None
    options = resolve(game, seats, with_armies(game, scenario, request.armies), *(typed or ()))
    if request.seed == "":
        raise bad_option("seed", "it is empty. Leave it out for a secret one.")
    if (length := len(request.seed or "")) > _MAX_SEED_LENGTH:
        raise malformed(f"seed has {length:,} characters, and the limit is {_MAX_SEED_LENGTH:,}.")
    if len(request.bots) > seats:
        raise bad_option("bots", f"{len(request.bots)} are named, for {seats} seats.")
    bots = (*(bot and bot_name(bot) for bot in request.bots), *[""] * (seats - len(request.bots)))
    return _first_save(call, game, options, bots, request.seed)


def _first_save(
    call: Call, game: AnyGame, options: Value, bots: tuple[str, ...], given_seed: str | None
) -> Saved:
    seed = hashes.seed_from_text(given_seed) if given_seed else secrets.token_bytes(32)
    source = SeedSource.CREATOR if given_seed else SeedSource.HOST
    id, private_key = call.input.match_id, secrets.token_hex(32)
    host_key = call.ed25519.publicKey(private_key)
    header = write_header(game, len(bots), options, seed, source, match_id=id, host_key=host_key)
    return Saved(id, header.decode(), seed, private_key, bots, call.input.now)


def _seat_bots(call: Call, position: Position) -> list[Step]:
    steps = []
    for seat, bot in enumerate(call.match.saved.bots):
        if bot:
            steps.append(referee.advance(position, seat, lifecycle.Join(f"{bot}-{seat}", ""), call.now))
            position = steps[-1].position
    return steps


@cache
def _describe(id: str, rules: int | None) -> Json:
    game = find_game(id, rules)
    guide, headings = guide_of(game), headings_in(game.rulebook)
    return {
        "id": id,
        "title": game.title,
        "seatCounts": game.seat_counts,
        "revision": game.revision,
        "revisions": list(revisions(id)),
        "defaultOptions": write_for_game(id, resolve(game, game.seat_counts[0])),
        "scenarios": list(game.scenarios),
        "armies": list(built_in_armies(game)),
        "descriptions": descriptions(game),
        "rules": [write(rule) | {"heading": headings[rule.id]} for rule in rules_in(game.rulebook)],
        "howToPlay": list(guide.how_to_play),
        "cardHelp": dict(guide.cards),
        "optionHelp": dict(guide.options),
        "defaultMoves": guide.default_moves,
    }
