"""The entry point, which routes each call to its handler."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import msgspec

from gnome_core.json_shape.games import to_json
from gnome_core.json_shape.writer import Json
from gnome_core.log.signatures import use_verifier
from gnome_core.refusal import Refusal
from gnome_local import lobby, requests, seats, streams
from gnome_local.calls import Call, Input
from gnome_local.matches import Ed25519

_METHODS: dict[str, tuple[Callable[[Call, Any], Iterator[Json]], type[requests.Request]]] = {
    "ListGames": (lobby.list_games, requests.ListGames),
    "CreateMatch": (lobby.create_match, requests.CreateMatch),
    "GetMatch": (lobby.get_match, requests.GetMatch),
    "ListMatches": (lobby.list_matches, requests.ListMatches),
    "JoinMatch": (lobby.join_match, requests.JoinMatch),
    "Rematch": (lobby.rematch, requests.Write),
    "AbortMatch": (lobby.abort_match, requests.AbortMatch),
    "SubmitCommand": (seats.submit_command, requests.SubmitCommand),
    "ValidateCommand": (seats.validate_command, requests.Move),
    "PreviewCommand": (seats.preview_command, requests.Move),
    "ResignMatch": (seats.resign_match, requests.ResignMatch),
    "PlayBot": (seats.play_bot, requests.Request),
    "WatchMatch": (streams.watch_match, requests.WatchMatch),
    "ReplayMatch": (streams.replay_match, requests.ReplayMatch),
    "ExportLog": (streams.export_log, requests.AboutMatch),
    "VerifyLog": (streams.verify_log, requests.VerifyLog),
}


class Host:
    def __init__(self, ed25519: Ed25519) -> None:
        self._ed25519 = ed25519

        # The viewer checks a log once for its verdict, and again for each seat that it replays.
        @lru_cache(maxsize=4096)
        def verifies(key: str, message: bytes, signature: str) -> bool:
            return ed25519.verifies(key, message.decode(), signature)

        use_verifier(verifies)

    def answer(self, input: str) -> str:
        """Takes an `Input` as JSON. Returns the page, and the match if it has to be saved first."""
        call = Call(msgspec.json.decode(input, type=Input), self._ed25519)
        try:
            if call.input.method not in _METHODS:
                raise requests.needs_server(call.input.method)
            handler, kind = _METHODS[call.input.method]
            # A stream's responses are kept if a refusal follows them.
            for response in handler(call, requests.read(call.input.request, kind)):
                call.page.responses.append(response)
        except Refusal as refusal:
            call.page.refusal = to_json(refusal)
        answer: dict[str, object] = {"page": call.page}
        if call.opened and not call.page.refusal:
            answer["botToMove"] = bool(call.opened.bot_to_move)
            if call.opened.saved is not call.input.saved:
                answer["changed"] = call.opened.saved
        return msgspec.json.encode(answer).decode()
