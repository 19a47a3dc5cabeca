"""The parts of training that need no service."""

import csv
import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta, timezone

import h3.api.basic_int as h3
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.reading.flags import LabelFlags
from hexlake.training.label_files import LabelFiles
from hexlake.training.output import write_parts
from hexlake.training.parts import first_hours
from hexlake.training.request import Request

NOON = "2024-03-01 12:00"


def carried(*paths, **flags):
    """The keys and the typed columns of the files' labels."""
    with ExitStack() as scratch:
        files = LabelFiles(paths, LabelFlags(**flags), scratch)
        keys = pa.concat_tables(files.located(9, "").keys())
        return keys, files.carried.typed(pa.concat_tables(files.columns.tables()))


def test_csv_columns_get_a_type_only_where_no_value_changes(tmp_path):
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


def test_json_and_workbooks_keep_their_own_types(tmp_path):
    row = {"time": NOON, "lat": 48.85, "lng": 2.35, "id": "12", "won": True, "n": 3}
    (tmp_path / "l.jsonl").write_text(f"{json.dumps(row | {'a': {'b': [1]}})}\n\n" * 2)
    assert carried(tmp_path / "l.jsonl")[1].to_pylist() == [row | {"a.b": "[1]"}] * 2
    row |= {"time": datetime.fromisoformat(NOON), "id": "NA"}
    book = openpyxl.Workbook()
    for cells in (list(row), list(row.values())):
        book.active.append(cells)
    book.save(tmp_path / "l.xlsx")
    assert carried(tmp_path / "l.xlsx")[1].to_pylist() == [row]


def test_parquet_columns_stay_as_they_are(tmp_path):
    time = datetime(2024, 3, 1, tzinfo=UTC)
    table = pa.table(
        {"time": [time], "at": [{"lat": 1.0, "lng": 2.0}], "tags": [["a"]], "n": ["1"]}
    )
    for name in "ab":
        pq.write_table(table, tmp_path / f"{name}.parquet")
    columns = carried(tmp_path / "a.parquet", tmp_path / "b.parquet")[1]
    assert columns.to_pylist() == table.to_pylist() * 2


def test_labels_that_cannot_be_kept_whole_are_refused(tmp_path):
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
    ("spelt", "zone", "hours_east"),
    [
        ("2024-03-01 12:00:00", "UTC", 0),
        ("2024-03-01T12:00:00.000Z", "Asia/Tokyo", 0),
        ("2024-03-01T12:00:00-05:00", "UTC", -5),
        ("2024-03-01 12:00:00", "Asia/Tokyo", 9),
    ],
)
@pytest.mark.parametrize("odd_row", [None, 3, 25_003])
def test_an_unusable_label_changes_no_other(tmp_path, spelt, zone, hours_east, odd_row):
    """Batches of plain values are converted at once, and any other batch row by row."""
    places = [(48 + number / 50_000, 2.35) for number in range(25_010)]
    lines = [f"{spelt},{lat},{lng},van" for lat, lng in places]
    cells = [h3.latlng_to_cell(*place, 9) for place in places]
    if odd_row:
        lines[odd_row], cells[odd_row] = f"{spelt},0,0,van", None
    (tmp_path / "l.csv").write_text("\n".join(["time,lat,lng,product", *lines]))
    keys = carried(tmp_path / "l.csv", timezone=zone)[0]
    noon = datetime(2024, 3, 1, 12, tzinfo=timezone(timedelta(hours=hours_east)))
    assert keys["cell"].to_pylist() == cells
    assert keys["label"].to_pylist() == list(range(len(places)))
    assert keys["label_time"].unique().to_pylist() == [noon]
    assert keys["product"].unique().to_pylist() == ["van"]


def test_parts_are_cut_by_their_labels_and_by_the_counts_that_they_need():
    reach = range(-1, 1)
    assert first_hours({5: 600_000, 6: 400_000, 9: 1}, {}, reach) == [5, 9]
    sizes = dict.fromkeys(range(10), 15_000_000)
    assert first_hours({1: 1, 2: 1, 3: 1, 4: 1, 8: 1}, sizes, reach) == [1, 3, 8]


def test_patterns_choose_columns_in_their_own_order():
    names = [f"{side}_ring{ring}_1min" for side in ("demand", "supply") for ring in (0, 1, 2)]
    patterns = ["Supply_ring2_*, demand_ring[0,1]_*", "demand_ring0_1min"]
    assert Request(timedelta(0), patterns=patterns).chosen(names) == [*names[:2], names[5]]
    with pytest.raises(UsageError, match="matches no feature"):
        Request(timedelta(0), patterns=["demand_*", "ring0_*"]).chosen(names)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["l.csv", "--out", "set.xlsx"], "must end with .parquet or .csv"),
        (["l.csv", "--out", "l.csv"], "would replace the labels"),
        (["l.csv", "--out", "o.csv", "--delay", "-3"], "no length of time"),
        (["l.csv", "--out", "o.csv", "--every", "5min"], "--every"),
        (["--out", "o.csv"], "--every"),
        (["--out", "o.csv", "--every", "5min"], "--from"),
    ],
)
def test_wrong_usage_starts_nothing(offline, arguments, message):
    (offline.folder / "l.csv").write_text(f"time,lat,lng\n{NOON},1.5,2.5\n")
    assert message in offline.run("training-set", *arguments, status=2).stderr
