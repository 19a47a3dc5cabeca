"""A file's bytes, whatever it was compressed with."""

import hashlib
import io
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import IO, cast

import filetype
from xopen import xopen

from hexlake.reading.table import UnreadableError

# Events compress to a fifth or a twentieth. What unpacks to more than both of these is a bomb.
MOST_TIMES_LARGER = 200
ALWAYS_UNPACKED_BYTES = 256 << 20

_MOST_LAYERS = 2
_COMPRESSIONS = ("gz", "xz", "bz2", "zst")


def check_unpacked_size(unpacked: int, packed: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MOST_TIMES_LARGER * packed):
        raise UnreadableError(
            f"it unpacks to over {ALWAYS_UNPACKED_BYTES >> 20} MiB and over {MOST_TIMES_LARGER} "
            "times its size. If it really holds events, unpack it first"
        )


@dataclass(frozen=True)
class Content:
    """A file, or a member of an archive. It can be read any number of times."""

    name: str
    open_packed: Callable[[], AbstractContextManager[IO[bytes]]]
    packed_bytes: int

    #: What folders named `key=value` say of all its rows.
    folders: Mapping[str, str | None] = field(default_factory=dict)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with ExitStack() as layers:
            yield self._unpacked(layers)[0]

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For the formats that are read from their end."""
        with ExitStack() as layers:
            stream, is_file = self._unpacked(layers)
            if not is_file:
                copy = layers.enter_context(tempfile.TemporaryFile())
                for block in self._blocks(stream):
                    copy.write(block)
                copy.seek(0)
                stream = copy
            yield stream

    def start(self, count: int) -> bytes:
        with self.open() as stream, _unpacking():
            return stream.read(count)

    def blocks(self) -> Iterator[bytes]:
        """Fails on an archive that is cut off, or unpacks beyond the limit."""
        with self.open() as stream:
            yield from self._blocks(stream)

    def hash(self) -> str:
        """The same for a file and its compressed copies."""
        digest = hashlib.sha256()
        for block in self.blocks():
            digest.update(block)
        return digest.hexdigest()

    def _blocks(self, stream: IO[bytes]) -> Iterator[bytes]:
        size = 0
        with _unpacking():
            while block := stream.read(1 << 20):
                size += len(block)
                check_unpacked_size(size, self.packed_bytes)
                yield block

    def _unpacked(self, layers: ExitStack) -> tuple[IO[bytes], bool]:
        """The stream, and whether it is a plain file."""
        packed = stream = layers.enter_context(self.open_packed())
        for _ in range(_MOST_LAYERS + 1):
            # By the first bytes, because names are often wrong.
            with _unpacking():
                kind = filetype.guess_extension(cast(io.BufferedReader, stream).peek(64))
            if kind not in _COMPRESSIONS:
                return stream, stream is packed and isinstance(packed, io.BufferedReader)
            stream = layers.enter_context(xopen(stream, "rb", threads=0, format=kind))
        raise UnreadableError(f"it is compressed more than {_MOST_LAYERS} times over")


@contextmanager
def _unpacking() -> Iterator[None]:
    """Each compression has errors of its own, which differ by platform."""
    try:
        yield
    except (UnreadableError, OSError):
        raise
    except Exception as error:
        raise UnreadableError(f"it is damaged or cut off ({error})") from error
