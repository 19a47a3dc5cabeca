"""`--select`: the manual's examples, the suggested ones, and what a query may not do."""

import json
import re
import shlex
from datetime import UTC, datetime

import h3
import pytest

from hexlake.base.errors import HexlakeError, UsageError
from support.files import (
    SAMPLE,
    as_csv,
    as_json,
    as_json_lines,
    as_parquet,
    as_xlsx,
    geojson_features,
    survey_of,
    table,
)
from support.lake import CHECKOUT

TIME = datetime(2023, 7, 14, 9, 5, tzinfo=UTC)
T, EPOCH = "2023-07-14T09:05:00Z", int(TIME.timestamp())
CELL = h3.latlng_to_cell(52.52, 13.405, 15)
VEHICLE = {
    "timestamp": str(EPOCH),
    "position": {"latitude": 52.52, "longitude": 13.405},
    "vehicle": {"id": "v"},
}
# Longer than a record may be without a query.
SNAPSHOT = {"header": {"note": "x" * 70_000}, "entity": [{"id": "e", "vehicle": VEHICLE}]}

# By a word of the manual's first column.
FILES = {
    "`year`": "year,month,day,hour,minute,lat,lng\n2023,7,14,9,5,52.52,13.405",
    "latitudeE7": as_json(
        {"locations": [{"timestamp": T, "latitudeE7": 525200000, "longitudeE7": 134050000}]}
    ),
    "H3": f"time,hex_id\n{T},{CELL}",
    "address": f'time,Block_Location\n{T},"1 Main St\nTown\n(52.52, 13.405)"',
    "products": as_json_lines([{"time": T, "lat": 52.52, "lng": 13.405, "product": ["tea"]}]),
    "GBFS": as_json(
        {"data": {"bikes": [{"bike_id": "b", "lat": 52.52, "lon": 13.405}]}, "last_updated": EPOCH}
    ),
    "GTFS": as_json_lines([SNAPSHOT | {"header": {}}, {"entity": []}]),
    "zones": "timestamp,timezone,lat,lng\n2023-07-14 11:05:00,Europe/Berlin,52.52,13.405",
    "slots": "order_date,delivery_time,lat,lng\n2023-07-14,09:05-13:00,52.52,13.405",
    "Placeholders": f"time,lat,lng\n{T},52.52,13.405\n{T},-1,-1",
    "hemispheres": f"time,lat,N/S,lng,E/W\n{T},52.52,North,13.405,East\n{T},1.5,South,2.5,West",
    "two arrays": as_json({side: [{"time": T, "lat": 52.52, "lng": 13.405}] for side in "ab"}),
}
MANUAL = re.findall(
    r"(?m)^\| (.*) \| `(SELECT .*)` \|$", (CHECKOUT / "docs/loading.md").read_text()
)
EVENT = (TIME, pytest.approx(52.52, abs=1e-5), pytest.approx(13.405, abs=1e-5))


def test_the_manual_has_its_examples():
    assert len(MANUAL) == 10


@pytest.mark.parametrize(("title", "query"), MANUAL, ids=[title for title, _ in MANUAL])
def test_the_manuals_example(tmp_path, title, query):
    [content] = [content for word, content in FILES.items() if word in title]
    events, said = survey_of(tmp_path, content, select=query)
    assert ([event[3:6] for event in events], said) == ([EVENT], "")


@pytest.mark.parametrize("kind", sorted(FILES.keys() - {"zones", "slots", "Placeholders"}))
def test_a_refusal_suggests_a_query_that_loads_the_file(tmp_path, kind):
    try:
        said = survey_of(tmp_path, FILES[kind])[1]
    except HexlakeError as error:
        said = str(error).removesuffix(". Nothing was stored.")
    [query] = shlex.split(re.search(r"as in --select (.*)", said)[1])
    assert survey_of(tmp_path, select=query)[0][0][3:6] == EVENT


@pytest.mark.parametrize(
    "content",
    [as_csv(), as_json_lines(), as_json(), as_parquet(), as_xlsx(), as_json(geojson_features())],
    ids=["CSV", "JSON Lines", "JSON", "Parquet", "xlsx", "GeoJSON"],
)
def test_selecting_everything_changes_no_event_and_no_position(read, content):
    selected = read(content, select="SELECT * FROM file;", timezone="UTC")
    assert [record[3:8] for record in selected] == SAMPLE
    assert [record.position for record in selected] == [record.position for record in read(content)]


def test_a_query_does_not_take_an_instant_for_a_local_time(read):
    records = read(as_json(), select="FROM file", timezone="Asia/Tokyo")
    assert [record[3:8] for record in records] == SAMPLE


def test_a_file_without_a_header(read):
    query = "SELECT column1 AS time, column2 AS lat, column3 AS lng FROM file"
    assert [r[3:6] for r in read(as_csv(table()[1:]), select=query)] == [e[:3] for e in SAMPLE]


def test_a_large_object_can_be_taken_apart(read):
    records = read(as_json_lines([SNAPSHOT] * 2), select="SELECT unnest(entity) AS e FROM file")
    assert [record[3:6] for record in records] == [EVENT] * 2


MESSY = f"time,lat,lng,n\n{T},1.5,2.5,1\n\nbroken\nnever,3.5,4.5,2\n{T},5.5,6.5,2\n".encode()


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT * FROM file WHERE n = 2 ORDER BY random()", [(5, 5), (6, 6)]),
        ("SELECT f.* FROM file AS f, range(2) WHERE lat > 5", [(6, 6), (7, 6)]),
        ("WITH a AS (FROM file WHERE n = 2) FROM (FROM a) ORDER BY lat DESC", [(5, 5), (6, 6)]),
        ("FROM file WHERE n = 1 UNION ALL FROM file WHERE lat > 5", [(2, 2), (6, 6)]),
        ("SELECT min(COLUMNS(* EXCLUDE n)), n FROM file GROUP BY ALL", [(2, 2), (5, 5)]),
        ("SELECT DISTINCT 'x' AS time, n AS lat, n AS lng FROM file", [(7, None), (8, None)]),
        ("SELECT max(COLUMNS(*)) FROM file", [(7, None)]),
    ],
)
def test_rows_are_traced_to_the_files(read, query, rows):
    *records, malformed = read(MESSY, select=query)
    assert [(r.position, json.loads(r.payload)["source_row"]) for r in records] == rows
    assert malformed[:3] == (4, "broken", "malformed")


def test_positions_do_not_depend_on_the_order_of_the_result(read):
    query = "SELECT time, lat + i AS lat, lng FROM file, range(50) AS r(i) ORDER BY {}"
    first, second = (read(MESSY, select=query.format(order)) for order in ("random()", "2 DESC"))
    assert first == second
    assert len({record.position for record in first}) == 151


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("FROM read_csv('{folder}/events')", "disabled by configuration"),
        ("FROM '{folder}/other.csv'", "disabled by configuration"),
        ("COPY file TO '{folder}/copy.csv'", "takes one query"),
        ("SET enable_external_access = true; FROM file", "takes one query"),
        ("INSTALL spatial", "takes one query"),
        ("", "takes one query"),
        ("SELECT ST_Buffer(1) FROM file", "fails on"),
        ("SELEC 1", "syntax error"),
        ("SELECT latitude FROM file", "has the columns: time VARCHAR, lat DOUBLE"),
        ("SELECT *, lat / 2 AS lat FROM file", "two columns named lat"),
        ("SELECT time::TIMESTAMP AS t FROM file", "never"),
    ],
)
def test_what_a_query_may_not_do(read, tmp_path, query, message):
    (tmp_path / "other.csv").write_bytes(MESSY)
    with pytest.raises(UsageError, match=message):
        read(MESSY, select=query.format(folder=tmp_path))
    assert not (tmp_path / "copy.csv").exists()


def test_ids_that_look_like_fractions_stay_text(tmp_path):
    content = f"time,lat,lng,driver_id,product\n{T},1.50,2.5,12.1,1.10\n{T},1.50,2.5,12.10,1.1"
    events, _ = survey_of(tmp_path, content, select="SELECT * FROM file WHERE lat > 1")
    assert [(e.actor_id, e.product) for e in events] == [("12.1", "1.10"), ("12.10", "1.1")]


def test_the_query_to_start_from_has_the_time_and_nested_fields(tmp_path):
    content = as_json([{"a": 1, "b": 2, "c": {"lat": 1.5, "lng": 2.5}, "seen": EPOCH}])
    with pytest.raises(HexlakeError, match=r"SELECT seen, a, b, c\.lat, c\.lng FROM file"):
        survey_of(tmp_path, content)
