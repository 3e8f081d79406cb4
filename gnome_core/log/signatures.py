"""The messages that hosts and seats sign with Ed25519. Keys, hashes and signatures are in hex."""

from collections.abc import Callable

from gnome_core.values import Seat, Value

Verify = Callable[[str, bytes, str], bool]
"""Takes a public key, a message and a signature. It returns False for a malformed key or signature."""

_SIGNATURE_BYTES = 64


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
    command: str = ""
    """What the host says that it received from the seat, in one of the forms in docs/log-format.md."""
    command_signature: str = ""
    end_signature: str = ""
    """If the entry ended the match, this is the signature of the log's closing line."""

    def is_signed_by(self, host_key: str) -> bool:
        return verifies(host_key, receipt_message(self.match_id, self.seq, self.hash), self.signature)


def receipt_message(match_id: str, seq: int, hash: str) -> bytes:
    return f"gnome/1/receipt/{match_id}/{seq}/{hash}".encode()


def command_message(match_id: str, seq: int, hash: str, statement: str) -> bytes:
    return f"gnome/1/command/{match_id}/{seq}/{hash}/{statement}".encode(errors="surrogatepass")


def end_message(match_id: str, seq: int, hash: str) -> bytes:
    return f"gnome/1/end/{match_id}/{seq}/{hash}".encode()


def move_message(prompt_hash: str, seat: Seat, text: str) -> bytes:
    return f"gnome/1/move/{prompt_hash}/{seat}/{text}".encode()


def verifies(public_key: str, message: bytes, signature: str) -> bool:
    """Raises ModuleNotFoundError if nothing can check it, since either answer could be a wrong verdict."""
    return _verify(public_key, message, signature)


def use_verifier(verify: Verify) -> None:
    """Replaces PyNaCl where it cannot be installed. `verify` must accept exactly what libsodium accepts."""
    global _verify
    _verify = verify


def _verify_with_pynacl(public_key: str, message: bytes, signature: str) -> bool:
    # The imports are inside the functions so that a match without signatures never loads libsodium.
    try:
        from nacl.exceptions import BadSignatureError
        from nacl.signing import VerifyKey
    except ModuleNotFoundError as error:
        advice = "Checking a signature needs PyNaCl. Install it with `pip install pynacl`."
        raise ModuleNotFoundError(advice, name=error.name) from None

    try:
        VerifyKey(bytes.fromhex(public_key)).verify(message, bytes.fromhex(signature))
    except (BadSignatureError, ValueError):
        return False
    return True


_verify: Verify = _verify_with_pynacl


def is_public_key(public_key: str) -> bool:
    from nacl.bindings import crypto_core_ed25519_is_valid_point

    return crypto_core_ed25519_is_valid_point(bytes.fromhex(public_key))


class Signer:
    def __init__(self, private_key: bytes) -> None:
        from nacl.bindings import crypto_sign, crypto_sign_seed_keypair

        public_key, self._key = crypto_sign_seed_keypair(private_key)
        self._sign = crypto_sign
        self.public_key = public_key.hex()

    def sign(self, message: bytes) -> str:
        return self._sign(message, self._key)[:_SIGNATURE_BYTES].hex()

    def receipt(self, match_id: str, seq: int, hash: str, statement: str = "", ends: bool = False) -> Receipt:
        """Also signs the statement of what was received, if there is one, and the ending if `ends` is set."""
        entry = match_id, seq, hash
        return Receipt(
            *entry,
            self.sign(receipt_message(*entry)),
            self.public_key,
            command=statement,
            command_signature=self.sign(command_message(*entry, statement)) if statement else "",
            end_signature=self.sign(end_message(*entry)) if ends else "",
        )
