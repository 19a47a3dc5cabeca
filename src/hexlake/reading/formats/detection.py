"""Tells a file's format from its content."""

import re
from itertools import islice

from hexlake.reading.columns import count_matches
from hexlake.reading.content import Content
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats.delimited import DelimitedTable
from hexlake.reading.formats.json_document import JsonDocumentTable
from hexlake.reading.formats.json_lines import JsonLinesTable
from hexlake.reading.formats.json_objects import fields_of, flattened
from hexlake.reading.formats.parquet import MAGIC, ParquetTable
from hexlake.reading.inputs import ZIP_MAGIC
from hexlake.reading.table import (
    MAX_RECORD_BYTES,
    MAX_VALUE_BYTES,
    EmptyFileError,
    Table,
    UnreadableError,
)
from hexlake.reading.text import Text

_LINES_SAMPLED = 50
_COLLECTION = re.compile(
    r'''"type"\s*:\s*"FeatureCollection"|"features"\s*:\s*\[\s*\{\s*"(type|geometry)"'''
)
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old or protected Excel file, so save it as xlsx or CSV",
    rb"(?s).{257}ustar": "a tar archive, so unpack it and name the folder",
    rb"(\xef\xbb\xbf)?\s*<(\?xml|!DOCTYPE|html|kml|gpx)": "XML or HTML, so save it as CSV",
}


def open_table(content: Content, flags: ReadingFlags) -> Table:
    start = content.start(512)
    if start.startswith(MAGIC):
        return ParquetTable(content)
    if start.startswith(ZIP_MAGIC):
        from hexlake.reading.formats.workbook import WorkbookTable  # slow to import

        return WorkbookTable(content, flags)
    for magic, advice in _OTHER_FORMATS.items():
        if re.match(magic, start):
            raise UnreadableError(f"it is {advice}")
    text = Text(content, flags.encoding, MAX_VALUE_BYTES if flags.select else MAX_RECORD_BYTES)
    lines = [
        line.text for line in islice((n for n in text.lines() if n.text.strip()), _LINES_SAMPLED)
    ]
    opening = "".join(lines[:5]).lstrip()
    if re.fullmatch(r"(\[\s*\]\s*)?", opening):
        raise EmptyFileError(content.name)
    if "\0" in lines[0]:
        raise UnreadableError("it is neither CSV, JSON, Parquet nor xlsx")
    if re.match(r"\[\s*([][{]|$)", opening) or _COLLECTION.search(text.start(4096)):
        return JsonDocumentTable(text, flags)
    if _are_json_lines(lines, flags):
        return JsonLinesTable(text)
    if opening.startswith("{"):
        return JsonDocumentTable(text, flags)
    text.longest_record = MAX_RECORD_BYTES
    return DelimitedTable(content.name, text, flags)


def _are_json_lines(lines: list[str], flags: ReadingFlags) -> bool:
    objects = [
        found for line in lines if line[0] in "{ " and (found := fields_of(line)) is not None
    ]
    if len(lines) == 1:
        return bool(objects) and not _is_envelope(objects[0], flags)
    # In a document with one event to a line, all but the last end with a comma.
    if any(line.rstrip().endswith(("},", "[", "{")) for line in lines[:2]) and len(objects) < 2:
        return False
    return 2 * len(objects) >= len(lines) or (bool(objects) and lines[0].lstrip().startswith("{"))


def _is_envelope(fields: dict[str, object], flags: ReadingFlags) -> bool:
    """Whether a file's only object has its events in an array, and is not itself one."""
    firsts = [value[0] for value in fields.values() if isinstance(value, list) and value]
    members = [flattened(first) for first in firsts if isinstance(first, dict)]
    if count_matches(list(fields), flags) < 3:
        return bool(members)
    return any(count_matches(list(member), flags) == 3 for member in members)
