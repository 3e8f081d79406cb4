"""Addresses to listen on."""


class CannotListen(Exception):
    """The message tells the host what to do about it."""


def joined(host: str, port: int) -> str:
    return f"[{host.strip('[]')}]:{port}" if ":" in host else f"{host}:{port}"


def cannot_listen(host: str, port: int) -> CannotListen:
    return CannotListen(f"Cannot listen on {joined(host, port)}. Is it in use, or not this machine's?")
