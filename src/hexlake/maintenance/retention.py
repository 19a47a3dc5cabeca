"""Removes the hours that their namespace no longer keeps. It can be killed and run again."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import groupby

from hexlake.base.period import HOUR, Period, floor_hour
from hexlake.base.statements import json_batches
from hexlake.base.templates import Values
from hexlake.config.namespaces import KeptTable, Policy
from hexlake.lake.schema import Schema
from hexlake.lake.stale_hours import stale_hours
from hexlake.lake.stream_frontier import settled_ends
from hexlake.lake.summaries import summarise
from hexlake.lake.timelines import TIMELINES
from hexlake.maintenance.tables import KEPT_TABLES, ROLLUPS, stored_as

# From this length on, data goes by whole days, so that a day's partition is rewritten only once.
_DAY_BY_DAY = timedelta(days=2)

SideHour = tuple[str, datetime]


@dataclass(frozen=True)
class Hour:
    """What one table holds of one side and product in one hour."""

    table: KeptTable
    side: str
    product: str
    start: datetime
    rows: int = field(default=0, compare=False)

    def of(self, table: KeptTable) -> "Hour":
        return Hour(table, self.side, self.product, self.start)


@dataclass(frozen=True)
class Rules:
    """Whether an hour may go, from what is known of the lake at one moment."""

    policy: Policy
    now: datetime

    #: How many hours after its own the last window of an hour's events ends.
    reach_hours: int

    #: By side: batch runs may write the partitions of `features` before this.
    closed_before: Mapping[str, datetime] = field(default_factory=dict)
    stale: Collection[SideHour] = ()
    rolled_up: Collection[SideHour] = ()

    #: In `expired_hours`.
    noted: Collection[Hour] = ()

    def is_too_old(self, hour: Hour) -> bool:
        keep = self.policy.namespace_of(hour.product).length_of(hour.table)
        return keep is not None and hour.start + HOUR <= cutoff(self.now, keep)

    def obstacle(self, hour: Hour) -> str | None:
        """Why an hour that is too old has to stay."""
        if hour.table in {"rejected_events", "features_hourly"}:
            return None
        if hour.table != "features_15min":
            # An hour's own windows lie in two partitions, and its events may reach further.
            reach = self.reach_hours if hour.table in {"events", "counts"} else 1
            if hour.start + (reach + 1) * HOUR > self.closed_before.get(hour.side, self.now):
                return "open to the stream"
            if any((hour.side, hour.start + n * HOUR) in self.stale for n in range(reach + 1)):
                return "stale"
        coarser = {"features": ROLLUPS, "features_15min": ROLLUPS[1:]}.get(hour.table, ())
        wanted = [hour.of(table) for table in coarser if not self.is_too_old(hour.of(table))]
        # Minutes go only once both rollups are built, and what is noted after that stays so.
        if hour.table == "features_15min" and hour.of("features") in self.noted:
            return None
        is_built = (hour.side, hour.start) in self.rolled_up
        if any(not is_built or rollup in self.noted for rollup in wanted):
            return "not rolled up"
        return None


@dataclass
class Plan:
    going: list[Hour] = field(default_factory=list)
    held: list[tuple[Hour, str]] = field(default_factory=list)
    noted: Collection[Hour] = ()


def cutoff(now: datetime, keep: timedelta) -> datetime:
    limit = floor_hour(now - keep)
    return limit.replace(hour=0) if keep >= _DAY_BY_DAY else limit


def plan_retention(
    schema: Schema, policy: Policy, tables: list[str], now: datetime, *, foresee: bool = False
) -> Plan:
    """`foresee` takes it that stale hours will be repaired, and complete ones rolled up."""
    old = list(_old_hours(schema, policy, tables, now))
    if not old:
        return Plan()
    starts, reach = [hour.start for hour in old], schema.features.reach_hours
    period = Period(min(starts), max(starts) + (reach + 1) * HOUR)
    ends = dict.fromkeys(schema.sides, period.end)
    stale = {} if foresee else stale_hours(schema, ends, period.start)
    rules = Rules(
        policy,
        now,
        reach,
        {side: floor_hour(end) for side, end in settled_ends(schema).items()},
        {(side, hour) for side, of in stale.items() for hour in (*of.features, *of.counts)},
        {
            (row["side"], row["hour_start"])
            for row in schema.maintain("rolled_up_hours")
            if row["is_complete" if foresee else "is_built"]
        },
        {Hour(*row.values()) for row in schema.maintain("noted_hours", **period.placeholders())},
    )
    plan = Plan(noted=rules.noted)
    for hour in old:
        if hour in rules.noted:
            plan.going.append(hour)
        elif rules.is_too_old(hour):
            obstacle = rules.obstacle(hour)
            plan.held.append((hour, obstacle)) if obstacle else plan.going.append(hour)
    return plan


def _old_hours(schema: Schema, policy: Policy, tables: list[str], now: datetime) -> Iterator[Hour]:
    """Those that the shortest retention would remove."""
    for table in (table for table in KEPT_TABLES if stored_as(table) in tables):
        keeps = [namespace.length_of(table) for namespace in policy.namespaces.values()]
        if limits := [cutoff(now, keep) for keep in keeps if keep is not None]:
            summarise(schema, stored_as(table))
            for row in schema.maintain("old_hours", to=max(limits), **_of_table(table)):
                yield Hour(table, *row.values())


def _of_table(table: KeptTable) -> Values:
    stored = stored_as(table)
    return {"table": stored, "kept_name": table, **TIMELINES[stored].placeholders()}


def apply_retention(schema: Schema, plan: Plan) -> None:
    for table, group in groupby(plan.going, lambda hour: hour.table):
        hours = list(group)
        is_events = table == "events"
        columns = {
            "late_column": "is_late" if is_events else "FALSE",
            "fingerprint_column": "fingerprint" if is_events else "0",
        }
        if table != "rejected_events":
            for values in _batches(table, [hour for hour in hours if hour not in plan.noted]):
                schema.maintain("note_hours", **values, **columns)
        for values in _batches(table, hours):
            schema.maintain("delete_hours", **values)


def _batches(table: KeptTable, hours: list[Hour]) -> Iterator[Values]:
    """At most a few days each, because Trino holds the deleted rows' positions in memory."""
    for _, group in groupby(hours, lambda hour: hour.start.toordinal() // 3):
        keys = ((hour.side, hour.product, int(hour.start.timestamp())) for hour in group)
        for batch in json_batches(keys):
            first, last = (Period().start + timedelta(seconds=batch[n][2]) for n in (0, -1))
            yield {
                "hours": json.dumps(batch),
                **Period(first, last + HOUR).placeholders(),
                **_of_table(table),
            }
