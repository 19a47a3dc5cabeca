"""Coordinates that are probably not what they were read as."""

import math
from collections.abc import Callable, Iterator
from statistics import median

from hexlake.base.console import plural
from hexlake.reading.survey import Survey

# Hardly anyone lives beyond these latitudes.
_INHABITED = (-56, 72)

# Clocks are at most this many hours behind the sun, and ahead of it.
_CLOCK_AHEAD_OF_SUN = (-1.5, 3.5)

Place = tuple[float, float]


def place_doubts(survey: Survey) -> Iterator[str]:
    places = [(record.lat or 0, record.lng or 0) for record in survey.located]
    if places and (doubt := _not_degrees(places) or _swapped(survey, places)):
        yield doubt
    elif first := survey.first_placeholder:
        yield (
            f"{plural(survey.placeholders, 'place')} such as lat {first.lat:g}, lng {first.lng:g} "
            f"(row {first.position}) look like placeholders for an unknown one, and count as "
            "events. A service_area rejects them, and a WHERE in --select leaves them out."
        )


def _most(places: list[Place], holds: Callable[[float, float], bool]) -> bool:
    return 2 * sum(holds(lat, lng) for lat, lng in places) > len(places)


def _not_degrees(places: list[Place]) -> str | None:
    if _most(
        places, lambda lat, lng: max(abs(lat), abs(lng)) > 180 or min(abs(lat), abs(lng)) > 90
    ):
        kind = "metres, scaled degrees or longitudes up to 360"
    elif all(abs(lat) <= math.pi / 2 and abs(lng) <= math.pi for lat, lng in places):
        kind = "radians"
    elif all(lat.is_integer() and lng.is_integer() for lat, lng in places):
        kind = "indexes or rounded numbers"
    else:
        return None
    return (
        "The coordinates, such as lat {} and lng {}, look like {}. They must be degrees of WGS 84: "
        "convert them with --select, or name other columns with --lat and --lng.".format(
            *places[0], kind
        )
    )


def _swapped(survey: Survey, places: list[Place]) -> str | None:
    area, offset = survey.judge.area, survey.file.times.offset
    lat, lng = (median(each) for each in zip(*places, strict=True))

    def is_inhabited(latitude: float) -> bool:
        return _INHABITED[0] <= latitude <= _INHABITED[1]

    def fits_clock(longitude: float) -> bool:
        ahead = (offset.total_seconds() / 3600 if offset else 0) - longitude / 15
        return _CLOCK_AHEAD_OF_SUN[0] <= (ahead + 12) % 24 - 12 <= _CLOCK_AHEAD_OF_SUN[1]

    if area and _most(places, area.contains):
        return None
    if area and _most(places, lambda first, second: area.contains(second, first)):
        reason = "is outside the service area"
    elif not is_inhabited(lat) and is_inhabited(lng):
        reason = "is near a pole or beyond it"
    elif offset and not fits_clock(lng) and fits_clock(lat) and is_inhabited(lng):
        reason = "is far from the zone of the times"
    else:
        return None
    mapping = survey.file.mapping
    if mapping.point:
        cure = f"--point-order {'-'.join(reversed(str(mapping.point_order).split('-')))}"
    else:
        cure = f"--lat '{mapping.lng}' --lng '{mapping.lat}'"
    return f"The coordinates look swapped: lat {lat:g}, lng {lng:g} {reason}. If so, give {cure}."
