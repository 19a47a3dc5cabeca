"""What real programs export is read right, or a message names what is in doubt."""

import json
import uuid
from datetime import UTC, datetime, timedelta

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely

from hexlake.base.errors import HexlakeError
from support.files import as_json, as_parquet, as_xlsx, as_zip, read_records, survey_of

TIME = datetime(2023, 7, 14, 0, 5, 9, tzinfo=UTC)
EVENT = (TIME, 52.52, 13.405)
T, PLACE = "2023-07-14T00:05:09Z", "52.52,13.405"
OBJECT = {"time": T, "lat": 52.52, "lng": 13.405}
EPOCH = int(TIME.timestamp())
POINT = shapely.Point(13.405, 52.52)
EXTENDED_WKB = shapely.to_wkb(shapely.set_srid(POINT, 4326), hex=True, include_srid=True)


def as_int96():
    sink = pa.BufferOutputStream()
    table = pa.table({"ts": [TIME.replace(tzinfo=None)], "lat": [52.52], "lng": [13.405]})
    pq.write_table(table, sink, use_deprecated_int96_timestamps=True, store_schema=False)
    return sink.getvalue().to_pybytes()


def apart(day, clock):
    return f"date,time,lat,lng\n{day},{clock},{PLACE}\n"


READ = {
    "midnight with a zone": apart("2023-07-14T00:00:00.000Z", "0:05:09"),
    "midnight of a spreadsheet": apart("7/14/2023 0:00", "00:05:09"),
    "midnight of a portal": apart("07/14/2023 12:00:00 AM", "12:05:09 AM"),
    "midnight as an epoch": apart(1689292800000, "00:05:09"),
    "a day as a float": apart("20230714.0", "00:05:09"),
    "the filler of Access": apart("2023-07-14", "1899-12-30 00:05:09"),
    "a duration of pandas": apart("2023-07-14", "0 days 00:05:09"),
    "past midnight": apart("20230713", "24:05:09"),
    "past midnight in a cell that shows no days": as_xlsx(
        lambda workbook: setattr(workbook["Trips"]["B2"], "number_format", "hh:mm:ss"),
        Trips=[["date", "time", "lat", "lng"], ["2023-07-13", 1 + 309 / 86400, 52.52, 13.405]],
    ),
    "a nested pair that names its order": as_json([{"position": {"time": T, "LatLng": PLACE}}]),
    "a pair whose name has both words": f'time,pickup_lat_lng\n{T},"{PLACE}"',
    "past midnight in a workbook": as_xlsx(
        Trips=[
            ["date", "time", "lat", "lng"],
            [datetime.fromisoformat("2023-07-13"), timedelta(days=1, seconds=309), 52.52, 13.405],
        ]
    ),
    "names in one word": f"pickuptime,pickuplatitude,pickuplongitude\n{T},{PLACE}",
    "a day in one word": f"tripdate,starttime,gpslat,gpslon\n2023-07-14,00:05:09,{PLACE}",
    "a pair that names its order": f'time,latlng\n{T},"{PLACE}"',
    "Spark's quotes": f'note,time,lat,lng\n"say \\"hi\\", \\"5\\"",{T},{PLACE}',
    "a backslash before a closing quote": f'path,time,lat,lng\n"C:\\",{T},{PLACE}',
    "R's table": '"time" "lat" "lng"\n"1" 2023-07-14 00:05:09 52.52 13.405',
    "R's table with tabs": f"time\tlat\tlng\n1\t{T}\t52.52\t13.405",
    "a wrapped header": f'Title\n"Pickup\n\nTime";"Lat\n(deg)";Lon\n{T};52,52;13,405',
    "PostGIS": f"time,the_geom\n{T},{EXTENDED_WKB}",
    "CKAN": as_json({"result": {"fields": [{"id": "time"}], "records": [OBJECT]}}),
    "ArcGIS": as_json(
        {
            "fields": [{"name": "time"}],
            "features": [{"attributes": {"time": EPOCH}, "geometry": {"x": 13.405, "y": 52.52}}],
        },
        indent=1,
    ),
    "Socrata": as_json([{**OBJECT, "location": {"latitude": "52.52", "longitude": "13.405"}}]),
    "pandas' table": pandas.DataFrame([OBJECT]).to_json(orient="table"),
    "one event with an array": as_json({**OBJECT, "items": [{"name": "tea"}]}),
    "NaN in an array": json.dumps([{**OBJECT, "fare": float("nan")}]),
    "INT96": as_int96(),
    "bytes": as_parquet({"time": [T.encode()], "lat": [b"52.52"], "lng": [b"13.405"]}),
    "GeoParquet": as_parquet({"time": [TIME], "geometry": [POINT.wkb]}),
    "GeoParquet's struct": as_parquet({"time": [TIME], "geometry": [{"x": 13.405, "y": 52.52}]}),
    "empty parts": as_zip(**{"0.json": b"", "1.json": as_json([OBJECT]), "2.json": b"[]\n"}),
    "parallel zstd": b"P*M\x18\4\0\0\0size" + pa.compress(as_json([OBJECT]), "zstd", asbytes=True),
}


@pytest.mark.parametrize("content", READ.values(), ids=READ)
def test_what_is_read_without_a_warning(tmp_path, content):
    events, said = survey_of(tmp_path, content)
    assert ([event[3:6] for event in events], said) == ([EVENT], "")


def lines(header, *rows):
    return "\n".join([header, *rows]).format(t=T, p=PLACE, local="2023-07-14 02:05:00")


CLEAN = lines("time,lat,lng", "{t},{p}")
DOUBTED = {
    "--timezone Europe/Berlin changed no time": (as_int96(), {"timezone": "Europe/Berlin"}),
    "--date-order changed nothing": (CLEAN, {"date_order": "dmy"}),
    "--sheet changed nothing": (CLEAN, {"sheet": "July"}),
    "--separator changed nothing": (as_json([OBJECT]), {"separator": ";"}),
    "--encoding changed nothing": (as_int96(), {"encoding": "latin-1"}),
    "--time-format changed nothing": (as_xlsx(), {"time_format": "%d.%m.%Y %H:%M"}),
    "tz has time zones": (lines("time,tz,lat,lng", "{local},CEST,{p}"), {}),
    "utc_offset has time zones": (lines("time,utc_offset,lat,lng", "{local},120,{p}"), {}),
    "city has time zones": (
        lines("time,city,lat,lng", "{local},Europe/London,{p}"),
        {"timezone": "Europe/Berlin"},
    ),
    "second seems to be part": (lines("time,second,lat,lng", "{local},9,{p}"), {}),
    "also times in fix": (lines("ts,fix,lat,lng", f"{{t}},{EPOCH - 9}000,{{p}}"), {}),
    "also times in begin": (lines("date,begin,time,lat,lng", "2023-07-14,9:00,0:20,{p}"), {}),
    "driver_uuid may be one": (lines("time,lat,lng,driver_uuid", "{t},{p},a"), {}),
    "productcode may be one": (lines("time,lat,lng,productcode", "{t},{p},a"), {}),
    "hemispheres in ew": (lines("time,lat,lng,ew", "{t},{p},W"), {}),
    "2.0 were saved as floats": (lines("time,lat,lng,product", "{t},{p},2.0"), {}),
    "1.2345678901234568e+18 look rounded": (
        as_parquet({"ts": [TIME], "lat": [52.5], "lng": [13.4], "actor": [1234567890123456789.0]}),
        {},
    ),
    "1234567890123450000 look rounded": (
        lines("time,lat,lng,actor", *(f"{{t}},{{p}},12345678901234{n}0000" for n in "567")),
        {},
    ),
    "multiples of 64 seconds": (
        lines("time,lat,lng", *(f"{EPOCH // 128 * 128 + 128 * n},{{p}}" for n in range(3))),
        {},
    ),
    "looks like a span of time": (apart("2023-07-14", "08:00-10:00"), {}),
    "is a span of time": (apart("2023-07-14", "15:00-17:00"), {}),
    "has rounded the times": (lines("time,lat,lng", "1.68929e+12,{p}"), {}),
    "give --date 'day_date' --time 'clock'": (
        lines("day_date,clock,lat,lng", "2023-07-14,00:05,{p}"),
        {},
    ),
    "converted part of the column": (
        as_xlsx(
            Trips=[
                ["date", "time", "lat", "lng"],
                [datetime.fromisoformat("2023-12-07"), "10:00", 52.5, 13.4],
                ["13/07/2023", "10:00", 52.5, 13.4],
            ]
        ),
        {},
    ),
    "[52.52, 13.405] is a bare pair": (as_json([{"time": T, "coordinates": [52.52, 13.405]}]), {}),
    "1 place such as lat 1, lng 1 (row 3)": (lines("time,lat,lng", "{t},{p}", "{t},1,1"), {}),
}


@pytest.mark.parametrize("message", DOUBTED)
def test_what_is_doubted(tmp_path, message):
    content, flags = DOUBTED[message]
    assert message in survey_of(tmp_path, content, **flags)[1]


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (lines("time,tz,lat,lng", "{local},UTC,{p}"), {}),
        (lines("time,tz,lat,lng", "{t},Europe/Berlin,{p}"), {}),
        (lines("time,tz,lat,lng", "{local},Europe/Berlin,{p}"), {"timezone": "Europe/Berlin"}),
        (lines("time,lat,lng", "{local} CEST,{p}"), {"timezone": "Europe/Berlin"}),
        (lines("time,minute,lat,lng", "{local},5,{p}"), {}),
        (lines("time,phone,lat,lng", "{t},3125550100,{p}"), {}),
        (lines("time,lat,ns,lng,ew", "{t},52.52,N,13.405,E"), {}),
        (lines("time,lat,lng,driver_uuid", "{t},{p},a"), {"actor": "none"}),
    ],
)
def test_what_is_not_doubted(tmp_path, content, flags):
    assert survey_of(tmp_path, content, **flags)[1] == ""


def test_a_clock_of_digits_is_as_wide_as_the_widest_in_its_column(read):
    content = lines("day,clock,lat,lng", "20230714,1405,{p}", "20230714,235959,{p}")
    records = read(content.encode(), date="day", time="clock")
    assert [f"{record.event_time:%T}" for record in records] == ["00:14:05", "23:59:59"]


def test_hours_past_midnight_follow_the_clock_across_daylight_saving(read):
    [record] = read(apart("2023-03-25", "28:00").encode(), timezone="Europe/Berlin")
    assert record.event_time == datetime(2023, 3, 26, 2, tzinfo=UTC)


def test_a_day_may_be_a_local_midnight_with_a_zone(tmp_path):
    day = pandas.Timestamp("2023-07-14", tz="Europe/Paris")
    content = as_parquet({"date": [day], "time": ["02:05:09"], "lat": [52.52], "lng": [13.405]})
    [event], _ = survey_of(tmp_path, content, timezone="Europe/Paris")
    assert event.event_time == TIME


def test_bytes_that_are_no_text_are_an_id(read):
    ids = [uuid.UUID(int=7).bytes, b"\xff\x01", "é".encode()]
    content = as_parquet({"ts": [TIME] * 3, "lat": [1.5] * 3, "lng": [2.5] * 3, "actor": ids})
    assert [record.actor_id for record in read(content)] == [str(uuid.UUID(int=7)), "ff01", "é"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_a_late_letter_tells_the_encoding(read, encoding, end):
    content = lines("time,lat,lng,product", *["{t},{p},x"] * 40_000, "{t},{p},café") + end
    assert read(content.encode(encoding))[-1].product == "café"


def test_damage_in_utf8_costs_one_row(read):
    content = lines("time,lat,lng,product", "{t},{p},café", "{t},{p},?").encode()
    first, second = read(content.replace(b"?", b"\xe9"))
    assert (first.product, second.problem) == ("café", "malformed")


def test_folders_give_the_day_and_the_product(tmp_path):
    for product in ("a%2Fb", "__HIVE_DEFAULT_PARTITION__"):
        folder = tmp_path / "dt=2023-07-14" / f"product={product}"
        folder.mkdir(parents=True)
        (folder / "part-0").write_text(lines("time,lat,lng", "00:05:09,{p}"))
    events, _ = survey_of(tmp_path)
    assert [(*event[3:6], event.product) for event in events] == [(*EVENT, None), (*EVENT, "a/b")]


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("_delta_log/0.json", "Delta"),
        ("metadata/1.metadata.json", "Iceberg"),
        (".hoodie/1", "Hudi"),
    ],
)
def test_a_tables_folder_is_refused_and_its_files_are_doubted(tmp_path, capsys, log, name):
    (tmp_path / "trips" / log).parent.mkdir(parents=True)
    (tmp_path / "trips" / log).write_text("{}")
    (tmp_path / "trips/part.parquet").write_bytes(as_int96())
    with pytest.raises(HexlakeError, match=f"a table in {name}'s format"):
        read_records(tmp_path)
    assert len(read_records(tmp_path / "trips/*.parquet")) == 1
    assert f"a table in {name}'s format" in capsys.readouterr().err
