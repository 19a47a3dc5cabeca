"""Reads labels to their end, and holds them on disk in parts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import h3.api.basic_int as h3
import pyarrow as pa
import shapely

from hexlake.base.console import plural, say, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.inputs import find_contents
from hexlake.reading.records import EventFile, Record
from hexlake.reading.unused_columns import column_doubts
from hexlake.training.columns import CarriedColumns

# Trino holds a part in memory, with all its values.
_ROWS_PER_PART = 250_000
_VALUES_PER_PART = 27_000_000

_ROWS_PER_BATCH = 25_000
_PLACE_TYPES: dict[str, pa.DataType] = {
    "label_time": pa.timestamp("us", "UTC"),
    "lat": pa.float64(),
    "lng": pa.float64(),
    "product": pa.string(),
}
_PLACES = pa.schema(_PLACE_TYPES)


class Part(NamedTuple):
    #: As the table in sql/training/stage.sql. `label` counts the part's rows.
    keys: pa.Table
    columns: pa.Table


class Labels:
    def __init__(self, folder: Path) -> None:
        """`folder` is for temporary files."""
        self.carried = CarriedColumns()
        self.names: list[str] = []
        self.products: set[str] = set()
        self.rows = 0

        #: The labels that can get no features, by reason.
        self.unusable: Counter[str] = Counter()
        self._folder = folder
        self._sizes: list[int] = []

    def read(self, paths: Sequence[Path], flags: ReadingFlags) -> None:
        with ExitStack() as scratch:
            contents = find_contents(paths, scratch)
            for file in [EventFile(each, replace(flags, actor="")) for each in contents]:
                with step(f"Reading {file.name}") as update:
                    mapping = file.mapping.describe().replace(" actor = (none),", "")
                    say(f"  {file.format}\n  {mapping}")
                    records = file.records(Period())
                    for batch in self.carried.read(file, _ROWS_PER_BATCH):
                        self._keep(file, list(islice(records, len(batch))), batch)
                        update(plural(self.rows, "label"))
                if any(file.local_times):
                    say(f"  Times without a zone were read as {flags.timezone}.")
                for doubt in column_doubts(file):
                    warn(f"{file.name}: {doubt}")
        if self.rows == self.unusable.total():
            reasons = ", ".join(self.unusable) or "the file has no row"
            raise HexlakeError(
                f"No label has a time and a place ({reasons}). "
                "`hexlake load --dry-run` shows how the file reads."
            )

    def parts(self, resolution: int, area: str, values_per_label: int) -> Iterator[Part]:
        """`area` is well-known text, or empty."""
        geometry = shapely.from_wkt(area) if area else None
        shapely.prepare(geometry)

        @cache
        def is_served(cell: int) -> bool:
            lat, lng = h3.cell_to_latlng(cell)
            return bool(shapely.intersects_xy(geometry, lng, lat))

        def cell_of(lat: float | None, lng: float | None) -> int | None:
            if lat is None:
                return None
            cell: int = h3.latlng_to_cell(lat, lng, resolution)
            if geometry is None or is_served(cell):
                return cell
            self.unusable["outside_area"] += 1
            return None

        size = min(_ROWS_PER_PART, _VALUES_PER_PART // values_per_label)
        for numbers in self._groups(size):
            places, columns = (
                pa.concat_tables(self._load(f"{kind}-{n}") for n in numbers)
                for kind in ("places", "columns")
            )
            for first in range(0, len(places), size):
                part = places.slice(first, size)
                cells = map(cell_of, part["lat"].to_pylist(), part["lng"].to_pylist())
                keys = {
                    "label": pa.array(range(len(part)), pa.int64()),
                    "label_time": part["label_time"],
                    "cell": pa.array(list(cells), pa.int64()),
                    "product": part["product"],
                }
                is_served.cache_clear()
                yield Part(pa.table(keys), columns.slice(first, size))

    def _groups(self, most_rows: int) -> Iterator[list[int]]:
        """Of batches. One batch alone may have more rows."""
        group: list[int] = []
        for number, size in enumerate(self._sizes):
            if group and size + sum(self._sizes[n] for n in group) > most_rows:
                yield group
                group = []
            group.append(number)
        yield group

    def _keep(self, file: EventFile, records: list[Record], batch: pa.RecordBatch) -> None:
        columns = zip(*(self._place(file, record) for record in records), strict=True)
        places = pa.table(list(map(list, columns)), schema=_PLACES)
        for kind, table in (("places", places), ("columns", pa.Table.from_batches([batch]))):
            path = self._folder / f"{kind}-{len(self._sizes)}"
            with pa.ipc.new_stream(str(path), table.schema) as stream:
                stream.write_table(table)
        self._sizes.append(len(batch))
        self.names = batch.schema.names
        self.rows += len(batch)

    def _load(self, name: str) -> pa.Table:
        return pa.ipc.open_stream((self._folder / name).read_bytes()).read_all()

    def _place(self, file: EventFile, record: Record) -> tuple[object, ...]:
        if record.problem:
            raise HexlakeError(
                f"Row {record.position} of {file.name} is {record.problem.replace('_', ' ')}, so "
                f"its columns cannot be kept. Correct or remove it:\n  {record.payload[:160]}"
            )
        time, lat, lng, product = record.event_time, record.lat, record.lng, record.product or "any"
        if time is None:
            self.unusable["bad_time"] += 1
        elif not record.has_place:
            self.unusable["bad_coordinates"] += 1
        else:
            self.products.add(product)
            return time, lat, lng, product
        return time, None, None, product
