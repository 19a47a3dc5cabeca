"""What `status` reports of a stream."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class SideHealth:
    """What only a running job can tell is None otherwise."""

    topic: str
    events: int = 0
    late: int = 0
    rejected: int = 0
    filtered: int = 0

    #: By measure, the events that have no value.
    without_value: dict[str, int] = field(default_factory=dict)
    complete_through: datetime | None = None
    freshness_seconds: float | None = None
    event_time_lag_seconds: float | None = None
    consumer_lag: int | None = None
    silent_seconds: float | None = None
    broker_unanswered_seconds: float | None = None
    records_lost: int | None = None
    unknown_minutes: int = 0

    #: Of the records that were stored last, where some were rejected.
    rejected_share: float | None = None
    commonest_rejection: str | None = None

    #: By percentile, such as p99: how far the recent events were behind their topic's time.
    delay_seconds: dict[str, float] | None = None
    lateness_for_99_percent_seconds: float | None = None
    transaction_open_seconds: float | None = None
    registry_wait_seconds: float | None = None

    #: The HTTP status of the registry's last answer, or 0 for none, while the side waits for it.
    registry_status: int | None = None
    is_group_refused: bool = False
    busiest_operator: str | None = None
    busy_share: float | None = None
    back_pressure_share: float | None = None


@dataclass
class StreamHealth:
    #: running, restarting, stopped (with a savepoint) or interrupted.
    state: str
    clock: str
    sides: dict[str, SideHealth]
    job_id: str | None = None
    last_checkpoint: datetime | None = None
    state_bytes: int | None = None
    last_failure: str | None = None
    warnings: list[str] = field(default_factory=list)
