import json

import pytest

from hexlake.base.errors import UsageError
from hexlake.config.service_area import ServiceArea
from support.city import square


@pytest.fixture
def area(tmp_path):
    def area(content):
        (tmp_path / "area.json").write_text(json.dumps(content))
        return ServiceArea(tmp_path / "area.json")

    return area


def collection(*polygons):
    features = [{"type": "Feature", "geometry": polygon} for polygon in polygons]
    return {"type": "FeatureCollection", "features": features}


def test_overlapping_polygons_are_one_area_in_any_order(area):
    first, second = square(10, 10, 1), square(11, 11, 1)
    both = area(collection(first, second))
    assert both.contains(10.5, 10.5)
    assert not both.contains(9.5, 11.5)
    assert both.key == area(collection(second, first)).key != area(first).key


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ([1, 2], "not GeoJSON"),
        (collection(), "no polygon"),
        ({"type": "Point", "coordinates": [1, 2]}, "only polygons"),
        (square(151, -33, 1), "longitude first"),
        ({"type": "Polygon", "coordinates": [[[179, 0], [-179, 0], [179, 1]]]}, "antimeridian"),
        ({"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [1, 0], [0, 1]]]}, "Self-inter"),
    ],
)
def test_a_bad_area_is_refused(area, content, reason):
    with pytest.raises(UsageError, match=reason):
        area(content)
