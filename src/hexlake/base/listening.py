"""Opens the port of a server."""

import socket

from hexlake.base.errors import HexlakeError


def listen(host: str, port: int, flags: str) -> socket.socket:
    """Port 0 stands for any free one. `flags` are those that choose the address."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise HexlakeError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another address with {flags}."
        ) from error
