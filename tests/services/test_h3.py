"""The same H3 functions in both engines."""

import json
import re

import pytest
import shapely
from h3 import H3BaseException
from trino.exceptions import TrinoUserError

from hexlake.base.errors import HexlakeError
from support import queries
from support.h3_cases import ERRORS, EXPRESSIONS, Case, cases
from support.lake import CHECKOUT

NAMES = {expression.partition("(")[0] for expression in EXPRESSIONS}


def store(lake, table, columns, rows):
    text = json.dumps([[number, *row] for number, row in enumerate(rows)])
    lake.query(
        f"create table {table} as select * from "
        f"unnest(cast(json '{text}' as array(row(id integer, {columns}))))"
    )


@pytest.fixture(scope="module")
def cased(new_lake):
    lake = new_lake()
    lake.run("up", "--short-queries")
    lake.query(f"create schema {lake.schema}")
    kinds = ["bigint"] * 4 + ["double"] * 2 + ["varchar"] * 3
    store(lake, "cases", ", ".join(map(" ".join, zip(Case._fields, kinds, strict=True))), cases())
    return lake


@pytest.fixture(scope="module", params=["trino", "flink"])
def query(request, cased):
    if request.param == "trino":
        yield cased.query
        return
    with queries.client(cased) as client:
        client.run(f"use {cased.schema}")
        yield client.run


def is_same(actual, expected):
    if actual is None or expected is None:
        return actual is expected
    if isinstance(expected, set):
        return sorted(actual) == sorted(expected)
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    if isinstance(expected, float):
        return actual == pytest.approx(expected, rel=1e-7, abs=1e-12)
    return expected == actual


def test_every_function_agrees_with_the_h3_package(query):
    rows = sorted(query(f"select id, {', '.join(EXPRESSIONS)} from cases"), key=lambda row: row[0])
    wrong, answered = [], set()
    for case, row in zip(cases(), rows, strict=True):
        for (expression, oracle), actual in zip(EXPRESSIONS.items(), row[1:], strict=True):
            try:
                expected = oracle(case)
                answered.add(expression)
            except (
                H3BaseException,
                ValueError,
                TypeError,
                KeyError,
                shapely.errors.ShapelyError,
            ):
                expected = None
            if not is_same(actual, expected):
                wrong.append((expression, case.hex_text, actual, expected))
    assert answered == EXPRESSIONS.keys()
    assert wrong == []


@pytest.mark.parametrize(("expression", "message"), ERRORS.items())
def test_a_bad_parameter_is_an_error(query, expression, message):
    with pytest.raises((HexlakeError, TrinoUserError), match=re.escape(message)):
        query(f"select {expression} from cases")


def test_the_vectors_of_h3(query, cased, shared_data):
    points = {}
    for name in ("rand09centers.txt", "bc14r09centers.txt", "res01ic.txt"):
        for text, lat, lng in map(str.split, (shared_data / "h3" / name).read_text().splitlines()):
            points[text] = (float(lat), (float(lng) + 180) % 360 - 180)
    cased.query("drop table if exists vectors")
    rows = [(text, *point) for text, point in points.items()]
    store(cased, "vectors", "hex_text varchar, lat double, lng double", rows)
    outlines = dict(
        re.findall(r"(\w+)\s*\{([^}]*)\}", (shared_data / "h3/bc14r09cells.txt").read_text())
    )

    found = query(
        "select hex_text, h3_h3_to_string(h3_latlng_to_cell(lat, lng, h3_get_resolution(cell))), "
        "h3_cell_to_latlng(cell), h3_cell_to_boundary_wkt(cell) "
        "from (select *, h3_string_to_h3(hex_text) as cell from vectors)"
    )

    assert len(found) == len(points)
    for text, indexed, centre, outline in found:
        assert indexed == text
        if text in outlines:
            assert centre == pytest.approx(points[text], abs=1e-6)
            corners = shapely.get_coordinates(shapely.from_wkt(outline))[:-1, ::-1].ravel().tolist()
            assert corners == pytest.approx(list(map(float, outlines.pop(text).split())), abs=1e-8)
    assert outlines == {}


def test_both_engines_and_the_reference_have_the_same_functions(cased):
    described = {row[0]: row[5] for row in cased.query("show functions like 'h3%'")}
    with queries.client(cased) as client:
        in_flink = {name for (name,) in client.run("show functions") if name.startswith("h3_")}
    reference = re.findall(
        r"(?m)^\| `(h3_\w+)\(.*\| (.*) \|$", (CHECKOUT / "docs/h3.md").read_text()
    )
    assert dict(reference) == described
    assert in_flink == described.keys() == NAMES
