"""The part of a seat that needs no connection: building and signing requests, and saving receipts."""

import json
import os
import re
import secrets
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from nacl.signing import SigningKey, VerifyKey
from platformdirs import user_data_path

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.game_pb2 import Command
from gnome_api.v1.match_pb2 import Choice, Prompt, Receipt, Snapshot, Update
from gnome_api.v1.tournament_service_pb2 import ForfeitAssignmentRequest
from gnome_client.errors import CallFailed, from_validation
from gnome_client.receipts import ReceiptFile, SeatRequest, check_command, check_signatures, late_note
from gnome_client.ticket import Ticket

R = TypeVar("R", pb.SubmitCommandRequest, pb.ResignMatchRequest)
Move = str | Choice | Command
ChooseMove = Callable[[Update], Move]
ReceiptLocation = Path | str | bool
"""Receipts are saved in the folder given, in the default folder for True, and nowhere for False."""


class JoinAttempt:
    """A request to join, with the private key that goes with it.

    The entropy is drawn after the header has been read, so the host cannot choose its seed to suit it.
    """

    def __init__(self, match_id: str, header: bytes, invite: str, name: str, key: SigningKey | None) -> None:
        self._header = json.loads(header)
        self._key = key
        self.request = pb.JoinMatchRequest(
            match_id=match_id,
            invite=invite,
            name=name,
            entropy=secrets.token_hex(32) if self._header["seed_source"] == "host" else "",
            header_hash=sha256(header).hexdigest(),
            public_key=bytes(self._key.verify_key).hex() if self._key else "",
        )

    def ticket(self, joined: pb.JoinMatchResponse) -> Ticket:
        key = bytes(self._key).hex() if self._key else ""
        request, host_key = self.request, self._header["host_key"]
        return Ticket(request.match_id, joined.seat, request.header_hash, host_key, joined.seat_token, key)


def invite_as_token(invite: str) -> str:
    """A private match shows its header to an invite. Anything else is left for JoinMatch to refuse."""
    return invite.strip() if re.fullmatch(r"invite[0-9]+-[0-9a-f]+", invite.strip()) else ""


def receipt_folder(location: ReceiptLocation) -> Path | None:
    """Creates the folder now, so that a failure to create it comes before the invite is spent."""
    if location is False:
        return None
    default = os.environ.get("GNOMES_RECEIPTS") or user_data_path("gnome-rules", False) / "receipts"
    folder = Path(default if location is True else location)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class SeatBase:
    """The base class of the blocking seat and the asyncio seat."""

    def __init__(self, ticket: Ticket, folder: Path | None) -> None:
        self.ticket = ticket
        self.receipts: list[Receipt] = []
        """One receipt for each of the seat's commands, the join included."""
        self.evidence: list[Receipt] = []
        """Those, and the host's notes of late moves and its signature on the ending, as in the file."""
        name = re.sub(r"[^\w-]", "_", f"{ticket.match_id}-seat{ticket.seat}")
        self.receipt_file = folder and folder / f"{name}.jsonl"
        self._file = ReceiptFile(self.receipt_file) if self.receipt_file else None
        self._unconfirmed: tuple[bytes, str] | None = None
        """The contents and the id of the latest request, until its receipt comes."""
        self._key = SigningKey(bytes.fromhex(ticket.private_key)) if ticket.private_key else None
        self._host_key = VerifyKey(bytes.fromhex(ticket.host_key))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.ticket.seat} of {self.ticket.match_id}>"

    def _needs_text(self, move: Move) -> bool:
        """A signature covers text, and only the server knows how a typed command is written."""
        return isinstance(move, Command) and self._key is not None

    def _submit_request(self, prompt: Prompt, move: Move) -> pb.SubmitCommandRequest:
        request = pb.SubmitCommandRequest(match_id=self.ticket.match_id, prompt_id=prompt.id)
        _set_move(request, move)
        request.signature = self._signature(prompt.hash, request.text)
        return self._with_request_id(request)

    def _validate_request(self, move: Move) -> pb.ValidateCommandRequest:
        _set_move(request := pb.ValidateCommandRequest(match_id=self.ticket.match_id), move)
        return request

    def _preview_request(self, move: Move) -> pb.PreviewCommandRequest:
        _set_move(request := pb.PreviewCommandRequest(match_id=self.ticket.match_id), move)
        return request

    def _resign_request(self) -> pb.ResignMatchRequest:
        signature = self._signature(self.ticket.header_hash, "resign")
        return self._with_request_id(
            pb.ResignMatchRequest(match_id=self.ticket.match_id, signature=signature)
        )

    def _forfeit_request(self, reason: str) -> ForfeitAssignmentRequest:
        signature = self._signature(self.ticket.header_hash, "resign")
        return ForfeitAssignmentRequest(match_id=self.ticket.match_id, reason=reason, signature=signature)

    def _signature(self, hash: str, text: str) -> str:
        message = f"gnome/1/move/{hash}/{self.ticket.seat}/{text}".encode()
        return self._key.sign(message).signature.hex() if self._key else ""

    def _with_request_id(self, request: R) -> R:
        """Gives a request that repeats the last unconfirmed one the same id, which makes it a retry."""
        contents = request.SerializeToString(deterministic=True)
        if self._unconfirmed is None or self._unconfirmed[0] != contents:
            self._unconfirmed = contents, str(uuid.uuid4())
        request.request_id = self._unconfirmed[1]
        return request

    def _confirm(self, sent: SeatRequest, receipt: Receipt) -> Receipt:
        """Keeps the receipt for a request. Raises CallFailed if it is unsigned, or for another command."""
        self._unconfirmed = None
        if isinstance(sent, pb.JoinMatchRequest):
            receipt.entropy, receipt.public_key = sent.entropy, sent.public_key
        self._keep(receipt)
        self.receipts.append(receipt)
        check_command(receipt, self.ticket.seat, sent)
        return receipt

    @contextmanager
    def _keeping_late_note(self, sent: pb.SubmitCommandRequest) -> Iterator[None]:
        try:
            yield
        except CallFailed as failure:
            if note := late_note(failure.details, self.ticket.seat, sent):
                self._keep(note)
            raise

    def _keep_ending(self, snapshot: Snapshot) -> Snapshot:
        if snapshot.HasField("ending"):
            ending = snapshot.ending
            if all(each.end_signature != ending.end_signature for each in self.evidence):
                self._keep(deepcopy(ending))  # A part of a message would keep the whole in memory.
        return snapshot

    def _keep(self, receipt: Receipt) -> None:
        """Checks the host's signatures first, because a receipt that does not verify would prove nothing."""
        receipt.match_id, receipt.host_key = self.ticket.match_id, self.ticket.host_key
        check_signatures(receipt, self._host_key)
        self.evidence.append(receipt)
        if self._file:
            self._file.append(receipt)


def validated_text(validation: pb.ValidateCommandResponse) -> str:
    """Returns a typed command's text, or raises the failure that submitting the command would."""
    if not validation.legal:
        raise from_validation(validation)
    return validation.text


def _set_move(
    request: pb.SubmitCommandRequest | pb.ValidateCommandRequest | pb.PreviewCommandRequest, move: Move
) -> None:
    if isinstance(move, Command):
        request.command.CopyFrom(move)
    else:
        request.text = move if isinstance(move, str) else move.text
