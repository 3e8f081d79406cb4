"""Reads certificates and keys for the server and the command line alike, however an editor saved them.

Every function raises Refusal, with the file's name, if the file cannot be used.
"""

import base64
import ssl
import tempfile
from pathlib import Path
from typing import NoReturn

from gnome_core.refusal import Refusal, malformed
from gnome_core.text.decoding import decoded

MAX_FILE_BYTES = 1024 * 1024

# These object identifiers name RSA, P-256 and P-384 in a certificate. They are the keys that gRPC can use.
_KEY_KINDS = tuple(map(bytes.fromhex, ("06092a864886f70d010101", "06082a8648ce3d030107", "06052b81040022")))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return as_text(file.read(MAX_FILE_BYTES + 1), path)
    except OSError as error:
        raise malformed(f"Cannot read {path}: {error.strerror}.") from None


def as_text(data: bytes, name: Path | str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise malformed(f"{name} is larger than the limit of 1 MiB.")
    try:
        return decoded(data)
    except Refusal:
        raise malformed(f"{name} is not a text file.") from None


def as_pem(text: str, name: Path | str, label: str) -> bytes:
    """Returns the text as OpenSSL needs it. It must hold a block with this label, such as "CERTIFICATE"."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not any(line.startswith("-----BEGIN") and line.endswith(f"{label}-----") for line in lines):
        raise malformed(f"{name} holds no {label.lower()} in PEM form.")
    if any(line.startswith("Proc-Type: 4,ENCRYPTED") for line in lines):
        raise _has_passphrase(name)
    return "".join(f"{line}\n" for line in lines).encode("ascii", "ignore")


def load_key_pair(
    context: ssl.SSLContext,
    certificate: bytes,
    key: bytes,
    certificate_name: Path | str,
    key_name: Path | str,
) -> None:
    """Loads a certificate and its key into the context, which also checks that they belong together.

    A kind of key that OpenSSL takes but gRPC does not is refused, since every handshake would fail.
    """

    def refuse_passphrase() -> NoReturn:
        raise _has_passphrase(key_name)

    try:
        with tempfile.TemporaryDirectory() as folder:  # `ssl` can read a key only from a file.
            (chain := Path(folder) / "chain").write_bytes(certificate + key)
            context.load_cert_chain(chain, password=refuse_passphrase)
    except ssl.SSLError:
        raise malformed(f"{key_name} is not the key of {certificate_name}, or one is damaged.") from None
    first = base64.b64decode(certificate.partition(b"CERTIFICATE-----")[2].partition(b"-----END")[0])
    if not any(kind in first for kind in _KEY_KINDS):
        raise malformed(f"gRPC cannot use the kind of key in {certificate_name}. Use RSA, P-256 or P-384.")


def _has_passphrase(name: Path | str) -> Refusal:
    return malformed(f"{name} has a passphrase. Use a key without one.")
