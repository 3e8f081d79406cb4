"""Who may reach a server at all: TLS, client certificates and the API key, alike on every port."""

import hmac
import ssl
import tempfile
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NoReturn

from gnome_core.refusal import Refusal
from gnome_core.text.decoding import decoded
from gnome_core.text.phrases import listed
from gnome_server.errors import HostCode
from gnome_server.rpc.addresses import CannotListen, is_loopback

_MAX_FILE_BYTES = 1024 * 1024


class Tls:
    """Read once and checked, so that a bad file stops the server with its name."""

    def __init__(self, certificate: Path, key: Path, client_ca: Path | None = None) -> None:
        """With `client_ca`, every client must show a certificate that it issued. Raises CannotListen."""
        self.certificate, self.key = _pem(certificate, "CERTIFICATE"), _pem(key, "PRIVATE KEY")
        self.client_ca = _pem(client_ca, "CERTIFICATE") if client_ca else None
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)

        def no_password() -> NoReturn:
            raise CannotListen(f"{key} has a passphrase. Give the server a key without one.")

        try:
            with tempfile.TemporaryDirectory() as folder:  # `ssl` takes a key from nowhere but a file.
                (chain := Path(folder) / "chain").write_bytes(self.certificate + self.key)
                self.context.load_cert_chain(chain, password=no_password)
        except ssl.SSLError:
            raise CannotListen(f"{key} is not the key of {certificate}, or one is damaged.") from None
        if self.client_ca:
            self.context.verify_mode = ssl.CERT_REQUIRED
            try:
                self.context.load_verify_locations(cadata=self.client_ca.decode())
            except ssl.SSLError:
                raise CannotListen(f"The certificate in {client_ca} is damaged.") from None


@dataclass(frozen=True)
class Access:
    api_key: str = field(default="", repr=False)
    tls: Tls | None = None
    insecure: bool = False
    """Lets a server listen beyond loopback without TLS or an API key."""
    host_names: tuple[str, ...] = ()
    """Names besides loopback's own that a browser may use for a server on loopback, as through a proxy."""

    @property
    def scheme(self) -> str:
        return "https" if self.tls else "http"

    def check_fit_for(self, host: str) -> None:
        needs = {"TLS (--tls-cert and --tls-key)": self.tls, "an API key (GNOMES_API_KEY)": self.api_key}
        lacking = [need for need, given in needs.items() if not given]
        if lacking and not (self.insecure or is_loopback(host)):
            raise CannotListen(
                f"Other machines can reach {host}, so it needs {listed(lacking)}. "
                "On a network that you trust, --insecure does without."
            )

    def check_key(self, given: str) -> None:
        """Hashes are compared, so that the time taken tells not even the key's length."""
        if self.api_key and not hmac.compare_digest(_hash(given), _hash(self.api_key)):
            problem = "The API key is wrong." if given else 'This server needs its API key, as "x-api-key".'
            raise Refusal(HostCode.BAD_API_KEY, "", problem)


def read_text(path: Path) -> str:
    """A small file, however an editor saved it. Raises CannotListen."""
    try:
        with path.open("rb") as file:
            if len(data := file.read(_MAX_FILE_BYTES + 1)) > _MAX_FILE_BYTES:
                raise CannotListen(f"{path} is larger than the limit of 1 MiB.")
        return decoded(data)
    except OSError as error:
        raise CannotListen(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise CannotListen(f"{path} is not a text file.") from None


def _pem(path: Path, label: str) -> bytes:
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    if not any(line.startswith("-----BEGIN") and line.endswith(f"{label}-----") for line in lines):
        raise CannotListen(f"{path} holds no {label.lower()} in PEM form.")
    if any(line.startswith("Proc-Type: 4,ENCRYPTED") for line in lines):
        raise CannotListen(f"{path} has a passphrase. Give the server a key without one.")
    return "".join(f"{line}\n" for line in lines).encode("ascii", "ignore")


def _hash(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
