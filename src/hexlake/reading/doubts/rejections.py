"""What might help with the rows that were rejected."""

import re
from collections.abc import Iterator

from hexlake.base.names import LONGEST_NAME
from hexlake.base.time_formats import EXCEL_FORMAT
from hexlake.base.time_spellings import split_time
from hexlake.base.times import ROUNDED_NUMBER
from hexlake.reading.day_and_clock import is_time_of_day
from hexlake.reading.doubts.values import is_time_slot
from hexlake.reading.records import EventFile
from hexlake.reading.selection.examples import select_advice
from hexlake.reading.survey import Survey

# The days of 1990 and 2064 in Excel.
_EXCEL_DAYS = range(32_874, 60_000)


def advice(survey: Survey) -> Iterator[str]:
    """For the reasons that rows were rejected with."""
    if "malformed" in survey.rejected and survey.file.format.startswith("CSV"):
        yield (
            "A row must have as many fields as the header. Numbers with decimal commas need "
            "quotes, or another separator. --separator names one, and --encoding another encoding."
        )
    if "bad_time" in survey.rejected:
        yield _time_advice(survey.file)
    if "future_time" in survey.rejected:
        yield "An event may be at most 5 minutes ahead. Check --timezone and --time-format."
    if "bad_coordinates" in survey.rejected:
        yield "Coordinates must be decimal degrees, such as 48.85 or 48,85, and not both 0."
    if {"bad_product", "bad_actor"} & survey.rejected.keys():
        yield f"A product or an actor may have at most {LONGEST_NAME} characters, and no NUL."
    if survey.is_mostly_rejected:
        file = survey.file
        yield from filter(None, [select_advice(file.table, file.first_rows, file.flags)])


def _time_advice(file: EventFile) -> str:
    text = str(next(iter(file.first_values(file.mapping.time)), "")).strip()
    parts, whole = split_time(text), text.replace(",", ".").partition(".")[0]
    if ROUNDED_NUMBER.fullmatch(text):
        return f"A spreadsheet has rounded the times, as in {text}. Use the original file."
    if is_time_slot(text):
        return (
            f"{text} is a span of time, as no zone has that offset. Take its start with --select."
        )
    if re.fullmatch(r"\d{1,4}(\.0)?|\d{6}", text) and not file.flags.time_format:
        return (
            f"If {text} is a time of day, name the day's column with --date, and give a "
            "--time-format that spells that day and then the time, such as '%Y-%m-%d %H%M'."
        )
    clocks = [c for row in file.first_rows[:1] for c, value in row.items() if is_time_of_day(value)]
    if clocks and not file.mapping.date:
        cure = f"--date '{file.mapping.time}' --time '{clocks[0]}'"
        return f"If {clocks[0]} is the time of day, give {cure}."
    if len(whole) == 5 and whole.isdecimal() and int(whole) in _EXCEL_DAYS:
        return f"If {text} is a spreadsheet's number of days, give --time-format {EXCEL_FORMAT}."
    if parts and parts.zone_name and file.times.parse(text) is None:
        return f"{parts.zone_name} is not known alone. Give the --timezone that it belongs to."
    return (
        "A time needs a date and a time of day. Name another column with --time, or its spelling "
        "with --time-format, as in '%d.%m.%Y %Hh%M'."
    )
