"""Controls who may reach a server at all, with TLS, client certificates and the API key, on every port."""

import hmac
import ssl
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from gnome_core.refusal import Refusal, malformed
from gnome_core.text.phrases import listed
from gnome_server import key_files
from gnome_server.errors import HostCode
from gnome_server.rpc.addresses import CannotListen, is_loopback


class Tls:
    """The files are read and checked once, so that a bad one stops the server from starting and is named."""

    def __init__(self, certificate: Path, key: Path, client_ca: Path | None = None) -> None:
        """With `client_ca`, every client must show a certificate that it issued. Raises Refusal."""
        self.certificate, self.key = _read_pem(certificate, "CERTIFICATE"), _read_pem(key, "PRIVATE KEY")
        self.client_ca = _read_pem(client_ca, "CERTIFICATE") if client_ca else None
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        key_files.load_key_pair(self.context, self.certificate, self.key, certificate, key)
        if self.client_ca:
            self.context.verify_mode = ssl.CERT_REQUIRED
            try:
                self.context.load_verify_locations(cadata=self.client_ca.decode())
            except ssl.SSLError:
                raise malformed(f"The certificate in {client_ca} is damaged.") from None


@dataclass(frozen=True)
class Access:
    api_key: str = field(default="", repr=False)
    tls: Tls | None = None
    insecure: bool = False
    """This lets a server listen beyond loopback without TLS or an API key."""
    host_names: tuple[str, ...] = ()
    """Further names by which a browser may reach a server on loopback, such as a proxy's."""

    @property
    def scheme(self) -> str:
        return "https" if self.tls else "http"

    def check_safe_on(self, host: str) -> None:
        needs = {"TLS (--tls-cert and --tls-key)": self.tls, "an API key (GNOMES_API_KEY)": self.api_key}
        lacking = [need for need, given in needs.items() if not given]
        if lacking and not (self.insecure or is_loopback(host)):
            raise CannotListen(
                f"Other machines can reach {host}, so it needs {listed(lacking)}. "
                "On a network that you trust, --insecure lifts this requirement."
            )

    def check_key(self, given: str) -> None:
        """Compares hashes, so that the time taken does not reveal even the key's length."""
        if self.api_key and not hmac.compare_digest(_hash(given), _hash(self.api_key)):
            problem = "The API key is wrong." if given else 'This server needs its API key, as "x-api-key".'
            raise Refusal(HostCode.BAD_API_KEY, "", problem)


def _read_pem(path: Path, label: str) -> bytes:
    return key_files.as_pem(key_files.read_text(path), path, label)


def _hash(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
