"""The `sql` command."""

import csv
import json

import pytest

from hexlake.base.statements import split
from hexlake.config.project import Project
from hexlake.config.settings import Settings
from hexlake.services.stack import Stack
from hexlake.workflows.querying import Engine, run_sql
from support.lake import CHECKOUT

AWKWARD = """-- a comment is no flag
    select cast(617733135596519423 as bigint) as cell, 'a,"b";c' as note, '=1+1' as formula,
        cast(null as int) as nothing, -2 as negative
"""


@pytest.mark.parametrize("engine", ["trino", "flink"])
def test_json_keeps_every_digit_of_a_cell(stack, engine):
    output = stack.run("sql", "--engine", engine, "--format", "json", AWKWARD).stdout
    assert json.loads(output) == [
        {
            "cell": "617733135596519423",
            "note": 'a,"b";c',
            "formula": "=1+1",
            "nothing": None,
            "negative": -2,
        }
    ]


def test_csv_has_a_header_and_no_formula(stack):
    output = stack.run("sql", "--format", "csv", AWKWARD).stdout
    assert list(csv.reader(output.splitlines())) == [
        ["cell", "note", "formula", "nothing", "negative"],
        ["617733135596519423", 'a,"b";c', "'=1+1", "", "-2"],
    ]


def test_a_table_cannot_steer_the_terminal(stack):
    output = stack.run("sql", "select chr(27) || '[2J[red]' as text").stdout
    assert output.splitlines()[2] == r"\x1b[2J[red]"


def test_a_script_stops_at_the_line_of_its_error(lake):
    (lake.folder / "script.sql").write_text("select 41 + 1;\n-- next\nselect\n  nope;\nselect 43;")
    result = lake.run("sql", "-f", "script.sql", status=1)
    assert "42" in result.stdout
    assert "43" not in result.stdout
    assert "script.sql:4: Trino: Column 'nope' cannot be resolved" in result.stderr


def test_a_routine_stays_one_statement(stack):
    routine = """with function twice(x integer) returns integer
        begin if x > 0 then return 2 * x; end if; return 0; end
        select twice(21) as n; select 1 as m"""
    assert stack.run("sql", "--format", "csv", routine).stdout == "n\n42\nm\n1\n"


def test_a_workflow_returns_its_result_and_prints_none(lake, monkeypatch, capsys):
    monkeypatch.setenv("HEXLAKE_HOME", str(lake.home))
    stack, rows = Stack(Project(CHECKOUT, Settings(schema=lake.schema))), []
    run_sql(stack, split("select 6 * 7"), Engine.TRINO, lambda result: rows.extend(result.rows))
    assert (rows, capsys.readouterr().out) == ([[42]], "")


def test_a_schema_that_is_not_there_is_named(lake):
    error = lake.run("sql", "select * from features", "--schema", "typo", status=1).stderr
    assert "The schema typo has no tables yet" in error


@pytest.mark.parametrize(
    ("engine", "query", "hint"),
    [
        ("trino", "select ring7_9min", "`hexlake features` lists"),
        ("flink", "select ring7_9min", "`hexlake features` lists"),
        ("flink", "select position, 1", "If position is a name, Flink needs it in backticks"),
    ],
)
def test_a_usual_mistake_gets_a_hint(lake, engine, query, hint):
    assert hint in lake.run("sql", "--engine", engine, query, status=1).stderr
