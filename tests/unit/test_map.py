import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.errors import UsageError
from hexlake.map.selection import MOST_HEXAGONS, MOST_VALUES, Box, coarsen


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
