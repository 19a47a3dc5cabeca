"""However the sample is saved, it reads as the clean one does, or a message names the cause."""

import bz2
import csv
import gzip
import json
import lzma
from datetime import datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
import shapely

from hexlake.base.errors import HexlakeError
from support.files import (
    NAMES,
    SAMPLE,
    as_csv,
    as_json,
    as_json_lines,
    as_parquet,
    as_xlsx,
    as_zip,
    geojson_features,
    objects,
    read_records,
    table,
)

COMPRESSIONS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": lambda content: pa.compress(content, "zstd", asbytes=True),
    "zip": lambda content: as_zip(**{"a/data.csv": content, "__MACOSX/._data.csv": b"\0"}),
}
TITLES = [["Trips, by time"], ["Exported", "2024-04-01 10:00", "", "", ""], [], ["", "", ""]]
BY_NUMBER = {"time": "1", "lat": "2", "lng": "3", "actor": "4", "product": "5"}
NEW_YORK = ZoneInfo("America/New_York")


def values(records):
    return [record[3:8] for record in records]


def comma(number):
    return str(number).replace(".", ",")


def with_point(spell):
    rows = [[row[0], spell(row[1], row[2]), *row[3:]] for row in table()[1:]]
    return [["time", "Location", "driver_id", "product"], *rows]


def split_times():
    rows = [[t.date(), t.time(), *rest] for t, *rest in SAMPLE]
    return [["Date", "Time", *NAMES[1:]], *rows]


def show_id_padded(workbook):
    workbook["Trips"]["D2"].value = 7
    workbook["Trips"]["D2"].number_format = "000"
    workbook["Trips"]["D3"].value = 7


@pytest.mark.parametrize("compress", COMPRESSIONS.values(), ids=COMPRESSIONS)
@pytest.mark.parametrize("write", [as_csv, as_json_lines, as_json, as_parquet])
def test_formats_and_compressions(read, write, compress):
    assert values(read(compress(write()))) == SAMPLE


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("write", [as_csv, as_json_lines, as_json])
def test_encodings(read, write, encoding):
    assert values(read(write(encoding=encoding))) == SAMPLE


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("number", [str, comma])
@pytest.mark.parametrize(("titles", "end"), [([], "\r"), (TITLES, "\r\n"), ([], "\n\n")])
@pytest.mark.parametrize("flags", [{}, BY_NUMBER], ids=["header", "numbers"])
def test_layouts(read, separator, number, titles, end, flags):
    rows = titles + table(number=number)[bool(flags) :]
    assert values(read(as_csv(rows, separator, end), **flags)) == SAMPLE


@pytest.mark.parametrize("write", [as_csv, lambda rows: as_xlsx(Trips=rows)], ids=["csv", "xlsx"])
@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%dT%H:%M:%S.000000000+00",
        "%Y/%-m/%-d %-H:%M:%S UTC",
        "%Y.%m.%d. %H.%M.%S",
        "%-d.%-m.%Y %-H:%M:%S",
        "%d/%m/%y %H:%M:%S",
        "%-m/%-d/%Y %-I:%M:%S\u202f%p",
        "%-m/%-d/%y, %-I:%M:%S%P",
        "%d-%b-%y %I.%M.%S.000 %p",
        "%B %-d, %Y at %-I:%M:%S %p",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a %b %d %Y %H:%M:%S GMT+0000 (Coordinated Universal Time)",
        "%d/%b/%Y:%H:%M:%S %z",
        "%Y%m%dT%H%M%SZ",
    ],
)
def test_spellings_of_times(read, write, spelling):
    assert values(read(write(table(lambda time: time.strftime(spelling))))) == SAMPLE


FORMS = {
    "all quoted": (as_csv(quoting=csv.QUOTE_ALL), {}),
    "Excel's hint": (b"sep=;\n" + as_csv(separator=";"), {}),
    "spaces": (as_csv([[v or "NULL" for v in row] for row in table(datetime.isoformat)], " "), {}),
    "another separator": (as_csv(separator="~"), {"separator": "~"}),
    "another encoding": (as_csv(encoding="iso-8859-15"), {"encoding": "iso-8859-15"}),
    "trailing separators": (as_csv([[*NAMES, "", ""], *table()[1:]]), {}),
    "an index column": (as_csv([[n or "", *row] for n, row in enumerate(table())]), {}),
    "loose names": (
        as_csv([[" Event Time", "LAT ", "Long", "Driver ID", "PRODUCT"], *table()[1:]]),
        {},
    ),
    "numbers beside a header": (as_csv(), BY_NUMBER),
    "date apart": (as_csv(split_times()), {}),
    "a format": (as_csv(table("{:%Hh%M %S %j %Y}".format)), {"time_format": "%Hh%M %S %j %Y"}),
    "Excel's days": (
        as_csv(table(lambda t: t.timestamp() / 86400 + 25569)),
        {"time_format": "excel"},
    ),
    "abbreviations": (
        as_csv(table(lambda time: f"{time.astimezone(NEW_YORK):%F %T %Z}")),
        {"timezone": "America/New_York"},
    ),
    "hemispheres": (
        as_csv(
            [NAMES]
            + [
                [t, f"{abs(a)}° {'NS'[a < 0]}", f"{abs(o)}{'EW'[o < 0]}", *r]
                for t, a, o, *r in SAMPLE
            ]
        ),
        {},
    ),
    "WKT": (as_csv(with_point("POINT ({1} {0})".format)), {}),
    "reversed WKT": (as_csv(with_point("POINT({} {})".format)), {"point_order": "lat-lng"}),
    "a pair": (
        as_csv(with_point("({},{})".format)),
        {"point": "location", "point_order": "lat-lng"},
    ),
    "PostGIS": (as_csv(with_point(lambda a, o: shapely.Point(float(o), float(a)).wkb_hex)), {}),
    "GeoJSON in CSV": (
        as_csv(with_point('{{"type": "Point", "coordinates": [{1}, {0}]}}'.format)),
        {},
    ),
    "indented array": (as_json(indent=2), {}),
    "one to a line": (b"[\n" + as_json_lines(end=",\n") + b"\n]", {}),
    "wrapped": (as_json({"count": 3, "tags": ["a"], "data": objects(), "next": None}), {}),
    "wrapped and indented": (as_json({"meta": {"a": 1}, "data": objects()}, indent=1), {}),
    "jq's output": (b"\n".join(as_json(row, indent=2) for row in objects()), {}),
    "nested": (as_json_lines([{"payload": row} for row in objects()], "\r\n"), {}),
    "epoch nanoseconds": (as_json_lines(objects(time=lambda t: int(t.timestamp()) * 10**9)), {}),
    "GeoJSON": (as_json({"type": "FeatureCollection", "features": geojson_features()}), {}),
    "GeoJSON, type last": (
        as_json({"features": geojson_features(), "type": "FeatureCollection"}, indent=1),
        {"time": "properties.timestamp", "point": "geometry"},
    ),
    "GeoJSON lines": (as_json_lines(geojson_features()), {}),
    "xlsx": (as_xlsx(), {}),
    "xlsx, gzipped": (gzip.compress(as_xlsx()), {}),
    "xlsx, zipped": (as_zip(**{"trips.xlsx": as_xlsx()}), {}),
    "xlsx, padded id": (as_xlsx(show_id_padded), {}),
    "xlsx, titles": (as_xlsx(Notes=[["Made by", "us"]], Trips=TITLES + table(number=comma)), {}),
    "xlsx, no header": (as_xlsx(Trips=table(number=float)[1:]), BY_NUMBER),
    "xlsx, date apart": (as_xlsx(Trips=split_times()), {}),
    "xlsx, a sheet": (as_xlsx(March=None, April=table()[:2]), {"sheet": "march"}),
}


@pytest.mark.parametrize(("content", "flags"), FORMS.values(), ids=FORMS)
def test_other_forms(read, content, flags):
    assert values(read(content, **flags)) == SAMPLE


def dated(*dates):
    return as_csv([NAMES[:3], *([f"{date} 10:00", 1.5, 2.5] for date in dates)])


REFUSED = {
    "day or month": (dated("03/01/2024", "03/02/2024"), "--date-order dmy or --date-order mdy"),
    "day or year": (dated("24/03/01", "24/03/13"), "--date-order dmy or --date-order ymd"),
    "mixed orders": (dated("13/01/2024", "01/13/2024"), "and others only"),
    "no header": (as_csv(table()[1:]), "no header.*\n.*2 = 48.85"),
    "pickup and dropoff": (
        b"time,pickup_lat,pickup_lng,dropoff_lat,dropoff_lng",
        "pickup_lat and dropoff_lat each fit lat. Choose with --lat",
    ),
    "two points": (b"time,pickup_point,dropoff_point", "each fit point"),
    "two actors": (b"time,lat,lng,driver_id,rider_id", "or give --actor none"),
    "no time": (b"when,lat,lng", "Name it with --time"),
    "no date": (b"time,lat,lng\n10:00,1.5,2.5", "only the time of day"),
    "a name twice": (b"time,lat,lat,lng", "2 columns are named lat"),
    "two sheets": (as_xlsx(March=None, April=None), "--sheet: March, April"),
    "two arrays": (as_json({"a": objects(), "b": objects()}), 'both "a" and "b"'),
    "by columns": (as_json({"time": {"0": 1}}, indent=1), "orient='records'"),
    "empty": (b"", "it is empty"),
    "cut gzip": (gzip.compress(as_csv() * 1000)[:-20], "damaged or cut off"),
    "cut zstd": (COMPRESSIONS["zstd"](as_csv() * 1000)[:-5], "damaged or cut off"),
    "cut Parquet": (as_parquet()[:-10], "damaged or cut off"),
    "cut xlsx": (as_xlsx()[:-100], "damaged or cut off"),
    "cut UTF-16": (as_csv(encoding="utf-16")[:-1], "damaged or cut off"),
    "cut array": (as_json(indent=1)[:-30], "broken or cut off at line 2"),
    "other Office": (as_zip(**{"[Content_Types].xml": b"<"}), "no xlsx workbook"),
    "old Excel": (b"\xd0\xcf\x11\xe0" + bytes(600), "save it as xlsx or CSV"),
    "binary": (b"\x7fELF\x00\x00", "neither CSV"),
    "deep": (b"[" * 100_000, "deeper than 64 levels"),
    "one long line": (b"x" * 100_000, "longer than 65,536 bytes"),
    "one long value": (b'[{"a": "' + b"x" * (40 << 20), "longer than 16 MiB"),
    "bomb": (gzip.compress(bytes(8 << 20)) * 100, "unpacks to over 256 MiB"),
    "wrapped thrice": (gzip.compress(gzip.compress(gzip.compress(as_csv()))), "more than 2 times"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_what_is_refused(read, content, message):
    with pytest.raises(HexlakeError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("dates", "flags", "first"),
    [
        (["03/01/2024"] * 5000 + ["03/13/2024"], {}, "2024-03-01"),
        (["03/01/2024"] * 5000 + ["13/03/2024"], {}, "2024-01-03"),
        (["03/01/2024", "13/13/2024"], {"date_order": "mdy"}, "2024-03-01"),
        (["03/01/2024", "01/13/2024"] + ["13/01/2024"] * 101, {}, "2024-01-03"),
        (["03/03/2024"], {}, "2024-03-03"),
        (["24/03/01"], {"date_order": "ymd"}, "2024-03-01"),
    ],
    ids=["month first", "day first", "flag", "one typing error", "no difference", "year first"],
)
def test_the_whole_file_settles_the_order_of_dates(read, dates, flags, first):
    assert str(read(dated(*dates), **flags)[0].event_time.date()) == first


def test_a_long_array_is_read_across_blocks(read):
    rows = [
        {"time": 1709287200 + n, "lat": n / 1e5, "lng": 2, "actor": "é" * (n % 50)}
        for n in range(20_000)
    ]
    records = read(json.dumps([*rows, 12345, {"note": "x" * 300_000}]).encode())
    assert [(r.lat, r.actor_id or "") for r in records[:-2]] == [
        (r["lat"], r["actor"]) for r in rows
    ]
    assert [record[:3:2] for record in records[-2:]] == [
        (20_001, "malformed"),
        (20_002, "too_large"),
    ]


def test_folders_and_patterns(tmp_path):
    parts = {"a.csv": as_csv(table()[:2]), "day=2/b.json.gz": gzip.compress(as_json(objects()[1:]))}
    others = {"README.txt": b"x", "_SUCCESS": b"", "day=2/.b.crc": b"x", "map.png": b"x"}
    for name, content in (parts | others).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert values(read_records(tmp_path)) == SAMPLE
    assert values(read_records(tmp_path / "**/*.gz")) == SAMPLE[1:]
    with pytest.raises(HexlakeError, match="No file matches"):
        read_records(tmp_path / "*.tsv")
