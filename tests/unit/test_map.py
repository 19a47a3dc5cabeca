import h3.api.basic_int as h3
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.errors import UsageError
from hexlake.map.box import Box
from hexlake.map.news import merged, minute_to_follow, staleness
from hexlake.map.reading import relatives
from hexlake.map.selection import MOST_HEXAGONS, MOST_VALUES, coarsen


@pytest.mark.parametrize(
    ("rows", "cells", "frames", "step_and_levels"),
    [
        (400_000, 20_000, 60, (1, 0)),
        (1_500_000, 5_000, 60, (5, 0)),
        (2_500_000, 5_000, 60, (1, 1)),
        (100_000, 100_000, 1, (1, 1)),
    ],
)
def test_time_gives_way_before_space(rows, cells, frames, step_and_levels):
    assert coarsen(54 * rows, cells, frames, 9) == step_and_levels


@given(st.integers(1, 3_000_000), st.integers(1, 500_000), st.integers(1, 12))
def test_a_map_stays_small(cells, frames, series):
    rows = cells * frames * series
    step, levels = coarsen(54 * rows, cells, frames, 9)
    assert 54 * rows / step / 7**levels <= MOST_VALUES
    assert cells / 7**levels <= MOST_HEXAGONS


@pytest.mark.parametrize("text", ["1,2,3", "1,3,2,2", "a,b,c,d", "nan,1,2,3", "52,200,53,201"])
def test_a_wrong_box(text):
    with pytest.raises(UsageError, match="west,south,east,north"):
        Box.from_flag(text)


cells = st.builds(h3.latlng_to_cell, st.floats(-90, 90), st.floats(-180, 180), st.integers(2, 12))


@given(cells, st.integers(1, 6))
def test_a_widened_box_holds_the_cells_around(cell, steps):
    lat, lng = h3.cell_to_latlng(cell)
    box = Box(lng, lat, lng, lat).widened(steps, h3.get_resolution(cell))
    for lat, lng in map(h3.cell_to_latlng, h3.grid_disk(cell, steps)):
        assert box.south <= lat <= box.north
        assert (lng - box.west) % 360 <= box.width


@given(cells, st.integers(0, 3))
def test_a_range_holds_the_children_and_no_others(hexagon, levels):
    resolution = h3.get_resolution(hexagon) + levels
    first, last = relatives(hexagon, resolution)
    for parent in h3.grid_disk(hexagon, 1):
        children = h3.cell_to_children(parent, resolution)
        assert {first <= child <= last for child in children} == {parent == hexagon}


def test_spans_that_touch_become_one():
    assert merged([(9, 9), (1, 5), (2, 3), (6, 7)]) == [(1, 7), (9, 9)]


@pytest.mark.parametrize(
    ("newest", "followed", "said"),
    [
        ({"demand": 100, "supply": 99}, 99, []),
        ({"demand": 100, "supply": 61}, 100, ["The feed of supply is stale"]),
        ({"demand": 61, "supply": 61}, 61, ["The feed is stale"]),
        ({}, None, ["No minute has features yet."]),
    ],
)
def test_the_live_map_waits_for_no_stale_side(newest, followed, said):
    assert minute_to_follow(newest, now=100.5) == followed
    assert [text.partition(":")[0] for text in staleness(newest, 100.5, started=50)] == said


def test_a_stream_that_has_just_started_is_not_stale():
    [said] = staleness({"demand": 61}, 100.5, started=100.2)
    assert "just started" in said
