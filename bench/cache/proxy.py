"""Makes MinIO as slow as remote object storage, and notes what is read through it."""

import re
import socket
import socketserver
import threading
import time
from contextlib import suppress
from typing import NamedTuple

SECONDS_TO_FIRST_BYTE = 0.02
BYTES_PER_SECOND = 100_000_000

_GET = re.compile(rb"GET /([^ ?]+\.parquet)")
_RANGE = re.compile(rb"(?im)^content-range: bytes (\d+)-(\d+)/(\d+)")
_REQUEST = re.compile(rb"(GET|HEAD|PUT|POST|DELETE) /")


class Read(NamedTuple):
    path: str
    start: int
    end: int
    file_length: int


class SlowProxy(socketserver.ThreadingTCPServer):
    """It passes bytes on unchanged, so that requests keep their signatures."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, storage_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.storage_port = storage_port
        self.reads: list[Read] = []
        self._lock = threading.Lock()
        self._free_at = 0.0

    def take_turn(self, byte_count: int) -> None:
        """All connections share the bandwidth."""
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic()) + byte_count / BYTES_PER_SECOND
            due = self._free_at
        time.sleep(max(0, due - time.monotonic()))


class _Connection(socketserver.BaseRequestHandler):
    server: SlowProxy
    _path: str | None = None

    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", self.server.storage_port)) as storage:
            for end in (storage, self.request):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            answering = threading.Thread(target=self._answer, args=[storage], daemon=True)
            answering.start()
            with suppress(OSError):
                while data := self.request.recv(1 << 16):
                    if _REQUEST.match(data):
                        match = _GET.match(data)
                        self._path = match[1].decode() if match else None
                        time.sleep(SECONDS_TO_FIRST_BYTE)
                    storage.sendall(data)
                storage.shutdown(socket.SHUT_RDWR)

    def _answer(self, storage: socket.socket) -> None:
        with suppress(OSError):
            while data := storage.recv(1 << 19):
                if self._path and (match := _RANGE.search(data[:2000])):
                    first, last, length = map(int, match.groups())
                    self.server.reads.append(Read(self._path, first, last + 1, length))
                    self._path = None
                self.server.take_turn(len(data))
                self.request.sendall(data)
            self.request.shutdown(socket.SHUT_RDWR)
