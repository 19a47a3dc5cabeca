"""The service area, read from GeoJSON."""

import hashlib
import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry import Polygon, shape

from hexlake.base.errors import UsageError
from hexlake.base.statements import LONGEST_LITERAL
from hexlake.config.settings import Settings


class ServiceArea:
    """Edges are straight in longitude and latitude, as GeoJSON defines them."""

    def __init__(self, path: Path) -> None:
        try:
            self._parts = list(_polygons(json.loads(path.read_bytes())))
            polygons = [polygon for _, polygon in self._parts]
            if not polygons:
                raise ValueError("it holds no polygon")
            for polygon in polygons:
                _check(polygon)
        except OSError as error:
            raise _refusal(path, error.strerror or str(error)) from error
        except json.JSONDecodeError as error:
            raise _refusal(path, f"it is not JSON ({error})") from error
        except (ValueError, shapely.errors.ShapelyError) as error:
            raise _refusal(path, str(error)) from error
        except (KeyError, TypeError, AttributeError, IndexError, RecursionError) as error:
            raise _refusal(path, "it is not GeoJSON") from error
        self._geometry = shapely.normalize(shapely.union_all(shapely.force_2d(polygons)))
        shapely.prepare(self._geometry)

        #: What Flink's functions read. The order and names of the polygons do not change it.
        self.well_known_text = str(shapely.to_wkt(self._geometry, rounding_precision=-1))

    @classmethod
    def configured(cls, settings: Settings) -> "ServiceArea | None":
        return cls(Path(settings.service_area)) if settings.service_area else None

    @property
    def key(self) -> str:
        """Its name in the bucket, which changes whenever the area does."""
        return f"areas/{hashlib.sha256(self.well_known_text.encode()).hexdigest()[:32]}.wkt"

    def contains(self, lat: float, lng: float) -> bool:
        return bool(shapely.intersects_xy(self._geometry, lng, lat))

    def named_polygons(self) -> list[tuple[int, str, str]]:
        """The position, name and well-known text of each polygon that has a name."""
        return [(n, name, _short_text(part)) for n, (name, part) in enumerate(self._parts) if name]


def _short_text(polygon: Polygon) -> str:
    """Simplified as far as it takes to fit into a statement."""
    simpler, tolerance = shapely.force_2d(polygon), 1e-7
    while len(text := shapely.to_wkt(simpler, rounding_precision=-1)) > LONGEST_LITERAL:
        simpler = shapely.simplify(simpler, tolerance, preserve_topology=tolerance < 0.01)
        tolerance *= 2
    return str(text)


def _polygons(node: Any, name: str = "") -> Iterator[tuple[str, Polygon]]:
    kind = node["type"]
    if kind in {"FeatureCollection", "GeometryCollection"}:
        for member in node["features" if kind == "FeatureCollection" else "geometries"]:
            yield from _polygons(member, name)
    elif kind == "Feature":
        properties = {key.lower(): value for key, value in (node.get("properties") or {}).items()}
        name = "" if properties.get("name") is None else str(properties["name"])
        yield from _polygons(node["geometry"], name) if node["geometry"] else ()
    elif kind in {"Polygon", "MultiPolygon"}:
        yield from ((name, part) for part in shapely.get_parts(shape(node)) if not part.is_empty)
    else:
        raise ValueError(f"it holds a {kind}, and only polygons have an inside")


def _check(polygon: Polygon) -> None:
    west, south, east, north = polygon.bounds
    if not (-180 <= west <= east <= 180 and -90 <= south <= north <= 90):
        raise ValueError("its coordinates must be degrees, with the longitude first")
    longitudes = [point[0] for point in polygon.exterior.coords]
    if any(180 < abs(first - second) < 360 for first, second in pairwise(longitudes)):
        raise ValueError(
            "an edge spans more than 180 degrees. If it crosses the antimeridian, split the "
            "polygon there; if not, add a point along the edge"
        )
    if not polygon.is_valid:
        raise ValueError(f"a polygon is invalid: {shapely.is_valid_reason(polygon)}")


def _refusal(path: Path, reason: str) -> UsageError:
    return UsageError(
        f"Cannot use the service area {path}: {reason}. "
        "Correct the file or the service_area setting."
    )
