"""The messages that hosts and seats sign with Ed25519. Keys, hashes and signatures are in hex."""

from gnome_core.values import Seat, Value


class Receipt(Value, forbid_unknown_fields=False, omit_defaults=True):
    """The host's signed statement that entry `seq` of a match has this hash."""

    match_id: str
    seq: int
    hash: str
    signature: str
    host_key: str = ""
    entropy: str | None = None
    """On the receipt for a join, a player may note the entropy that they sent. The host does not sign it."""
    public_key: str | None = None
    """A player may note the key that they sent in the same way. An empty note says that they sent none."""

    def is_signed_by(self, host_key: str) -> bool:
        return verifies(host_key, receipt_message(self.match_id, self.seq, self.hash), self.signature)


def receipt_message(match_id: str, seq: int, hash: str) -> bytes:
    return f"gnome/1/receipt/{match_id}/{seq}/{hash}".encode()


def end_message(match_id: str, seq: int, hash: str) -> bytes:
    return f"gnome/1/end/{match_id}/{seq}/{hash}".encode()


def move_message(prompt_hash: str, seat: Seat, text: str) -> bytes:
    return f"gnome/1/move/{prompt_hash}/{seat}/{text}".encode()


def verifies(public_key: str, message: bytes, signature: str) -> bool:
    # The imports are inside the functions so that a match without signatures never loads libsodium.
    from nacl.exceptions import BadSignatureError
    from nacl.signing import VerifyKey

    try:
        VerifyKey(bytes.fromhex(public_key)).verify(message, bytes.fromhex(signature))
    except (BadSignatureError, ValueError):
        return False
    return True


def is_public_key(public_key: str) -> bool:
    from nacl.bindings import crypto_core_ed25519_is_valid_point

    return crypto_core_ed25519_is_valid_point(bytes.fromhex(public_key))


class Signer:
    def __init__(self, private_key: bytes) -> None:
        from nacl.signing import SigningKey

        self._key = SigningKey(private_key)
        self.public_key = bytes(self._key.verify_key).hex()

    def sign(self, message: bytes) -> str:
        return self._key.sign(message).signature.hex()

    def receipt(self, match_id: str, seq: int, hash: str) -> Receipt:
        return Receipt(match_id, seq, hash, self.sign(receipt_message(match_id, seq, hash)), self.public_key)
