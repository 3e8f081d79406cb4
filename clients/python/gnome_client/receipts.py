"""Checks what a host signs, and saves it. docs/log-format.md gives the signed messages."""

import json
import logging
import os
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import grpc
from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey

from gnome_api.v1 import match_service_pb2 as pb
from gnome_api.v1.match_pb2 import Receipt
from gnome_api.v1.tournament_service_pb2 import ForfeitAssignmentRequest
from gnome_client.errors import CallFailed

SeatRequest = pb.JoinMatchRequest | pb.SubmitCommandRequest | pb.ResignMatchRequest | ForfeitAssignmentRequest

_log = logging.getLogger("gnome_client")


def check_signatures(receipt: Receipt, host_key: VerifyKey) -> None:
    """Raises CallFailed unless the host made each signature that is there. An older server makes only one."""
    entry = f"{receipt.match_id}/{receipt.seq}/{receipt.hash}"
    signed = {f"gnome/1/receipt/{entry}": receipt.signature}
    if receipt.command or receipt.command_signature:
        signed[f"gnome/1/command/{entry}/{receipt.command}"] = receipt.command_signature
    if receipt.end_signature:
        signed[f"gnome/1/end/{entry}"] = receipt.end_signature
    try:
        for message, signature in signed.items():
            host_key.verify(message.encode(), bytes.fromhex(signature))
    except (BadSignatureError, ValueError):
        raise _bad_receipt(f"The host did not sign its receipt for entry {receipt.seq}.") from None


def check_command(receipt: Receipt, seat: int, sent: SeatRequest) -> None:
    """Raises CallFailed if the receipt states another command than the one that was sent."""
    if isinstance(sent, pb.JoinMatchRequest):
        expected = f"{seat}/join/{sent.header_hash}/{sent.entropy}/{sent.public_key}/{sent.name}"
    elif isinstance(sent, pb.SubmitCommandRequest):
        # Only the server knows how a typed command is written, so its text cannot be compared.
        text = sent.text if sent.HasField("text") else receipt.command.split("/", 3)[-1]
        expected = f"{seat}/move/{sent.prompt_id}/{text}"
    else:
        expected = f"{seat}/resign"
    if receipt.command not in ("", expected):
        raise _bad_receipt(
            f"The host's receipt for entry {receipt.seq} is for another command than the one that was sent."
        )


def late_note(details: Mapping[str, str], seat: int, sent: pb.SubmitCommandRequest) -> Receipt | None:
    """Returns the host's note of when a late move arrived, if the refusal's details have one."""
    if "command_signature" not in details:
        return None
    digest = sha256(sent.text.encode()).hexdigest()
    try:
        return Receipt(
            seq=int(details["closed_by_seq"]),
            hash=details["closed_by_hash"],
            signature=details["signature"],
            command=f"{seat}/late/{sent.prompt_id}/{details['arrived_at']}/{digest}",
            command_signature=details["command_signature"],
        )
    except (KeyError, ValueError):
        raise _bad_receipt("The host's note of the late move is not well formed.") from None


class ReceiptFile:
    """A file that receipts are appended to. A failure to write must not cost a player the seat or a move."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unsaved: list[bytes] = []

    def append(self, receipt: Receipt) -> None:
        """Logs a warning if the receipt cannot be saved, and tries again with the next one."""
        fields = {field.name: value for field, value in receipt.ListFields()}
        self._unsaved.append(json.dumps(fields).encode() + b"\n")
        try:
            with self._path.open("a+b") as file:
                if file.tell():
                    file.seek(-1, os.SEEK_END)
                    if file.read(1) != b"\n":  # An earlier write was cut short.
                        file.write(b"\n")
                file.writelines(self._unsaved)
        except OSError as error:
            if len(self._unsaved) == 1:
                _log.warning("Receipts cannot be saved in %s: %s. Play goes on.", self._path, error.strerror)
        else:
            self._unsaved.clear()


def _bad_receipt(message: str) -> CallFailed:
    return CallFailed(grpc.StatusCode.DATA_LOSS, message)
