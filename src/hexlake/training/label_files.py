"""Reads files of labels to their end, before any service starts."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import h3.api.basic_int as h3
import pyarrow as pa
import shapely

from hexlake.base.console import plural, say, step, warn
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.reading.cells import CellFile
from hexlake.reading.content import Content
from hexlake.reading.doubts.all import file_doubts
from hexlake.reading.flags import LabelFlags
from hexlake.reading.inputs import find_contents
from hexlake.reading.records import EventFile, open_files
from hexlake.training.columns import CarriedColumns
from hexlake.training.labels import Labels
from hexlake.training.places import PlaceReader
from hexlake.training.shelf import Shelf

_ROWS_PER_BATCH = 25_000
_CELLS_REMEMBERED = 250_000


class LabelFiles:
    def __init__(self, paths: Sequence[Path], flags: LabelFlags, scratch: ExitStack) -> None:
        self.carried = CarriedColumns()

        #: The files' own columns.
        self.columns = Shelf(scratch)
        self._labels = Labels(scratch)
        self._places = Shelf(scratch)
        self._rows = 0
        self._resolutions: set[int] = set()
        with ExitStack() as copies:
            for file in open_files(find_contents(paths, copies), partial(_open, flags, copies)):
                self._read(file)
        if self._rows == self._labels.unusable.total():
            reasons = ", ".join(self._labels.unusable) or "the file has no row"
            hint = "" if flags.cell else " `hexlake load --dry-run` shows how the file reads."
            raise HexlakeError(f"No label has a time and a place ({reasons}).{hint}")

    def located(self, resolution: int, area: str) -> Labels:
        """`area` is well-known text, or empty."""
        if others := self._resolutions - {resolution}:
            raise HexlakeError(
                f"The labels have cells of resolution {min(others)}, and the schema has "
                f"{resolution}. Give cells of that resolution, or coordinates."
            )
        geometry = shapely.from_wkt(area) if area else None
        shapely.prepare(geometry)

        @lru_cache(_CELLS_REMEMBERED)
        def is_served(cell: int) -> bool:
            lat, lng = h3.cell_to_latlng(cell)
            return bool(shapely.intersects_xy(geometry, lng, lat))

        def cell_of(lat: float | None, lng: float | None) -> int | None:
            if lat is None:
                return None
            cell: int = h3.latlng_to_cell(lat, lng, resolution)
            if geometry is None or is_served(cell):
                return cell
            self._labels.unusable["outside_area"] += 1
            return None

        for places in self._places.tables():
            cells = list(map(cell_of, places["lat"].to_pylist(), places["lng"].to_pylist()))
            self._labels.add(places["label_time"], pa.array(cells, pa.int64()), places["product"])
        return self._labels

    def _read(self, file: EventFile) -> None:
        with step(f"Reading {file.name}") as update:
            mapping = file.mapping.describe().replace(" actor = (none),", "")
            is_by_cell = isinstance(file, CellFile)
            say(f"  {file.format}\n  {mapping.replace('point =', 'cell =', is_by_cell)}")
            reader = PlaceReader(file, self._labels.unusable)
            for batch in self.carried.read(file, _ROWS_PER_BATCH):
                self._places.add(reader.places_of(batch))
                self.columns.add(pa.Table.from_batches([batch]))
                self._rows += len(batch)
                update(plural(self._rows, "label"))
        if isinstance(file, CellFile):
            self._resolutions |= file.resolutions
        if any(file.local_times):
            say(f"  Times without a zone were read as {file.flags.timezone}.")
        for doubt in file_doubts(file):
            warn(f"{file.name}: {doubt}")


def _open(flags: LabelFlags, scratch: ExitStack, content: Content) -> EventFile:
    flags = replace(flags, actor="")
    if flags.cell:
        return CellFile(content, flags, scratch)
    try:
        return EventFile(content, flags, scratch)
    except UsageError as error:
        if "--lng" not in str(error):
            raise
        raise UsageError(f"{error}\nIf the labels have an H3 cell, name it with --cell.") from error
