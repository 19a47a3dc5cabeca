"""The parts of serving and training that need no service."""

import csv
import json
from datetime import UTC, datetime

import h3.api.basic_int as h3
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from hexlake.base.errors import HexlakeError
from hexlake.config.area_cells import area_cells
from hexlake.reading.flags import ReadingFlags
from hexlake.training.labels import Labels
from hexlake.training.output import write_parts
from support.city import square

NOON = "2024-03-01 12:00"


@pytest.fixture
def carried(tmp_path):
    """The keys and the typed columns of a file's labels."""

    def carried(*paths):
        labels = Labels(tmp_path)
        labels.read(paths, ReadingFlags())
        [(keys, columns)] = labels.parts(9, "", 108)
        return keys, labels.carried.typed(columns)

    return carried


@settings(max_examples=15)
@given(
    st.sampled_from([(48.85, 2.35), (64.7, 10.536), (-16.5, 179.6), (89.5, 0)]),
    st.floats(0.05, 0.4),
)
def test_area_cells_stand_for_exactly_the_cells_whose_centres_lie_inside(centre, half_side):
    area = shapely.geometry.shape(square(*centre, half_side))
    near = h3.grid_disk(h3.latlng_to_cell(*centre, 7), 45)
    inside = {c for c in near if shapely.intersects_xy(area, *reversed(h3.cell_to_latlng(c)))}
    assert sorted(h3.uncompact_cells(list(area_cells(area.wkt, 7)), 7)) == sorted(inside)


def test_csv_columns_get_a_type_only_where_no_value_changes(carried, tmp_path):
    (tmp_path / "l.csv").write_text(
        "time,lat,lng,id,count,fare,cell,huge,note,note,\n"
        f"{NOON},48.85,2.35,007,3,4,617700169958293503,1.5,NA,a,x\n"
        f"9999-12-31 23:59:59,48.85,2.35,8,,4.5,5,617700169958293503,,b,y\n"
    )
    keys, columns = carried(tmp_path / "l.csv")
    assert keys["cell"].to_pylist() == [h3.latlng_to_cell(48.85, 2.35, 9), None]
    assert columns.drop_columns(["time", "lat", "lng"]).to_pydict() == {
        "id": ["007", "8"],
        "count": [3, None],
        "fare": [4.0, 4.5],
        "cell": [617700169958293503, 5],
        "huge": ["1.5", "617700169958293503"],
        "note": ["NA", None],
        "note_": ["a", "b"],
        "column_11": ["x", "y"],
    }


def test_json_and_workbooks_keep_their_own_types(carried, tmp_path):
    row = {"time": NOON, "lat": 48.85, "lng": 2.35, "id": "12", "won": True, "n": 3}
    (tmp_path / "l.jsonl").write_text(f"{json.dumps(row | {'a': {'b': [1]}})}\n\n" * 2)
    assert carried(tmp_path / "l.jsonl")[1].to_pylist() == [row | {"a.b": "[1]"}] * 2
    row |= {"time": datetime.fromisoformat(NOON), "id": "NA"}
    book = openpyxl.Workbook()
    for cells in (list(row), list(row.values())):
        book.active.append(cells)
    book.save(tmp_path / "l.xlsx")
    assert carried(tmp_path / "l.xlsx")[1].to_pylist() == [row]


def test_parquet_columns_stay_as_they_are(carried, tmp_path):
    time = datetime(2024, 3, 1, tzinfo=UTC)
    table = pa.table(
        {"time": [time], "at": [{"lat": 1.0, "lng": 2.0}], "tags": [["a"]], "n": ["1"]}
    )
    for name in "ab":
        pq.write_table(table, tmp_path / f"{name}.parquet")
    columns = carried(tmp_path / "a.parquet", tmp_path / "b.parquet")[1]
    assert columns.to_pylist() == table.to_pylist() * 2


def test_labels_that_cannot_be_kept_whole_are_refused(carried, tmp_path):
    (tmp_path / "a.csv").write_text(f"time,lat,lng\n{NOON},1.5,2.5\n")
    (tmp_path / "b.csv").write_text(f"time,lat,lng,x\n{NOON},1.5,2.5,1\n")
    with pytest.raises(HexlakeError, match=r"b\.csv has other columns"):
        carried(tmp_path / "a.csv", tmp_path / "b.csv")
    (tmp_path / "a.csv").write_text(f"time,lat,lng\n{NOON},1.5,2.5\n{NOON},1.5,2.5\n{NOON},1,2,3\n")
    with pytest.raises(HexlakeError, match=r"Row 4 of .* is malformed"):
        carried(tmp_path / "a.csv")


def test_csv_output_holds_no_formula(tmp_path):
    table = pa.table({"=name": ["=1+1", "-1e-05", "a,\nb"], "tags": [["x"], None, []]})
    write_parts(tmp_path / "out.csv", [table])
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [["'=name", "tags"], ["'=1+1", '["x"]'], ["-1e-05", ""], ["a,\nb", "[]"]]


def test_a_failure_leaves_the_old_output(tmp_path):
    def parts():
        yield pa.table({"a": [1]})
        raise HexlakeError("Trino died")

    (tmp_path / "out.parquet").write_text("old")
    with pytest.raises(HexlakeError):
        write_parts(tmp_path / "out.parquet", parts())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["lookup", "--lat", "1"], "either --lat and --lng, or --cell"),
        (["training-set", "l.csv", "--out", "set.xlsx"], "must end with .parquet or .csv"),
        (["training-set", "l.csv", "--out", "l.csv"], "would replace the labels"),
        (["training-set", "l.csv", "--out", "o.csv", "--delay", "-3"], "no length of time"),
        (["verify", "--online", "--to", "2024-01-01"], "takes no period"),
    ],
)
def test_wrong_usage_starts_nothing(offline, arguments, message):
    (offline.folder / "l.csv").write_text(f"time,lat,lng\n{NOON},1.5,2.5\n")
    assert message in offline.run(*arguments, status=2).stderr
