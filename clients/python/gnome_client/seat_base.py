"""What the blocking and asyncio seats share: the requests that they make, and the receipts that they keep."""

import json
import os
import re
import secrets
import uuid
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

import grpc
from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey
from platformdirs import user_data_path

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.game_pb2 import Command
from gnome_api.v1.match_pb2 import Choice, Prompt, Receipt, Update
from gnome_client.errors import CallFailed
from gnome_client.ticket import Ticket

Move = str | Choice | Command
Decide = Callable[[Update], Move]
Keep = Path | str | bool
"""Where receipts are saved: a folder, True for the default one, or False for nowhere."""


class Application:
    """A request to join. It is made only after the header was read, so the host cannot fit its seed to it."""

    def __init__(self, match_id: str, header: bytes, invite: str, name: str, sign: bool) -> None:
        self._header = json.loads(header)
        self._key = SigningKey.generate() if sign else None
        self.request = pb.JoinMatchRequest(
            match_id=match_id,
            invite=invite,
            name=name,
            entropy=secrets.token_hex(32) if self._header["seed_source"] == "host" else "",
            header_hash=sha256(header).hexdigest(),
            public_key=bytes(self._key.verify_key).hex() if self._key else "",
        )

    @property
    def notes(self) -> dict[str, str]:
        """Saved with the join's receipt. A join is not signed, so only the player can tell what they sent."""
        return {"entropy": self.request.entropy, "public_key": self.request.public_key}

    def ticket(self, joined: pb.JoinMatchResponse) -> Ticket:
        key = bytes(self._key).hex() if self._key else ""
        request, host_key = self.request, self._header["host_key"]
        return Ticket(request.match_id, joined.seat, request.header_hash, host_key, joined.seat_token, key)


def receipt_folder(keep: Keep) -> Path | None:
    """Made at once, so that a folder that cannot be written fails before a seat is taken."""
    if keep is False:
        return None
    default = os.environ.get("GNOMES_RECEIPTS") or user_data_path("gnome-rules", False) / "receipts"
    folder = Path(default if keep is True else keep)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class SeatBase:
    """What the sync and asyncio seats share."""

    def __init__(self, ticket: Ticket, folder: Path | None) -> None:
        self.ticket = ticket
        self.receipts: list[Receipt] = []
        name = re.sub(r"[^\w-]", "_", f"{ticket.match_id}-seat{ticket.seat}")
        self.receipt_file = folder and folder / f"{name}.jsonl"
        self._key = SigningKey(bytes.fromhex(ticket.private_key)) if ticket.private_key else None
        self._host_key = VerifyKey(bytes.fromhex(ticket.host_key))
        self._answered = 0

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.ticket.seat} of {self.ticket.match_id}>"

    def _must_answer(self, update: Update) -> bool:
        """Another seat's resignation repeats the open prompt, which is answered only once."""
        prompt = update.snapshot.prompt
        return bool(prompt.choices) and prompt.id > self._answered

    def _needs_text(self, move: Move) -> bool:
        """A signature covers text, and only the server knows how a typed command is written."""
        return isinstance(move, Command) and self._key is not None

    def _command(self, prompt: Prompt, move: Move) -> pb.SubmitCommandRequest:
        request = pb.SubmitCommandRequest(
            request_id=str(uuid.uuid4()), match_id=self.ticket.match_id, prompt_id=prompt.id
        )
        _set_move(request, move)
        request.signature = self._signature(prompt.hash, request.text)
        return request

    def _validation(self, move: Move) -> pb.ValidateCommandRequest:
        _set_move(request := pb.ValidateCommandRequest(match_id=self.ticket.match_id), move)
        return request

    def _preview(self, move: Move) -> pb.PreviewCommandRequest:
        _set_move(request := pb.PreviewCommandRequest(match_id=self.ticket.match_id), move)
        return request

    def _resignation(self) -> pb.ResignMatchRequest:
        signature = self._signature(self.ticket.header_hash, "resign")
        return pb.ResignMatchRequest(match_id=self.ticket.match_id, signature=signature)

    def _signature(self, hash: str, text: str) -> str:
        message = f"gnome/1/move/{hash}/{self.ticket.seat}/{text}".encode()
        return self._key.sign(message).signature.hex() if self._key else ""

    def _keep(self, receipt: Receipt, **notes: str) -> Receipt:
        """A receipt that does not hold would prove nothing later, so the time to complain is now."""
        match_id, seq, hash = self.ticket.match_id, receipt.seq, receipt.hash
        try:
            self._host_key.verify(
                f"gnome/1/receipt/{match_id}/{seq}/{hash}".encode(), bytes.fromhex(receipt.signature)
            )
        except (BadSignatureError, ValueError):
            raise CallFailed(
                grpc.StatusCode.DATA_LOSS, f"The host did not sign its receipt for entry {seq}."
            ) from None
        self.receipts.append(receipt)
        if self.receipt_file:
            line = {"match_id": match_id, "seq": seq, "hash": hash, "signature": receipt.signature}
            with self.receipt_file.open("a", encoding="utf-8") as file:
                file.write(json.dumps(line | {"host_key": self.ticket.host_key} | notes) + "\n")
        return receipt


def text_of(judged: pb.ValidateCommandResponse) -> str:
    """A typed command's text, or the refusal that submitting it would meet."""
    if not judged.legal:
        refusal = judged.refusal
        late = refusal.code in ("NOT_YOUR_TURN", "MATCH_OVER")
        status = grpc.StatusCode.ABORTED if late else grpc.StatusCode.FAILED_PRECONDITION
        raise CallFailed(status, refusal.message, refusal.code, {**refusal.details, "rule": refusal.rule})
    return judged.text


def _set_move(
    request: pb.SubmitCommandRequest | pb.ValidateCommandRequest | pb.PreviewCommandRequest, move: Move
) -> None:
    if isinstance(move, Command):
        request.command.CopyFrom(move)
    else:
        request.text = move if isinstance(move, str) else move.text
