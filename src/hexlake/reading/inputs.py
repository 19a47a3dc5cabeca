"""Finds the files behind what a user names: folders, patterns, archives and pipes."""

import glob
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from hexlake.base.console import first_few, plural, say, warn
from hexlake.base.errors import UsageError
from hexlake.reading.content import Content, check_unpacked_size
from hexlake.reading.folders import folder_columns, table_among, table_around
from hexlake.reading.table import UnreadableError, reading

ZIP_MAGIC = b"PK\x03\x04"

# In a folder or an archive, these are read. So is a file without an ending, as Hive writes them.
_DATA_NAME = re.compile(
    r"([^.]*|.*\.(csv|tsv|tab|psv|txt|dat|log|(geo|nd)?json[ls]?|(geo)?parquet|pq|xls[xm]?|zip))"
    r"(\.(gz|xz|bz2|zstd?))?|.*\.(gz|xz|bz2|zstd?)",
    re.IGNORECASE,
)
_NOTE_NAME = re.compile(r"(readme|licen[cs]e|changelog)\b.*", re.IGNORECASE)
_NAMES_LISTED = 5

#: Gives what a command reads. Its temporary files last as long as the stack that it is given.
Inputs = Callable[[ExitStack], Iterable[Content]]


def named_files(names: Sequence[Path]) -> Inputs:
    return partial(find_contents, names)


def find_contents(names: Sequence[Path], scratch: ExitStack) -> Iterator[Content]:
    """What has to be copied, such as standard input, lasts as long as `scratch`."""
    paths = [path for name in names for path in _paths(name)]
    if table := table_around(paths):
        warn(f"These are files of a table in {table}'s format, which may keep overwritten rows.")
    for path in paths:
        with reading(path):
            content = _content(path, scratch)
            is_archive = content.start(len(ZIP_MAGIC)) == ZIP_MAGIC
            yield from _members(content, scratch) if is_archive else [content]


def _paths(name: Path) -> list[Path]:
    if name.is_dir():
        with reading(name):
            files = sorted(path.relative_to(name) for path in name.rglob("*") if path.is_file())
            return [name / path for path in _data_files(str(name), files)]
    if not name.exists() and re.search(r"[*?[]", str(name)):
        matches = sorted(map(Path, glob.glob(str(name.expanduser()), recursive=True)))  # noqa: PTH207
        if not matches:
            raise UsageError(f"No file matches {name}.")
        return list(dict.fromkeys(path for match in matches for path in _paths(match)))
    return [name]


def _data_files(place: str, paths: Sequence[PurePath]) -> list[PurePath]:
    if table := table_among(paths):
        raise UnreadableError(
            f"it holds a table in {table}'s format, whose files may keep overwritten and deleted "
            "rows. Export the table, or give Trino a catalog for it and use --query"
        )
    visible = [p for p in paths if not any(part.startswith((".", "_", "~$")) for part in p.parts)]
    data = [p for p in visible if _DATA_NAME.fullmatch(p.name) and not _NOTE_NAME.fullmatch(p.name)]
    if others := [str(path) for path in sorted(set(paths) - set(data))]:
        listed = first_few(others, _NAMES_LISTED)
        say(f"Passing over {plural(len(others), 'file')} in {place}: {listed}")
    if not data:
        raise UnreadableError("it holds no file with a usual ending, such as .csv or .json")
    return data


def _content(path: Path, scratch: ExitStack) -> Content:
    name, folders = str(path), folder_columns(path.absolute())
    if name == "-":
        if sys.stdin.isatty():
            raise UsageError("- reads standard input, so pipe a file into the command.")
        name, path, folders = "standard input", _copy(sys.stdin.buffer, scratch), {}
    elif not path.is_file():
        if path.is_char_device() or path.is_block_device():
            raise UnreadableError("it is a device")
        with path.open("rb") as pipe:
            path = _copy(pipe, scratch)
    return Content(name, lambda: path.open("rb"), path.stat().st_size, folders)


def _copy(stream: IO[bytes], scratch: ExitStack) -> Path:
    copy = scratch.enter_context(tempfile.NamedTemporaryFile(prefix="hexlake-"))  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.flush()
    return Path(copy.name)


def _members(archive: Content, scratch: ExitStack) -> list[Content]:
    """A workbook is a zip archive too, and stays whole."""
    with ExitStack() as opened:
        zipped = opened.enter_context(
            zipfile.ZipFile(opened.enter_context(archive.open_seekable()))
        )
        files = {
            PurePath(entry.filename): entry for entry in zipped.infolist() if not entry.is_dir()
        }
        check_unpacked_size(sum(entry.file_size for entry in files.values()), archive.packed_bytes)
        if PurePath("[Content_Types].xml") in files:
            return [archive]
        if PurePath("mimetype") in files:
            raise UnreadableError("it is an OpenDocument file, so save it as xlsx or CSV")
        scratch.enter_context(opened.pop_all())
    return [
        Content(
            f"{archive.name}/{path}",
            partial(_open_member, zipped, files[path]),
            files[path].compress_size,
            {**archive.folders, **folder_columns(path)},
        )
        for path in _data_files(archive.name, sorted(files))
    ]


@contextmanager
def _open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    try:
        member = archive.open(entry)
    except RuntimeError as error:
        raise UnreadableError(
            "it has a password or a rare compression, so unpack it first"
        ) from error
    with member:
        yield member
