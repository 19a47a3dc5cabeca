from hypothesis import given
from hypothesis import strategies as st

from hexlake.base.period import HOUR
from hexlake.lake.recompute import HOURS_PER_JOB, group_hours
from support.oracle import at

hours = st.sets(st.integers(0, 60).map(lambda n: at("00:00") + n * HOUR))


@given(hours, hours)
def test_jobs_cover_the_wanted_hours_and_touch_no_other_stored_one(wanted, stored):
    groups = list(group_hours(sorted(wanted), stored, HOURS_PER_JOB))
    assert [hour for group in groups for hour in group] == sorted(wanted)
    for group in groups:
        assert len(group) <= HOURS_PER_JOB
        assert not any(group[0] <= hour <= group[-1] for hour in stored - wanted)


def test_a_job_spans_empty_hours():
    wanted = [at("01:00"), at("09:00")]
    assert list(group_hours(wanted, set(), 2)) == [wanted]
