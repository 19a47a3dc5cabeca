"""All doubts about a file, once it was read to its end."""

from collections.abc import Iterator
from datetime import time

from hexlake.base.console import plural
from hexlake.base.period import show_time
from hexlake.base.times import find_zone
from hexlake.reading.doubts.flags import flag_doubts
from hexlake.reading.doubts.places import place_doubts
from hexlake.reading.doubts.unused_columns import column_doubts
from hexlake.reading.doubts.values import value_doubts
from hexlake.reading.gaps import LONGEST_QUIET
from hexlake.reading.records import EventFile
from hexlake.reading.survey import Survey


def file_doubts(file: EventFile) -> Iterator[str]:
    """Those that hold for labels too."""
    yield from flag_doubts(file)
    yield from column_doubts(file)
    yield from value_doubts(file)


def event_doubts(survey: Survey) -> Iterator[str]:
    if survey.time_range:
        yield from file_doubts(survey.file)
    yield from place_doubts(survey)
    zone = find_zone(survey.file.flags.timezone)
    clocks = [r.event_time.astimezone(zone).time() for r in survey.located if r.event_time]
    if len(clocks) > 1 and set(clocks) == {time()}:
        yield (
            "The times are all midnight. If another column has the time of day, name it with "
            f"--time, and give --date '{survey.file.mapping.time}'."
        )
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
    for measure, text in survey.unreadable.items():
        yield (
            f"'{text[:40]}' is no number that {measure} can hold. Such an event counts, and has no "
            "value. A measure of text needs the setting `equals`."
        )
