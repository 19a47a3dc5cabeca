"""Single records that are odd or broken."""

from datetime import UTC, datetime

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.errors import UsageError
from hexlake.reading.places import parse_degrees, parse_point
from support.files import as_csv, as_parquet
from support.lake import CHECKOUT

TIME = datetime(2024, 3, 1, 10, 0, 0, 123456, tzinfo=UTC)

degrees = st.floats(-180, 180)


@pytest.mark.parametrize(("zone", "hour"), [(None, 9), ("Asia/Tokyo", 10)])
def test_a_parquet_time_without_a_zone_is_local(read, zone, hour):
    times = pa.array([TIME]).cast(pa.timestamp("ns", zone))
    [record] = read(as_parquet({"ts": times, "lat": [1], "lng": [2]}), timezone="Europe/Paris")
    assert record.event_time == TIME.replace(hour=hour)


def test_columns_by_number_mean_no_header(read):
    [record] = read(b"x;1709287200;1.5;2.5\n", time="2", lat="3", lng="4", actor="1")
    assert record[3:8] == (TIME.replace(microsecond=0), 1.5, 2.5, "x", None)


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
    assert records[0][4:8] == (1.5, 2, "12345678901234567890123", None)
    assert records[1][2:8] == (None, None, None, None, None, "late")
    assert [record.problem for record in records[2:]] == ["malformed"] * 4


@pytest.mark.parametrize(("depth", "problem"), [(64, None), (65, "malformed")])
def test_the_limit_on_nesting(read, depth, problem):
    deep = b'{"a": ' + b"[" * (depth - 1) + b"]" * (depth - 1) + b"}"
    assert read(b'{"time": 1, "lat": 1, "lng": 1}\n' + deep)[1].problem == problem


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"actor": "who"}, "--actor names 'who', which is no column"),
        ({"lat": "lon"}, "must be in different columns"),
        ({"point": "lon", "lat": "lon"}, "either --point"),
        ({"point_order": "lat-lng"}, "goes with --point"),
        ({"separator": "::"}, "one character"),
        ({"encoding": "hex"}, "is no encoding"),
    ],
)
def test_a_wrong_flag(read, flags, message):
    with pytest.raises(UsageError, match=message):
        read(as_csv(), **flags)


@pytest.mark.parametrize("marker", ["\\N", "NULL", "NaN", "NA", "<NA>", " "])
def test_a_marker_of_a_missing_value_is_no_actor(read, marker):
    assert read(f"time,lat,lng,actor\nt,1,2,{marker}".encode())[0].actor_id is None


def test_a_parquet_struct_reads_like_nested_json(read):
    content = as_parquet({"ts": [TIME], "loc": [{"lat": 1.5, "lon": 2.5, "z": 0}]})
    assert read(content)[0][3:6] == (TIME, 1.5, 2.5)


@given(degrees, st.sampled_from(["{!r}", " {:+.17e} ", "{:.25f}°"]), st.sampled_from(".,"))
def test_every_spelling_of_a_number_gives_it_back(number, spelling, mark):
    text = spelling.format(number).replace(".", mark)
    assert parse_degrees(text) == pytest.approx(number, abs=1e-24, rel=0)


@given(
    degrees, degrees, st.sampled_from(["POINT({} {})", "point z ({} {} 3)", "[{}, {}]", "{}; {}"])
)
def test_every_spelling_of_a_point_gives_it_back(first, second, spelling):
    assert parse_point(spelling.format(first, second)) == (first, second)


@pytest.mark.parametrize("text", ["48.850.123", "1,234.5", "1_0", "-48.8 S", "48.8 E", "nan", "٤٨"])
def test_what_is_no_latitude(text):
    assert parse_degrees(text, "NS") is None


@pytest.mark.parametrize("line", (CHECKOUT / "tests/cases/points.tsv").read_text().splitlines()[1:])
def test_points(line):
    text, *pair = line.split("\t")
    assert parse_point(text) == tuple(None if part == "none" else float(part) for part in pair)


@given(st.text("0123456789+-.,;eE ()[]POINT°NS", max_size=30) | st.binary(max_size=30))
def test_no_value_raises(value):
    for number in (parse_degrees(value, "NS"), *parse_point(value)):
        assert number is None or abs(number) < float("inf")
