import bz2
import gzip
import json
import lzma
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hexlake.errors import HexlakeError, UsageError
from hexlake.period import Period
from hexlake.reading.columns import ColumnFlags, choose_columns
from hexlake.reading.records import EventFile

TIME = datetime(2024, 3, 1, 10, 0, 0, 123456, tzinfo=UTC)
EXPECTED = [(TIME, 48.85, 2.35, "007", "van"), (TIME, -33.9, 151.2, None, None)]
NAMES = ["timestamp", "Latitude", "LON", "driver_id", "product"]
COMPRESSIONS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": lambda content: pa.compress(content, "zstd", asbytes=True),
}


def as_csv(separator=",", end="\n"):
    rows = [NAMES, *([str(value or "") for value in row] for row in EXPECTED)]
    return "".join(separator.join(row) + end for row in rows).encode()


def as_json_lines():
    rows = [dict(zip(NAMES, row, strict=True)) for row in EXPECTED]
    return "\n".join(json.dumps(row, default=str) for row in rows).encode()


def as_parquet(time_type=None):
    columns = dict(zip(NAMES, map(pa.array, zip(*EXPECTED, strict=True)), strict=True))
    columns["timestamp"] = columns["timestamp"].cast(time_type or pa.timestamp("ns", "Asia/Tokyo"))
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink)
    return sink.getvalue().to_pybytes()


@pytest.fixture
def read(tmp_path):
    def read(content, zone="UTC", **flags):
        (tmp_path / "events").write_bytes(content)
        file = EventFile(tmp_path / "events", ColumnFlags(**flags), ZoneInfo(zone))
        return list(file.records(Period()))

    return read


@pytest.mark.parametrize("compress", COMPRESSIONS.values(), ids=COMPRESSIONS)
@pytest.mark.parametrize("write", [as_csv, as_json_lines, as_parquet])
def test_every_format_and_compression_reads_the_same(read, write, compress):
    assert [record[3:] for record in read(compress(write()))] == EXPECTED


@pytest.mark.parametrize(("separator", "end"), [(";", "\r\n"), ("\t", "\r"), ("|", "\n\n")])
def test_separators_line_ends_and_a_byte_order_mark(read, separator, end):
    assert [record[3:] for record in read(b"\xef\xbb\xbf" + as_csv(separator, end))] == EXPECTED


def test_a_parquet_time_without_a_zone_is_local(read):
    assert read(as_parquet(pa.timestamp("us")), "Europe/Paris")[0].event_time == TIME.replace(
        hour=9
    )


def test_columns_by_number_mean_no_header(read):
    [record] = read(b"x;1709287200;1.5;2.5\n", time="2", lat="3", lng="4", actor="1")
    assert record[3:] == (TIME.replace(microsecond=0), 1.5, 2.5, "x", None)


def test_a_stray_quote_costs_one_line_and_positions_stay_true(read):
    records = read(
        b'time,lat,lng,note\nt,1,2,"two\nlines"\nt,1,2,"stray\nt,3,4,x\nt,5,6,"y"\nt,1,2,3,4'
    )
    assert [(r.position, r.problem, r.lat) for r in records] == [
        (2, None, 1),
        (4, "malformed", None),
        (5, None, 3),
        (6, None, 5),
        (7, "malformed", None),
    ]


@pytest.mark.parametrize("length", [65_535, 65_536, 65_537, 65_538, 131_075, 400_000])
def test_the_limit_on_a_line(read, length):
    long = b"t,1,2,".ljust(length, b"x")
    records = read(b"time,lat,lng,note\r\n" + long + b"\r\nt,3,4,\r\n")
    problem = "too_large" if length > 65_536 else None
    assert [(r.position, r.problem) for r in records] == [(2, problem), (3, None)]
    assert len(records[0].payload) == min(length, 65_536)


def test_json_values_of_the_wrong_kind(read):
    lines = [
        b'{"time": 1709287200, "at": {"lat": "1.5", "lng": 2}, "actor": 12345678901234567890123}',
        b'{"time": [], "at": {"lat": true, "lng": 1e999}, "product": "late"}',
        b'{"actor": ["a"]}',
        b'{"actor": "\\ud800"}',
        b"[" * 20_000,
        b"null",
    ]
    records = read(b"\n".join(lines))
    assert records[0][4:] == (1.5, 2, "12345678901234567890123", None)
    assert records[1][2:] == (None, None, None, None, None, "late")
    assert [record.problem for record in records[2:]] == ["malformed"] * 4


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "it is empty"),
        (gzip.compress(as_csv() * 1000)[:-20], "damaged or cut off"),
        (COMPRESSIONS["zstd"](as_csv() * 1000)[:-5], "damaged or cut off"),
        (as_parquet()[:-10], "damaged or cut off"),
        (b"\x7fELF\x00\x00", "neither CSV"),
    ],
    ids=["empty", "gzip", "zstd", "parquet", "binary"],
)
def test_an_unreadable_file(read, content, reason):
    with pytest.raises(HexlakeError, match=reason):
        read(content)


@pytest.mark.parametrize(
    ("columns", "flags", "message"),
    [
        ("time pickup_lat dropoff_lat lng", {}, "pickup_lat and dropoff_lat each fit lat"),
        ("time lat lng driver_id rider_id", {}, "or give --actor none"),
        ("when lat lng", {}, "Name it with --time"),
        ("time lat lng", {"actor": "who"}, "--actor names 'who', which is no column"),
        ("time lat lat lng", {}, "2 columns are named lat"),
        ("time lat lng", {"lat": "lng"}, "three different columns"),
    ],
)
def test_columns_are_never_guessed(columns, flags, message):
    with pytest.raises(UsageError, match=message):
        choose_columns("file", columns.split(), ColumnFlags(**flags), "UTC")


@pytest.mark.parametrize("marker", ["\\N", "NULL", "NaN", "NA", "<NA>", " "])
def test_a_marker_of_a_missing_value_is_no_actor(read, marker):
    assert read(f"time,lat,lng,actor\nt,1,2,{marker}".encode())[0].actor_id is None


def test_a_parquet_struct_reads_like_nested_json(read):
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"ts": [TIME], "loc": [{"lat": 1.5, "lon": 2.5, "z": 0}]}), sink)
    assert read(sink.getvalue().to_pybytes())[0][3:6] == (TIME, 1.5, 2.5)
