import pytest

from hexlake.stream.health import SideHealth, StreamHealth, warnings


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
    ],
)
def test_warnings(clock, figures, expected):
    health = StreamHealth("running", clock, {"demand": SideHealth("topic", **figures)})
    for warning, part in zip(warnings(health), expected, strict=True):
        assert part in warning
