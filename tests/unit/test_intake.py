"""What `load` says about a file, before it needs a service."""

import gzip
import subprocess

import pytest

from support.files import as_csv, table

ROME = ["--time", "2", "--point", "3", "--actor", "1"]


@pytest.fixture
def load(offline):
    def load(rows, *flags, header=("time", "lat", "lng"), **options):
        (offline.folder / "events.csv").write_bytes(as_csv([header, *rows]))
        result = offline.run("load", "events.csv", "--side", "demand", *flags, **options)
        return result.stdout + result.stderr

    return load


def test_mostly_bad_rows_stop_a_load_and_a_replay(load, offline):
    error = load([(45352.5, 48.85, 2.35)] * 2 + [("2024-03-01 10:00", 48.85, 2.35)], status=1)
    for part in ("2 rows (bad_time 2) of 3", "row 2, bad_time: 45352.5,", "--time-format excel"):
        assert part in error
    assert "Most rows" in offline.run("replay", "events.csv", "--side", "demand", status=1).stderr


@pytest.mark.parametrize(
    ("place", "warning"),
    [
        ((151.2, -33.9), "look swapped: lat 151.2, lng -33.9 is near a pole or beyond it"),
        ((-74.01, 40.7), "give --lat 'lng' --lng 'lat'"),
        ((6_250_000.5, 261_000.5), "look like metres"),
        ((0.8526, 0.041), "look like radians"),
        ((40.4, -3.7), None),
    ],
)
def test_doubtful_coordinates(load, place, warning):
    output = load([("2024-07-01 10:00+02", *place)], "--dry-run")
    assert (warning in output) if warning else ("Warning" not in output)


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ("trip_start,dropoff_time,lat,lng", "{t},{t},48.85,2.35", "also times in trip_start"),
        ("pickup_at,updated_timestamp,lat,lng", "{t},{t},48.85,2.35", "each fit time"),
        ("time,pickup_location,lat,lng", "{t},POINT(2.3 48.8),48.85,2.35", "has other places"),
        ("time,location,lat,lng", "{t},POINT(2.35 48.85),48.85,2.35", None),
        ("date,time,lat,lng", "2024-03-01,1970-01-01 14:30:00,48.85,2.35", "give --date 'date'"),
        ("date,time,lat,lng", "2024-03-01,{t},48.85,2.35", None),
        ("date,hour,lat,lng", "01/31/2024 12:00:00 AM,7,48.85,2.35", "all midnight"),
        ("date,time,half,lat,lng", "2024-03-01,2:05,PM,48.85,2.35", "half has AM or PM"),
        ("time,lat,ns,lon,ew", "{t},33.45,S,70.66,W", "hemispheres in ns and ew"),
        ("date,time,lat,lng", "2024-03-01,14:05.3,48.85,2.35", "refused without --yes"),
        ("time,lat,lng", "time,lng,lat\n{t},2.35,48.85", "line 2 is a second header"),
        ("time,lat,lng,note", '{t},48.85,2.35,"a\n{t},48.85,2.35,b"', "stray quote"),
        ("time,lat,lng", "2024-03-01 10:00,48.85,2.35\n2024-03-08 10:00,48.85,2.35", None),
        ("time,lat,lng", "2024-03-01 10:00,48.85,2.35\n2023-03-01 10:00,48.85,2.35", "(row 5) and"),
        ("time,lat,lng,actor", "{t},48.85,2.35," + "a" * 513, "at most 512 characters"),
        ("note,time,lat,lng", '"a\nb",{t},48.85,2.35', None),
        ("time,lat_lng", '{t},"48.85, 2.35"', None),
    ],
)
def test_no_column_is_misread_in_silence(offline, header, row, message):
    line = row.format(t="2024-03-01 10:00")
    (offline.folder / "events.csv").write_text(f"{header}\n{line}\n{line}\n")
    result = offline.run("load", "events.csv", "--side", "demand", "--dry-run", status=None)
    if message:
        assert message in result.stderr + result.stdout
    else:
        assert (result.returncode, "Warning" in result.stderr) == (0, False)


@pytest.mark.parametrize(
    "row", [b"2024-03-01T00:00:00.000,14:30", b"2024-03-01,1970-01-01 14:30:00"]
)
def test_a_date_and_a_time_of_day_lose_their_fillers(read, row):
    [record] = read(b"date,time,lat,lng\n" + row + b",48.85,2.35\n", date="date")
    assert record.event_time.isoformat() == "2024-03-01T14:30:00+00:00"


def test_daylight_saving_is_counted(load):
    times = ["2016-11-06 01:30", "2016-11-06 01:31", "2016-03-13 02:30", "2016-03-13 03:30"]
    output = load([(t, 40.7, -74.01) for t in times], "--dry-run", "--timezone", "America/New_York")
    assert "2 in an hour that daylight saving repeats" in output
    assert "1 in an hour that daylight saving skips" in output


def test_output_is_utf8_in_an_ascii_locale(load):
    rows, header = [("2024-03-01 10:00", 48.85, 2.35, "é")], ("time", "lat", "lng", "product")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "é" in load(rows, "--dry-run", header=header, **ascii_only)


def test_standard_input(offline):
    result = subprocess.run(
        [*offline.program, "load", "-", "--side", "demand", "--dry-run"],
        input=gzip.compress(as_csv(table("{:%d.%m.%Y %H:%M}".format), ";")),
        env=offline.env,
        cwd=offline.folder,
        capture_output=True,
        check=True,
    )
    assert b"standard input: time = timestamp, lat = Latitude, lng = LON" in result.stdout
    assert b"2024-03-01 09:05 to 2024-03-28 12:30" in result.stdout
    assert b"in the order dmy" in result.stderr


def test_rome_needs_its_flags(offline, shared_data):
    command = ["load", shared_data / "rome_taxi_pings.csv", "--side", "supply", "--dry-run"]
    assert "3 = POINT(41.88" in offline.run(*command, status=2).stderr
    assert "give --point-order lat-lng" in offline.run(*command, *ROME).stderr
    result = offline.run(*command, *ROME, "--point-order", "lat-lng")
    assert "5,000 rows" in result.stdout
    assert "Warning" not in result.stderr


def test_the_sparse_parquet_file(offline, shared_data):
    result = offline.run(
        *("load", shared_data / "nyc_taxi_vinum.parquet", "--side", "demand", "--dry-run"),
        *("--lat", "pickup_latitude", "--lng", "pickup_longitude"),
    )
    assert "bad_coordinates" in result.stdout
    estimate = int(result.stdout.partition("about ")[2].split()[0].replace(",", ""))
    assert estimate == pytest.approx(2e9, rel=0.2)
    assert "--yes" in result.stderr
