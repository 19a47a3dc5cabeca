import json
from datetime import timedelta

import pytest

from hexlake.config.feature_set import FeatureSet
from hexlake.config.service_area import ServiceArea
from hexlake.reading.estimate import RowEstimate
from support import oracle
from support.city import BLOCK
from support.oracle import at


@pytest.mark.parametrize("minute", range(8))
def test_a_lone_event(minute):
    estimate = RowEstimate(9, None, FeatureSet())
    estimate.add(at(f"10:0{minute}"), 48.85, 2.35, None)
    assert estimate.rows() == 40_352


@pytest.mark.parametrize(("ring", "window", "rows"), [(0, 1, 1), (3, 60, 2220), (60, 7, 76_867)])
def test_a_lone_event_of_another_feature_set(ring, window, rows):
    estimate = RowEstimate(8, None, FeatureSet((ring,), (window,)))
    estimate.add(at("10:00"), 48.85, 2.35, None)
    assert estimate.rows() == rows


def test_a_sample_stands_for_many_lone_events(monkeypatch):
    monkeypatch.setattr("hexlake.reading.estimate._POINTS_KEPT", 500)
    estimate = RowEstimate(9, None, FeatureSet())
    for number in range(20_000):
        estimate.add(at("10:00") + timedelta(minutes=41 * number), 48.85, 2.35, None)
    assert estimate.rows() == pytest.approx(20_000 * 40_352, rel=0.1)


def test_a_service_area_shrinks_it(tmp_path):
    (tmp_path / "area.json").write_text(json.dumps(BLOCK))
    estimate = RowEstimate(9, ServiceArea(tmp_path / "area.json"), FeatureSet())
    estimate.add(at("10:00"), 48.85, 2.35, None)
    assert estimate.rows() == pytest.approx(32 * len(oracle.cells_in(BLOCK)), rel=0.25)
