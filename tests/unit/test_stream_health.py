import pytest

from hexlake.config.settings import Settings
from hexlake.stream.figures import SideHealth, StreamHealth
from hexlake.stream.warnings import warnings


@pytest.mark.parametrize(
    ("clock", "figures", "expected"),
    [
        ("wall", {"busy_share": 0.7, "silent_seconds": 60}, []),
        ("wall", {"busy_share": 0.71}, ["71% busy"]),
        ("wall", {"silent_seconds": 61}, ["The demand feed is silent"]),
        ("data", {"silent_seconds": 61}, []),
        ("wall", {"silent_seconds": 61, "broker_unanswered_seconds": 61}, ["does not answer"]),
        ("data", {"records_lost": 3}, ["deleted 3 demand records"]),
        ("data", {"unknown_minutes": 35}, ["35 demand minutes are unknown"]),
        ("wall", {"rejected_share": 0.05, "transaction_open_seconds": 29}, []),
        ("wall", {"rejected_share": 0.17, "commonest_rejection": "bad_time"}, ["as bad_time"]),
        ("wall", {"transaction_open_seconds": 70, "silent_seconds": 70}, ["No demand minute"]),
        ("wall", {"transaction_open_seconds": 91}, ["will be late"]),
        ("wall", {"registry_wait_seconds": 70, "silent_seconds": 70}, ["registry does not answer"]),
        ("wall", {"registry_wait_seconds": 9, "registry_status": 401}, ["registry answers 401"]),
        ("wall", {"lateness_for_99_percent_seconds": 5}, []),
        ("wall", {"lateness_for_99_percent_seconds": 41.2}, ["allowed_lateness_seconds = 42"]),
        ("wall", {"is_group_refused": True}, ["group hexlake.hexlake.demand"]),
    ],
)
def test_warnings(clock, figures, expected):
    health = StreamHealth("running", clock, {"demand": SideHealth("topic", **figures)})
    for warning, part in zip(warnings(health, Settings()), expected, strict=True):
        assert part in warning
