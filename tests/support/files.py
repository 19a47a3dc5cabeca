"""One small sample of events, saved in many ways, and read in this process."""

import csv
import io
import json
import zipfile
from contextlib import ExitStack, redirect_stderr
from datetime import UTC, datetime
from functools import partial

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from hexlake.base.period import Period
from hexlake.config.project import Project
from hexlake.reading.batches import each_record
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.inputs import find_contents, named_files
from hexlake.reading.intake import Intake
from hexlake.reading.records import EventFile, open_files

NAMES = ["timestamp", "Latitude", "LON", "driver_id", "product"]
SAMPLE = [
    (datetime(2024, 3, 1, 9, 5, 7, tzinfo=UTC), 48.85, 2.35, "007", "café €"),
    (datetime(2024, 3, 2, 0, 0, 0, tzinfo=UTC), -33.9, 151.2, "7", None),
    (datetime(2024, 3, 28, 12, 30, 59, tzinfo=UTC), 40.7, -74.01, None, "a, b; c"),
]


def table(time=str, number=str):
    return [NAMES, *([time(t), number(lat), number(lng), *rest] for t, lat, lng, *rest in SAMPLE)]


def objects(**spellings):
    return [dict(zip(NAMES, row, strict=True)) for row in table(number=float, **spellings)[1:]]


def as_csv(rows=None, separator=",", end="\n", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **dialect).writerows(rows or table())
    return text.getvalue().encode(encoding)


def as_json(value=None, encoding="utf-8", **options):
    return json.dumps(value or objects(), ensure_ascii=False, **options).encode(encoding)


def as_json_lines(rows=None, end="\n", encoding="utf-8"):
    return end.join(json.dumps(row, ensure_ascii=False) for row in rows or objects()).encode(
        encoding
    )


def geojson_features():
    return [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [row.pop("LON"), row.pop("Latitude"), 35]},
            "properties": row,
        }
        for row in objects()
    ]


def as_parquet(columns=None):
    columns = columns or dict(zip(NAMES, zip(*SAMPLE, strict=True), strict=True))
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue().to_pybytes()


def as_xlsx(edit=lambda workbook: None, **sheets):
    workbook, sink = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    typed = table(lambda time: time.replace(tzinfo=None), float)
    for name, rows in (sheets or {"Trips": None}).items():
        sheet = workbook.create_sheet(name)
        for row in rows or typed:
            sheet.append(row)
    edit(workbook)
    workbook.save(sink)
    return sink.getvalue()


def as_zip(**members):
    sink = io.BytesIO()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return sink.getvalue()


def read_records(path, **flags):
    with ExitStack() as scratch:
        opener = partial(EventFile, flags=ReadingFlags(**flags), scratch=scratch)
        files = open_files(find_contents([path], scratch), opener)
        return [record for file in files for record in file.records(Period())]


def survey_of(folder, content=None, **flags):
    """The records of this content, or else of the folder, and what `load` warns of or advises."""
    if content is not None:
        (folder / "events").write_bytes(content if isinstance(content, bytes) else content.encode())
    inputs, records, said = named_files([folder]), [], io.StringIO()
    intake = Intake(Project.find(), inputs, ReadingFlags(**flags), side="demand")
    with redirect_stderr(said):
        intake.read(lambda _source, batch: records.extend(each_record(batch)), yes=True)
    warnings = [line for line in said.getvalue().splitlines() if line.startswith("Warning")]
    return records, "\n".join(warnings + [line for s in intake.surveys for line in s.advice])
