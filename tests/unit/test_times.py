from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.errors import UsageError
from hexlake.base.time_formats import check_format
from hexlake.base.time_spellings import DateOrder
from hexlake.base.times import TimeParser

CASES = Path(__file__).parents[1] / "cases/times.tsv"
NEW_YORK = ZoneInfo("America/New_York")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

instants = st.integers(631_152_000 * 10**6, 4_102_444_800 * 10**6).map(
    lambda micros: EPOCH + timedelta(microseconds=micros)
)


def parse(value):
    return TimeParser(NEW_YORK).parse(value)


@pytest.mark.parametrize("line", CASES.read_text().splitlines()[1:])
def test_times(line):
    text, instant, order = line.split("\t")
    parser = TimeParser(NEW_YORK, date_order=None if order == "none" else lambda: DateOrder(order))
    assert parser.parse(text) == (None if instant == "none" else datetime.fromisoformat(instant))


@pytest.mark.parametrize("value", [None, True, [1451624400]])
def test_a_value_of_another_type_is_no_time(value):
    assert parse(value) is None


@given(instants, st.integers(-12 * 60, 14 * 60), st.sampled_from("T "))
def test_any_offset_gives_the_same_instant(instant, minutes, separator):
    assert (
        parse(instant.astimezone(timezone(timedelta(minutes=minutes))).isoformat(separator))
        == instant
    )


@given(instants, st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_every_epoch_unit_gives_the_same_instant(instant, per_second):
    whole = instant.replace(microsecond=0)
    assert parse(int(whole.timestamp()) * per_second) == whole


@given(st.text("0123456789-:T Z+.e/,JanPM", max_size=30))
def test_no_text_raises(text):
    result = parse(text)
    assert result is None or result >= EPOCH


DATES = {
    "dmy": ["%-d.%-m.%Y", "%d/%m/%y", "%-d %B %Y", "%d-%b-%y", "%d%b%Y"],
    "mdy": ["%-m/%-d/%Y", "%m-%d-%y", "%A, %B %-d, %Y", "%b. %d %Y"],
    "ymd": ["%Y/%-m/%-d", "%y.%m.%d", "%Y-%b-%d"],
}
CLOCKS = ["%H:%M:%S.%f", "%-H:%-M:%-S,%f", "%-I:%M:%S.%f %p", "%I.%M.%S.%f000%P"]


@given(
    instants.filter(lambda instant: instant.year < 2069),
    st.sampled_from([(order, date) for order, dates in DATES.items() for date in dates]),
    st.sampled_from(CLOCKS),
    st.sampled_from([" %z", "%z", " UTC%z"]),
    st.integers(-48, 56),
)
def test_every_spelling_gives_the_instant_back(instant, date, clock, zone, quarters):
    local = instant.astimezone(timezone(timedelta(minutes=15 * quarters)))
    parser = TimeParser(NEW_YORK, date_order=lambda: DateOrder(date[0]))
    assert parser.parse(local.strftime(f"{date[1]} {clock}{zone}")) == instant


@pytest.mark.parametrize(
    ("text", "utc", "locality"),
    [
        ("Nov 6 2016 12:30 AM", "04:30", "local"),
        ("Nov 6 2016 1:30 AM", "05:30", "repeated"),
        ("Nov 6 2016 1:30 AM EST", "06:30", None),
        ("Nov 6 2016 12 PM", "17:00", "local"),
        ("2016-03-13 02:30", "07:30", "skipped"),
        ("2016-03-13 02:30 Europe/Paris", "01:30", None),
    ],
)
def test_daylight_saving(text, utc, locality):
    parser = TimeParser(NEW_YORK)
    assert (f"{parser.parse(text):%H:%M}", parser.locality) == (utc, locality)


@pytest.mark.parametrize("time_format", ["%d.%m %H:%M", "%Y-%m-%d %I:%M", "%F %H %Q", "yyyy-MM-dd"])
def test_a_format_that_leaves_a_part_out_is_refused(time_format):
    with pytest.raises(UsageError, match="must have the year"):
        check_format(time_format)


@given(
    instants.filter(lambda instant: instant.year < 2069),
    st.sampled_from(["%Y-%m-%d", "%d%m%Y", "%m%d%y", "%y%m%d", "%Y%j", "%d %b %Y"]),
    st.sampled_from(["%H%M", "%H%M%S"]),
    st.sampled_from([int, float]),
)
def test_numbers_may_have_lost_their_zeros(instant, day, clock, number):
    parts = [instant.strftime(codes) for codes in (day, clock)]
    text = " ".join(str(number(part)) if part.isdecimal() else part for part in parts)
    expected = instant.replace(microsecond=0, second=instant.second * ("%S" in clock))
    assert TimeParser(UTC, f"{day} {clock}").parse(text) == expected
