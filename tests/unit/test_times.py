from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.reading.times import TimeParser

NEW_YORK = ZoneInfo("America/New_York")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

instants = st.integers(631_152_000 * 10**6, 4_102_444_800 * 10**6).map(
    lambda micros: EPOCH + timedelta(microseconds=micros)
)


def parse(value):
    return TimeParser(NEW_YORK).parse(value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2016-01-01 00:00:00", "2016-01-01T05:00:00Z"),
        ("2016-07-01T00:00", "2016-07-01T04:00:00Z"),
        ("2014-02-01 00:00:00.739166+01", "2014-01-31T23:00:00.739166Z"),
        ("2009-06-15 17:26:21.123456789 UTC", "2009-06-15T17:26:21.123456Z"),
        ("2017-03-21T00:00:31-0530", "2017-03-21T05:30:31Z"),
        ("1451624400.25", "2016-01-01T05:00:00.25Z"),
        ("1.4516244e12", "2016-01-01T05:00:00Z"),
        # The repeated hour reads as its first pass, and the skipped one as winter time.
        ("2016-11-06 01:30:00", "2016-11-06T05:30:00Z"),
        ("2016-03-13 02:30:00", "2016-03-13T07:30:00Z"),
    ],
)
def test_times(text, expected):
    assert parse(text) == datetime.fromisoformat(expected)


@pytest.mark.parametrize(
    "value",
    [None, True, "", "0", "20160101", "201601011200", "2016-01-01", "2016-02-30 10:00",
     "0001-01-01 00:00:00", "9999-12-31 23:59:59", "2016-01-01 10:00+25:00", "nan"],
)  # fmt: skip
def test_what_is_no_time(value):
    assert parse(value) is None


@given(instants, st.integers(-14 * 60, 14 * 60), st.sampled_from("T "))
def test_any_offset_gives_the_same_instant(instant, minutes, separator):
    assert (
        parse(instant.astimezone(timezone(timedelta(minutes=minutes))).isoformat(separator))
        == instant
    )


@given(instants, st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_every_epoch_unit_gives_the_same_instant(instant, per_second):
    whole = instant.replace(microsecond=0)
    assert parse(int(whole.timestamp()) * per_second) == whole


@given(st.text("0123456789-:T Z+.e", max_size=30))
def test_no_text_raises(text):
    result = parse(text)
    assert result is None or result >= EPOCH
