import json

import pytest

from hexlake.base.errors import HexlakeError
from hexlake.services.cache_advice import advise, lay_over


def table(name, size, hit_rate, partitions=1):
    figures = {"working_set_bytes": size, "possible_hit_rate": hit_rate}
    return {"schema_name": "s", "table_name": name, "partitions_read": partitions, **figures}


def limits(tables, capacity):
    [database] = advise(tables, capacity)["databases"]
    return {entry["name"]: entry["maxCachedPartitions"] for entry in database["tables"]}


def test_the_most_reused_tables_fill_the_disk_and_the_next_gets_what_partitions_fit():
    tables = [
        table("scanned_once", 10, 0.05),
        table("daily", 1000, 0.8, partitions=10),
        table("hot", 450, 0.99),
        table("whole_or_nothing", 60, 0.7),
        table("small", 50, 0.5),
        table("not_read_lately", 0, None, partitions=0),
    ]
    assert limits(tables, 1000) == {"hot": 1, "daily": 3, "small": 1}


def test_tables_that_fit_may_grow_until_the_disk_is_full():
    tables = [table("hourly", 300, 0.9, partitions=6), table("daily", 100, 0.8, partitions=2)]
    assert limits(tables, 1000) == {"hourly": 12, "daily": 4}


def test_a_table_that_nobody_has_read_stays_as_in_the_users_filter():
    own = {"*": [{"name": "unread"}, {"name": "scanned"}], "S": [{"name": "Hot"}]}
    text = json.dumps({"databases": [{"name": name, "tables": own[name]} for name in own]})
    tables = [table("hot", 400, 0.9), table("scanned", 9, 0), table("unread", 0, None, 0)]
    combined = lay_over(text, advise(tables, 1000), tables)
    assert {each["name"]: each["tables"] for each in combined["databases"]} == {
        "*": own["*"],
        "s": [
            {"name": "hot", "maxCachedPartitions": 2},
            {"name": "scanned", "maxCachedPartitions": 0},
        ],
    }
    with pytest.raises(HexlakeError, match=r"cache-filter\.json is broken: Invalid JSON"):
        lay_over(text[:-1], advise(tables, 1000), tables)
