"""Loads that take several jobs."""

from datetime import timedelta

import pytest

from support import oracle
from support.city import square, use_area
from support.oracle import Event, at

pytestmark = pytest.mark.slow


def test_a_file_of_many_days_with_few_events(lake):
    area = square(48.85, 2.35, 0.003)
    use_area(lake, area)
    events = [Event(at("10:00") + timedelta(days=3 * n), 48.85, 2.35) for n in range(70)]
    lake.run(
        "load", lake.write("sparse.csv", [*events, ("never", 1, 2, "", "")]), "--side", "demand"
    )
    assert lake.scalar("select count(*) from events") == 70
    assert lake.scalar("select count(*) from rejected_events") == 1
    oracle.assert_same(lake.features(), oracle.features(events, area=oracle.cells_in(area)))
    assert lake.scalar("select count(*) from coverage where not is_stale") == 69 * 3 * 1440 + 1
