from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexlake.reading.times import TimeParser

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
    text, instant = line.split("\t")
    assert parse(text) == (None if instant == "none" else datetime.fromisoformat(instant))


@pytest.mark.parametrize("value", [None, True, [1451624400]])
def test_a_value_of_another_type_is_no_time(value):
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
