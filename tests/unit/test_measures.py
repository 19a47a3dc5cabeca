"""The values of measures in files."""

import csv
from decimal import Decimal

import pytest

from hexlake.config.feature_set import Measure
from hexlake.reading.measures import read_measure
from support.lake import CHECKOUT

CASES = list(csv.DictReader((CHECKOUT / "tests/cases/measures.tsv").open(), delimiter="\t"))
FARE = Measure("fare", 2, "", ("demand",))
HEADER = "time;lat;lng;Fare Amount;payment_type\n"


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:20])
def test_the_cases_that_the_stream_shares(case):
    measure = Measure("m", int(case["decimals"]), case["equals"], ())
    value = read_measure(measure, case["text"], has_decimal_comma=False).value
    units = "none" if value is None else str(int(value * 10**measure.decimals))
    assert units == case["units"]


@pytest.mark.parametrize(
    ("cell", "has_decimal_comma", "value"),
    [
        ("12,5", False, "12.5"),
        ("1,234", False, "1234"),
        ("1,234", True, "1.23"),
        ("1.234", True, "1234"),
        ("0.125", True, "0.12"),
        ("1.234,50 €", False, "1234.5"),
        ("$1,234.50", True, "1234.5"),
        (2.675, False, "2.68"),
        (True, False, "1"),
        (float("nan"), False, None),
        ([1], False, None),
        ("1,2,3", False, None),
    ],
)
def test_a_number_as_people_save_it(cell, has_decimal_comma, value):
    found = read_measure(FARE, cell, has_decimal_comma=has_decimal_comma).value
    assert found == (value and Decimal(value))


def test_a_load_finds_names_or_refuses_a_measures_column(offline):
    (offline.folder / "hexlake.toml").write_text("[measures.fare]\nfield = 'price'")
    rows = "2024-03-01 10:00;48,85;2,35;1.234;1\n2024-03-01 10:01;48,85;2,35;free;1\n"
    (offline.folder / "rides.csv").write_text(HEADER + rows)

    def load(*flags, side="demand", status=0):
        return offline.run("load", "rides.csv", "--side", side, "--dry-run", *flags, status=status)

    assert "no column 'price' for the measure fare" in load(status=2).stderr
    named = load("--measure", "fare=fare_amount")
    assert "1234.00" in named.stdout
    assert "1 event without a value of fare" in named.stdout
    assert "'free' is no number" in named.stderr
    assert "fare = (none)" in load("--measure", "fare=none").stdout
    assert "fare" not in load(side="supply").stdout
    assert "The measures of demand are: fare" in load("--measure", "tip=x", status=2).stderr
    assert "Choose one of: demand, supply" in load(side="taxis", status=2).stderr
