"""What looks wrong in a file that could be read, and what would settle it."""

import math
from collections.abc import Callable, Iterator
from datetime import time
from statistics import median

from hexlake.base.console import plural
from hexlake.base.names import LONGEST_NAME
from hexlake.base.period import show_time
from hexlake.base.time_spellings import split_time
from hexlake.base.times import EXCEL_FORMAT, ROUNDED_BY_EXCEL, find_zone
from hexlake.reading.gaps import LONGEST_QUIET
from hexlake.reading.places import is_bare_pair
from hexlake.reading.survey import Survey
from hexlake.reading.unused_columns import column_doubts

# Hardly anyone lives beyond these latitudes.
_INHABITED = (-56, 72)

# Clocks are at most this many hours behind the sun, and ahead of it.
_CLOCK_AHEAD_OF_SUN = (-1.5, 3.5)

# The days of 1990 and 2064 in Excel.
_EXCEL_DAYS = range(32_874, 60_000)

Place = tuple[float, float]


def doubts(survey: Survey) -> Iterator[str]:
    file = survey.file
    yield from column_doubts(file)
    zone = find_zone(file.flags.timezone)
    clocks = [r.event_time.astimezone(zone).time() for r in survey.located if r.event_time]
    if len(clocks) > 1 and set(clocks) == {time()}:
        yield "The times are all midnight. Name a column that has the time of day with --time."
    if gaps := survey.gaps.found():
        before, after = max(gaps, key=lambda gap: gap[1].time - gap[0].time)
        others = f" It has {plural(len(gaps) - 1, 'more such gap')}." * (len(gaps) > 1)
        yield (
            f"It has no event between {show_time(before.time)} (row {before.position}) and "
            f"{show_time(after.time)} UTC (row {after.position}). Is one of those dates wrong? A "
            f"gap of more than {LONGEST_QUIET.days} days is not taken for quiet: `coverage` leaves "
            f"it out, and labels there get NULL.{others}"
        )
    if survey.swallowing_line:
        yield (
            f"A quoted field that begins in line {survey.swallowing_line} takes in lines that look "
            "like events. If that is a stray quote, remove it."
        )
    places = [(record.lat or 0, record.lng or 0) for record in survey.located]
    if places and (doubt := _not_degrees(places) or _swapped(survey, places)):
        yield doubt
    elif file.mapping.point and not file.flags.point_order:
        values = file.first_values(file.mapping.point)
        if values and is_bare_pair(values[0]):
            yield (
                f"{values[0]} was read with the longitude first. Give --point-order lat-lng if "
                "that is wrong, or --point-order lng-lat if it is right."
            )
    if rounded := [
        r.actor_id for r in survey.located if ROUNDED_BY_EXCEL.fullmatch(r.actor_id or "")
    ]:
        yield (
            f"Ids such as {rounded[0]} look rounded by a spreadsheet, so several actors may count "
            "as one. Use the original file, or give --actor none."
        )
    for measure, text in survey.unreadable.items():
        yield (
            f"'{text[:40]}' is no number that {measure} can hold. Such an event counts, and has no "
            "value. A measure of text needs the setting `equals`."
        )
    if file.flags.encoding is None and "Windows-1252" in file.format:
        yield "The file is not UTF-8, and was read as Windows-1252. For another, give --encoding."


def advice(survey: Survey) -> Iterator[str]:
    """For the reasons that rows were rejected with."""
    if "malformed" in survey.rejected and survey.file.format.startswith("CSV"):
        yield (
            "A row must have as many fields as the header. Numbers with decimal commas need "
            "quotes, or another separator. --separator names one."
        )
    if "bad_time" in survey.rejected:
        yield _time_advice(survey)
    if "future_time" in survey.rejected:
        yield "An event may be at most 5 minutes ahead. Check --timezone and --time-format."
    if "bad_coordinates" in survey.rejected:
        yield "Coordinates must be decimal degrees, such as 48.85 or 48,85, and not both 0."
    if {"bad_product", "bad_actor"} & survey.rejected.keys():
        yield f"A product or an actor may have at most {LONGEST_NAME} characters, and no NUL."


def _time_advice(survey: Survey) -> str:
    text = str(next(iter(survey.file.first_values(survey.file.mapping.time)), "")).strip()
    parts, whole = split_time(text), text.replace(",", ".").partition(".")[0]
    if ROUNDED_BY_EXCEL.fullmatch(text):
        return f"A spreadsheet has rounded the times, as in {text}. Use the original file."
    if len(whole) == 5 and whole.isdecimal() and int(whole) in _EXCEL_DAYS:
        return f"If {text} is a spreadsheet's number of days, give --time-format {EXCEL_FORMAT}."
    if parts and parts.zone_name and survey.file.times.parse(text) is None:
        return f"{parts.zone_name} is not known alone. Give the --timezone that it belongs to."
    return (
        "A time needs a date and a time of day. Name another column with --time, or its spelling "
        "with --time-format, as in '%d.%m.%Y %Hh%M'."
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
        "convert them, or name other columns with --lat and --lng.".format(*places[0], kind)
    )


def _swapped(survey: Survey, places: list[Place]) -> str | None:
    area, offset = survey.area, survey.file.times.offset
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
