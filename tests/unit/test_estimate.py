import json
from datetime import timedelta

import pyarrow as pa
import pytest

from hexlake.config.feature_set import FeatureSet
from hexlake.config.service_area import ServiceArea
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.parsing import as_micros
from support import oracle
from support.city import BLOCK
from support.oracle import at


def events_at(*times):
    place = {"lat": 48.85, "lng": 2.35, "product": "any"}
    return pa.Table.from_pylist([{"event_time": as_micros(time), **place} for time in times])


@pytest.mark.parametrize("minute", range(8))
def test_a_lone_event(minute):
    estimate = RowEstimate(9, None, FeatureSet())
    estimate.add(events_at(at(f"10:0{minute}")))
    assert estimate.rows() == 40_352
    assert estimate.exceeds(40_351)
    assert not estimate.exceeds(40_352)


@pytest.mark.parametrize(("ring", "window", "rows"), [(0, 1, 1), (3, 60, 2220), (60, 7, 76_867)])
def test_a_lone_event_of_another_feature_set(ring, window, rows):
    estimate = RowEstimate(8, None, FeatureSet((ring,), (window,)))
    estimate.add(events_at(at("10:00")))
    assert estimate.rows() == rows


def test_a_sample_stands_for_many_lone_events(monkeypatch):
    monkeypatch.setattr("hexlake.reading.estimate._POINTS_KEPT", 500)
    estimate = RowEstimate(9, None, FeatureSet())
    estimate.add(events_at(*(at("10:00") + timedelta(minutes=41 * n) for n in range(20_000))))
    assert estimate.rows() == pytest.approx(20_000 * 40_352, rel=0.1)


def test_a_service_area_shrinks_it(tmp_path):
    (tmp_path / "area.json").write_text(json.dumps(BLOCK))
    estimate = RowEstimate(9, ServiceArea(tmp_path / "area.json"), FeatureSet())
    estimate.add(events_at(at("10:00")))
    assert estimate.rows() == pytest.approx(32 * len(oracle.cells_in(BLOCK)), rel=0.25)
