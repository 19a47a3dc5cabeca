"""Reading by column gives just what the rules for one row or value give."""

import json
from contextlib import ExitStack
from datetime import datetime
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.time_spellings import DateOrder
from hexlake.base.times import TimeParser
from hexlake.reading.arrays import as_json_objects
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.formats import chunks, delimited, json_lines
from hexlake.reading.formats.detection import open_table
from hexlake.reading.inputs import find_contents
from hexlake.reading.parsing import NO_TIME, as_micros, parse_coordinates, parse_times
from hexlake.reading.places import parse_degrees

HEADER, ROW = "time,lat,lng,actor\n", "2024-03-01 10:00:05,48.85,2.35,a\n"
OBJECT = '{"time": "2024-03-01 10:00:05", "lat": 48.85, "lng": 2.35, "actor": "a"}\n'


def joined(*choices):
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


times = joined(
    ["2024-03-10", "2024-11-03", "2024-02-30", "03/04/2024", "3.4.2024", "1969-12-31", "24/11/03"],
    ["T", " ", "  "],
    ["01:30", "02:30", "1:05", "12:00", "24:00"],
    ["", ":00", ":59", ":60", ":07.5", ":07,5", ":07.123456789", ":07.1234567891"],
    ["", "Z", " UTC", "+02:00", "-0530", "+15", " PM", " EST", " Europe/Paris", " ", "-16:00"],
) | st.from_regex(r"[12]\d{8,18}(\.5)?", fullmatch=True)


@given(st.lists(times | st.none(), min_size=1, max_size=30), st.sampled_from(list(DateOrder)))
def test_times(texts, order):
    parser = TimeParser(ZoneInfo("America/New_York"), None, lambda: order)

    def rule(value):
        return parser.parse(value), parser.locality

    micros, localities = parse_times(pa.array(texts, pa.string()), rule)
    assert list(zip(micros, localities.to_pylist(), strict=True)) == [
        (as_micros(time), locality) if isinstance(time, datetime) else (NO_TIME, None)
        for time, locality in map(rule, texts)
    ]


@given(st.lists(st.from_regex(r" ?[+-]?\d{0,4}([.,]\d{0,22})?[NSe]?", fullmatch=True), min_size=1))
def test_coordinates(texts):
    parsed = parse_coordinates(pa.array(texts), "NS").to_pylist()
    assert parsed == [parse_degrees(text, "NS") for text in texts]


@given(st.lists(st.tuples(st.text() | st.none(), st.floats(allow_nan=False)), min_size=1))
def test_staged_json(rows):
    texts, numbers = zip(*rows, strict=True)
    objects = as_json_objects({'a"': pa.array(texts, pa.string()), "b": pa.array(numbers)})
    read = [json.loads(each, parse_int=float) for each in objects.to_pylist()]
    assert read == [{'a"': text, "b": number} for text, number in rows]


def both_ways(folder, text):
    (folder / "events").write_bytes(text.encode(errors="surrogateescape"))
    columns = ["actor", "time"]
    with ExitStack() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunks, "_CHARACTERS", 40)
        [content] = find_contents([folder / "events"], scratch)
        table = open_table(content, ReadingFlags(encoding="utf-8"))
        by_row = [
            (row.position, row.problem, *map(as_text, row.values or [None, None]))
            for row in table.rows(columns)
        ]
        by_column = [
            (position, problem, *map(as_text, values))
            for block in table.blocks(columns, [])
            for position, problem, *values in zip(
                *map(as_list, [block.positions, block.problems, *block.columns]), strict=True
            )
        ]
    return by_row, by_column


def as_list(column):
    return column if isinstance(column, list) else column.to_pylist()


def as_text(value):
    return value if value is None else str(value).strip()


csv_lines = joined(
    ["2024-03-01 10:00:05", '"2024-03-01 10:00"', "", " NA "],
    [",48.85,2.35,", ",48.85,2.35,", ',"48,85",2.35,', ",,,", ",", ",1,2,3,"],
    [
        "a",
        "",
        " b",
        '"c,""d"""',
        ' "e"',
        '"f\ng"',
        '"h',
        'i"',
        '"j\\"k"',
        "\\N",
        "\udcff",
        "\ufeff",
    ],
    ["\n", "\n", "\r\n", "\r", "\n\n", "\n \n"],
)
json_lines_ = joined(
    ['{"time": "2024-03-01T10:00:05Z"', '{"time": 1709287205', '{"time": 1709287205.50', "{"],
    [', "actor": ', ', "other": ', ', "actor": "first", "actor": '],
    ['"a"', "7", "1.50", "1" * 20, "null", "true", "NaN", "[1]", '{"id": 1}', '"\\udcff"', '"\\n"'],
    ["}\n", "}\n", "}\r\n", "} null\n", "}}\n", "\n", "}\n\n"],
)


@given(st.lists(csv_lines, max_size=6))
def test_csv(tmp_path_factory, lines):
    text = "A title\n" + HEADER + 8 * ROW + "".join(lines) + ROW
    by_row, by_column = both_ways(tmp_path_factory.getbasetemp(), text)
    assert by_column == by_row


@given(st.lists(json_lines_, max_size=6))
def test_json_lines(tmp_path_factory, lines):
    by_row, by_column = both_ways(tmp_path_factory.getbasetemp(), 2 * OBJECT + "".join(lines))
    assert by_column == by_row


@pytest.mark.parametrize("text", [HEADER + 1500 * ROW, 1500 * OBJECT], ids=["CSV", "JSON Lines"])
def test_a_regular_file_makes_no_row(read, monkeypatch, text):
    def no_rows(rows, _width):
        assert list(rows) == []
        return []

    for module in (delimited, json_lines):
        monkeypatch.setattr(module, "blocks_of", no_rows)
    assert len(read(text.encode())) == 1500


def test_a_field_that_first_appears_late_is_found(read):
    last = OBJECT.replace('"a"', '"b", "product": "van"')
    assert [each.product for each in read((1500 * OBJECT + last).encode())[-2:]] == [None, "van"]
