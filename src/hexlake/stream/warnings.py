"""What a stream's figures should make its operator do."""

import math
from collections.abc import Iterator

from hexlake.config.settings import Settings
from hexlake.stream.figures import SideHealth, StreamHealth

_BUSY_SHARE = 0.7
_REJECTED_SHARE = 0.05
_SILENT_SECONDS = 60
_UNANSWERED_SECONDS = 15
_TRANSACTION_SECONDS = 30
_REGISTRY_SECONDS = 2


def warnings(health: StreamHealth, settings: Settings) -> Iterator[str]:
    yield from standstills(health, settings)
    for name, side in health.sides.items():
        yield from _of_records(name, side, settings)
        if side.is_group_refused:
            yield (
                f"Kafka takes no offsets for the group {settings.group(name)}, so lag monitors do "
                f'not see {name}. Allow it, or set another group for the side, or "none".'
            )
        if (side.busy_share or 0) > _BUSY_SHARE:
            yield (
                f"An operator on the {name} side is {side.busy_share:.0%} busy. Above "
                f"{_BUSY_SHARE:.0%}, lag grows with every burst: raise the parallelism."
            )


def standstills(health: StreamHealth, settings: Settings) -> Iterator[str]:
    """Why no minutes come, or only empty ones."""
    if health.state == "interrupted":
        yield "The stream is not running. `hexlake stream start` resumes from its last checkpoint."
    if health.state == "restarting":
        yield f"The stream is restarting. Its last failure: {health.last_failure or 'none'}"
    for name, side in health.sides.items():
        if wait := _why_nothing_comes(name, side, health.clock, settings):
            yield wait


def _why_nothing_comes(name: str, side: SideHealth, clock: str, settings: Settings) -> str | None:
    if (side.registry_wait_seconds or 0) > _REGISTRY_SECONDS:
        cause = f"answers {side.registry_status} to" if side.registry_status else "does not answer"
        return (
            f"The schema registry {cause} Flink, so {name} has waited for "
            f"{side.registry_wait_seconds:,.0f} s. No record is rejected, and no minute closes."
        )
    if (side.broker_unanswered_seconds or 0) > _UNANSWERED_SECONDS and not side.consumer_lag:
        return f"Kafka does not answer for {side.topic}, so no {name} minute closes."
    is_open, wait = side.transaction_open_seconds, settings.transaction_wait_seconds
    if is_open and is_open >= min(_TRANSACTION_SECONDS, wait):
        effect = (
            f"No {name} minute closes until it ends, or has been open for {wait:g} s."
            if is_open < wait
            else "Minutes close without it, so all records of its partition will be late."
        )
        return f"A transaction on {side.topic} has been open for {is_open:,.0f} s. {effect}"
    if clock == "wall" and (side.silent_seconds or 0) > _SILENT_SECONDS:
        return (
            f"The {name} feed is silent: {side.topic} has had no record for "
            f"{side.silent_seconds:,.0f} s. Its minutes close as quiet."
        )
    return None


def _of_records(name: str, side: SideHealth, settings: Settings) -> Iterator[str]:
    if (side.rejected_share or 0) > _REJECTED_SHARE:
        yield (
            f"{side.rejected_share:.0%} of the latest {name} records were rejected, most often as "
            f"{side.commonest_rejection}. The table rejected_events has them."
        )
    if (needed := side.lateness_for_99_percent_seconds or 0) > settings.allowed_lateness_seconds:
        yield (
            f"More than 1% of the {name} events are late. allowed_lateness_seconds = "
            f"{math.ceil(needed)} would take in 99%, and close each minute that much later."
        )
    if side.records_lost:
        yield f"Kafka deleted {side.records_lost:,} {name} records before they were read."
    if side.unknown_minutes:
        yield (
            f"{side.unknown_minutes:,} {name} minutes are unknown, because Kafka lost records "
            "of their windows. The view unknown_windows lists them, and a load of that time "
            "covers them again."
        )
