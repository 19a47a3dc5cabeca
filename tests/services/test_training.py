"""Training sets and features on demand, from a load that stores only counts."""

import pytest

from support import oracle
from support.declared import EXAMPLE, assert_equal, rides, write_rides
from support.oracle import at
from support.training import History, assert_features, random_labels, training_rows

DEMAND = rides(5, at("10:20"), 90, 200)
HISTORY = History(EXAMPLE, DEMAND)
LABELS = random_labels(6, at("10:10"), 110, 400)


@pytest.fixture(scope="module")
def counted(new_lake):
    lake = new_lake()
    EXAMPLE.write(lake)
    lake.run("load", write_rides(lake, "rides.csv", DEMAND), "--side", "demand", "--counts-only")
    return lake


def test_counts_are_stored_and_no_feature_rows(counted):
    expected = {}
    for minute, product, cell, values in EXAMPLE.counted(DEMAND):
        count, total, known = expected.get((minute + 1, product, cell), (0, 0, 0))
        fare = values["fare"]
        totals = (count + 1, total + (fare or 0), known + (fare is not None))
        expected[minute + 1, product, cell] = totals
    rows = counted.query(
        "select cast(to_unixtime(window_end) / 60 as bigint), product, cell, "
        """"count", fare_sum, fare_count from counts where side = 'demand'"""
    )
    assert sorted(rows) == sorted((*key, *totals) for key, totals in expected.items())
    assert counted.scalar("select count(*) from features") == 0
    assert counted.query(
        "select count(*), count_if(is_stale), count(expired_products) from coverage"
    ) == [(len(HISTORY.minutes), 0, len(HISTORY.minutes))]


def test_sql_gives_the_features_of_a_period(counted):
    period = (
        "window_end between timestamp '2024-03-01 10:55 UTC' and timestamp '2024-03-01 11:05 UTC'"
    )
    minutes = range(oracle.minute_of(at("10:55")), oracle.minute_of(at("11:06")))
    expected = {key: row for key, row in EXAMPLE.features(DEMAND).items() if key[0] in minutes}
    assert_equal(EXAMPLE.stored(counted, where=period, table="features_on_demand"), expected)


def test_a_training_set_has_only_the_past_in_its_features_and_the_future_in_its_targets(counted):
    targets = ["--target", "demand_ring2_10min,demand_fare_mean_ring0_7min"]
    rows = training_rows(counted, LABELS, *targets)
    assert_features(rows, LABELS, HISTORY)
    for row, label in zip(rows, LABELS, strict=True):
        assert row["features_window_end"] == label.event_time.replace(second=0, microsecond=0)
        assert row["target_demand_ring2_10min"] == HISTORY.target(label, 2, 10)
        mean = HISTORY.target(label, 0, 7, "fare_mean_")
        assert row["target_demand_fare_mean_ring0_7min"] == mean
        assert row["supply_ring0_5min"] is None
