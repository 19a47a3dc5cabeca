"""The few objects that Hexlake reads and writes in the bucket itself."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from hexlake.base import fence
from hexlake.base.errors import HexlakeError


@dataclass(frozen=True)
class Bucket:
    endpoint: str
    name: str
    region: str
    path_style: bool

    #: What to do when it fails.
    advice: str

    #: Without these, the AWS SDK finds keys by itself.
    access_key: str | None = field(default=None, repr=False)
    secret_key: str | None = field(default=None, repr=False)


class Storage:
    """A key is within the bucket. Every method also takes a whole address in its place."""

    def __init__(self, bucket: Bucket, *, may_create: bool = False) -> None:
        from pyarrow.fs import S3FileSystem  # slow to import, and most commands do without

        self._bucket = bucket
        self._files = S3FileSystem(
            access_key=bucket.access_key,
            secret_key=bucket.secret_key,
            region=bucket.region,
            endpoint_override=bucket.endpoint,
            force_virtual_addressing=not bucket.path_style,
            allow_bucket_creation=may_create,
        )

    def create_bucket(self) -> None:
        with self._explained():
            self._files.create_dir(self._bucket.name)

    def put(self, key: str, content: bytes) -> None:
        with self._explained(), self._files.open_output_stream(self._path(key), None) as out:
            out.write(content)

    def get(self, key: str, length: int | None = None) -> bytes:
        """The object, or its first bytes."""
        with self._explained(), self._files.open_input_stream(self._path(key), None) as content:
            return content.read(length)

    def parquet_notes(self, key: str) -> dict[bytes, bytes]:
        """The keys and values in the footer of a Parquet file."""
        from pyarrow.parquet import read_metadata

        with self._explained():
            return read_metadata(self._path(key), filesystem=self._files).metadata or {}

    def find(self, key: str) -> bytes | None:
        """The object, if there is one."""
        with self._explained():
            is_there = self._files.get_file_info(self._path(key)).is_file
        return self.get(key) if is_there else None

    def keys(self, folder: str) -> list[str]:
        """Of all objects below a folder, which need not exist."""
        return sorted(self.modified(folder))

    def modified(self, folder: str) -> dict[str, datetime]:
        """When each object below a folder was written. They are named as the folder was."""
        from pyarrow.fs import FileSelector

        path = self._path(folder)
        with self._explained():
            found = self._files.get_file_info(
                FileSelector(path, allow_not_found=True, recursive=True)
            )
        return {
            folder + info.path.removeprefix(path): datetime.fromtimestamp(info.mtime_ns / 1e9, UTC)
            for info in found
            if info.is_file and info.mtime_ns is not None
        }

    def delete(self, key: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            self._files.delete_file(self._path(key))

    def delete_folder(self, key: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            self._files.delete_dir(self._path(key))

    def empty_folder(self, key: str) -> None:
        """Afterwards the folder exists and holds nothing."""
        with self._explained():
            self._files.create_dir(self._path(key))
            self._files.delete_dir_contents(self._path(key))

    def _path(self, key: str) -> str:
        return key.partition("://")[2] or f"{self._bucket.name}/{key}"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        fence.confirm()
        try:
            yield
        except OSError as error:
            raise HexlakeError(
                f"The object store failed: {error}\n{self._bucket.advice}"
            ) from error
