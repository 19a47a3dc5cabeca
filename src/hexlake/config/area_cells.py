"""A service area as few cells, which list its inside, and tell it without any geometry."""

import math
from collections.abc import Iterator

import h3.api.basic_int as h3
import shapely

# A cell's descendants reach a little beyond its own corners.
_OVERHANG = 1.25


def area_cells(well_known_text: str, resolution: int) -> Iterator[int]:
    """A cell's centre lies in the area exactly if it, or one of its ancestors, is among these."""
    area = shapely.from_wkt(well_known_text)
    shapely.prepare(area)
    pending = list(h3.get_res0_cells())
    while pending:
        cell = pending.pop()
        if h3.get_resolution(cell) == resolution:
            lat, lng = h3.cell_to_latlng(cell)
            if shapely.intersects_xy(area, lng, lat):
                yield cell
        elif area.contains(reach := _reach(cell)):
            yield cell
        elif area.intersects(reach):
            pending += h3.cell_to_children(cell)


def _reach(cell: int) -> shapely.Geometry:
    """In degrees, a region that holds the centres of all the cell's descendants."""
    centre = lat, lng = h3.cell_to_latlng(cell)
    corners = h3.cell_to_boundary(cell)
    radius = _OVERHANG * max(h3.great_circle_distance(centre, c, "rads") for c in corners)
    south, north = lat - math.degrees(radius), lat + math.degrees(radius)
    if south <= -90 or north >= 90:
        return shapely.box(-180, max(south, -90), 180, min(north, 90))
    width = math.degrees(math.asin(math.sin(radius) / math.cos(math.radians(lat))))
    spans = [
        (max(lng + turn - width, -180), min(lng + turn + width, 180)) for turn in (-360, 0, 360)
    ]
    return shapely.MultiPolygon([shapely.box(w, south, e, north) for w, e in spans if w < e])
