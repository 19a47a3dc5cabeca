"""Feature sets in the settings, and the SQL that follows from them."""

import re

import pytest

from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.templates import fill
from hexlake.config.feature_set import FeatureSet
from hexlake.config.project import Project
from hexlake.config.settings_file import load_settings
from hexlake.lake.outdated_sql import check_declarable
from support import oracle
from support.lake import CHECKOUT


@pytest.fixture
def declare(tmp_path):
    def declare(text):
        (tmp_path / "hexlake.toml").write_text(text)
        return load_settings(tmp_path)

    return declare


def numbers(count):
    return list(range(1, count + 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rings = [0, 61]", "Invalid rings [0, 61] from .* from 0 to 60"),
        ("rings = []", "one or more rings"),
        ("rings = [1.5]", "whole numbers"),
        ("rings = [true]", "whole numbers"),
        ("rings = [1, 2, 1]", "1 is repeated"),
        ("windows = [1441]", "Invalid windows .* from 1 to 1,440"),
        ("windows = [0]", "from 1 to 1,440"),
        ("[sides.Taxis]", "[sides.Taxis] needs a name of up to 32 lower-case"),
        ('[sides."a\'b.c"]', "needs a name of up to 32"),
        ("[sides.a]\ntime = ''", "Invalid sides.a.time"),
        ("[demand]\n[sides.demand]", "both [demand] and [sides.demand]"),
        ("sides = ['a']", "as a table [sides.NAME]"),
        ("[measures.lat]", "[measures.lat] needs another name"),
        ("[measures.fare]\ndecimals = 10", "measures.fare.decimals 10 .* less than or equal to 9"),
        ("[measures.fare]\nsides = ['taxis']", "'taxis', which is no side"),
        ("[measures.fare]\nsides = ['demand', 'demand']", "once each"),
        ("ring = [1]", "Did you mean rings?"),
        ("[measure.fare]", "Did you mean [measures.NAME]?"),
        ("[measures.fare]\ncolumn = 'x'", "unknown setting 'measures.fare.column'"),
        ("[measures.fare]\nrings = [1]", "Move rings above the first [table]"),
        (
            f"rings = {numbers(40)}\nwindows = {numbers(26)}",
            "1,040 columns, and the limit is 1,000",
        ),
        (f"rings = [1]\nwindows = {numbers(151)}", "151 columns for each ring"),
        ("[measures.fare]\n[sides.demand_fare_sum]", "both make the column demand_fare_sum_ring0"),
    ],
    ids=range(23),
)
def test_a_bad_declaration_names_the_setting_and_its_range(declare, text, message):
    with pytest.raises(UsageError, match=".*".join(map(re.escape, message.split(" .* ")))):
        declare(text)


def test_nothing_declared_gives_the_released_columns(declare):
    features = declare("").feature_set()
    assert [column.name for column in features.columns] == oracle.FEATURES
    assert features.sides == ("demand", "supply")


def test_order_does_not_matter(declare, monkeypatch):
    first = declare("rings = [3, 0]\n[sides.b]\n[sides.a]\n[measures.y]\n[measures.x]")
    monkeypatch.setenv("HEXLAKE_RINGS", "0, 3")
    second = declare("[measures.x]\n[measures.y]\n[sides.a]\n[sides.b]\n[sides.supply]")
    assert first.feature_set() == second.feature_set()
    assert first.feature_set().sides == ("demand", "supply", "a", "b")


def test_the_table_also_has_what_the_rollups_need(declare):
    features = declare("rings = [2]\nwindows = [5]\n[measures.fare]").feature_set()
    declared = ["ring2_5min", "fare_sum_ring2_5min", "fare_mean_ring2_5min"]
    assert [column.name for column in features.features] == declared
    assert {column.name for column in features.columns} - set(declared) == {
        *("ring2_1min", "fare_sum_ring2_1min", "fare_count_ring2_1min")
    }


def test_what_a_change_would_drop(declare):
    before = declare(
        "rings = [0, 1]\n[sides.a]\n[measures.x]\nsides = ['a', 'demand']"
    ).feature_set()
    assert list(before.losses(declare("rings = [0, 2]\n[measures.x]").feature_set())) == [
        *("the ring 1", "the side a", "x on a")
    ]
    assert list(FeatureSet((0,), (1,)).losses(before)) == []


def test_an_edited_file_that_spells_out_the_features_is_refused(declare, tmp_path):
    name = "sql/pipeline/features/4_tile_windows.sql"
    (tmp_path / name).parent.mkdir(parents=True)
    (tmp_path / name).write_text("SELECT INTERVAL '32' MINUTE")
    check_declarable(Project(tmp_path, declare("rings = [1]")))
    with pytest.raises(HexlakeError, match=name):
        check_declarable(Project(tmp_path, declare("windows = [5]")))


def test_no_sql_spells_out_a_feature():
    """The demo has the default features, and dbt's tests declare their own."""
    paths = [p for p in (CHECKOUT / "sql").rglob("*.sql") if p.parent.name != "demo"]
    assert [p.name for p in paths if re.search(r"ring\d+_\d+min|'32'", p.read_text())] == []


LISTS = {"two": [{"name": "a"}, {"name": "b'"}], "none": [], "plain": 1}


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("x,\n  ${two.name}\ny", "x,\n  a, b'\ny"),
        ("${two.name},\ny", "a, b',\ny"),
        ("x,\n-- why\n${none.name}\ny", "x\n-- why\n\ny"),
        ("x,\n${none.name},\ny", "x,\n\ny"),
        ("SELECT ${two.name};", "SELECT a UNION ALL SELECT b';"),
        ("OR ${two.name} = ${plain}", "OR a = 1 OR b' = 1"),
    ],
)
def test_a_line_that_names_a_list_repeats_on_its_own_line(text, filled):
    assert fill(text, LISTS, "file") == filled


@pytest.mark.parametrize("placeholder", ["${two}", "${two.size}", "${plain.name}", "${three.name}"])
def test_a_wrong_use_of_a_list_names_its_line(placeholder):
    with pytest.raises(HexlakeError, match=re.escape(f"file:2: unknown placeholder {placeholder}")):
        fill(f"\n{placeholder}", LISTS, "file")
