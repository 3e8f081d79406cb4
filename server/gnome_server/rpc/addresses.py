"""Checks and binds the addresses that a server listens on."""

import ipaddress
import re
import socket
from collections.abc import Sequence


class CannotListen(Exception):
    """The server cannot start. The message tells the operator what to do about it."""


def joined(host: str, port: int) -> str:
    return f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    """The only name that counts as loopback is "localhost", since DNS can change for any other."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_known_host(header: str, names: Sequence[str] | None) -> bool:
    """Checks a `Host` header, to stop DNS rebinding. If `names` is None, any host is accepted.

    A site that points its own name at loopback still sends that name in the header.
    """
    host = re.sub(r":\d*$", "", header).lower()
    return names is None or is_loopback(host) or host in names or header.lower() in names


def listening_socket(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:  # On "::", gRPC accepts IPv4 too, so the other ports do the same.
        return socket.create_server((host.strip("[]"), port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError):
        raise cannot_listen(host, port) from None


def cannot_listen(host: str, port: int) -> CannotListen:
    return CannotListen(f"Cannot listen on {joined(host, port)}. Is it in use, or not this machine's?")
