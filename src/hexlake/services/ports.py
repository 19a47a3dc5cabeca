"""Finds a free port for a local service."""

import socket
from collections.abc import Collection

from hexlake.base.errors import HexlakeError
from hexlake.config.endpoints import HOST

# Below the range that the system hands to outgoing connections, so a chosen port stays free.
_SPARE_PORTS = range(20000, 30000)


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        # As the services do, so that a connection which is still closing does not count.
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
            probe.listen()
        except OSError:
            return False
    return True


def choose_port(preferred: int, reserved: Collection[int]) -> int:
    for port in (preferred, *_SPARE_PORTS):
        if port not in reserved and is_free(port):
            return port
    raise HexlakeError(f"No port is free on {HOST}. Stop some other servers and try again.")
