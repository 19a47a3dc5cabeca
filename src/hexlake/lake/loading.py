"""Stores files' records, and takes them back. Either can be killed and run again."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import combinations

from hexlake.base.background import in_background
from hexlake.base.console import say, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period, Span, show_time
from hexlake.base.templates import Values
from hexlake.lake.loads import (
    Load,
    between_gaps,
    count_records,
    load_id,
    read_loads,
    windows_touched,
)
from hexlake.lake.recompute import Recomputed, recompute
from hexlake.lake.schema import Schema
from hexlake.lake.summaries import summarise
from hexlake.lake.writer import Writer
from hexlake.reading.staging import PART_NAME, Staging
from hexlake.reading.survey import Survey

# Each task keeps a Parquet file open for every day of its job, so this bounds the heap.
# The files of a small load stay nearly empty, so it may have more of them.
DAYS_PER_JOB = 64
_DAYS_PER_SMALL_JOB = 366
_SMALL_LOAD_ROWS = 500_000


@dataclass(frozen=True)
class Outcome:
    """What one command added or removed."""

    load_ids: list[str]
    events: int
    rejected: dict[str, int]
    features: Recomputed


def store(
    writer: Writer,
    side: str,
    surveys: Sequence[Survey],
    staging: Staging,
    period: Period,
    *,
    replace: bool,
    counts_only: bool,
) -> Outcome:
    schema = writer.schema
    days = _day_groups(surveys)
    writer.prepare_job("ingest", side=side, may_be_stored=False, **days[0].placeholders())
    loads = read_loads(schema)
    ids = [load_id(side, survey.file.source) for survey in surveys]
    earlier = [loads[identity] for identity in ids if identity in loads]
    for identity, survey in zip(ids, surveys, strict=True):
        if identity in loads and not replace:
            _check_same_reading(loads[identity], survey)
        bare = load_id(side, survey.file.source_without_folders)
        if bare in loads and identity not in loads:
            raise HexlakeError(
                f"{survey.file.name} was loaded before without the columns that its folders give. "
                f"Take that back first, with `hexlake unload {bare}`."
            )
    others = [load for load in loads.values() if load.side == side and load.id not in ids]
    _warn_of_overlaps(surveys, others)

    for load in earlier:
        if replace or load.state == "unloading":
            _remove_records(writer, load)
    if earlier:
        summarise(schema, "events")
    before = count_records(schema) if earlier else defaultdict(Counter)
    started_at = datetime.now(UTC)
    shared: Values = {**period.placeholders(), "side": side, "started_at": started_at}
    runs: list[Values] = [
        {**shared, "load_id": identity, "source": survey.file.source}
        for identity, survey in zip(ids, surveys, strict=True)
    ]
    with step("Storing events"):
        for run, survey in zip(runs, surveys, strict=True):
            first, last = survey.time_range or (None, None)
            schema.run(
                "begin_load",
                file_name=survey.file.name.encode(errors="backslashreplace").decode(),
                mapping=json.dumps(asdict(survey.file.mapping)),
                first_event=first,
                last_event=last,
                **run,
            )
            if counts_only:
                _mark_counts_only(schema, side, str(run["load_id"]), survey)
        ranges = [survey.time_range for survey in surveys if survey.time_range]
        _ingest(writer, side, staging, days, may_be_stored=any(before[each] for each in ids))
    features = _recompute(writer, side, [*ranges, *(s for load in earlier for s in load.spans)])
    counted = in_background(count_records, schema)
    for run in runs:
        schema.run("finish_load", first_day=days[0].start, after_last_day=days[-1].end, **run)

    after = counted.result()
    added: Counter[str | None] = Counter()
    for identity in ids:
        added += after[identity] - before[identity]
    return _outcome(ids, added, features)


def unload(writer: Writer, identity: str) -> Outcome:
    schema = writer.schema
    load = read_loads(schema).get(identity)
    if load is None:
        raise HexlakeError(
            f"The schema {schema.name} has no load '{identity}'. `hexlake loads` lists the ids."
        )
    summarise(schema, "events")
    removed = count_records(schema)[identity]
    _remove_records(writer, load)
    features = _recompute(writer, load.side, load.spans)
    schema.run("finish_unload", load_id=identity)
    return _outcome([identity], removed, features)


def _outcome(ids: list[str], records: Counter[str | None], features: Recomputed) -> Outcome:
    rejected = {reason: count for reason, count in records.most_common() if reason}
    return Outcome(ids, records[None], rejected, features)


def _check_same_reading(load: Load, survey: Survey) -> None:
    if load.state != "unloading" and load.mapping != survey.file.mapping:
        raise HexlakeError(
            f"{survey.file.name} was loaded before (load {load.id}) with other flags.\n"
            f"  Then: {load.mapping.describe()}\n"
            f"  Now:  {survey.file.mapping.describe()}\n"
            "Add --replace to take the earlier load back and read the file this way."
        )


def _warn_of_overlaps(surveys: Sequence[Survey], others: Sequence[Load]) -> None:
    """Without actors, nothing tells that two files hold the same event."""
    new = [(s.file.name, span) for s in surveys if not s.file.mapping.actor for span in _covered(s)]
    old = [(o.file_name, span) for o in others if not o.mapping.actor for span in o.spans]
    pairs = [*combinations(new, 2), *((first, second) for first in new for second in old)]
    overlaps = [
        (first, second, max(a[0], b[0]), min(a[1], b[1]))
        for (first, a), (second, b) in pairs
        if a[0] <= b[1] and b[0] <= a[1]
    ]
    for first, second, start, end in overlaps[:3]:
        warn(
            f"{first} and {second} have no actors and overlap in time, from {show_time(start)} to "
            f"{show_time(end)} UTC. An event that is in both counts twice. Name an id column with "
            "--actor, or take one back with `hexlake unload`."
        )
    if overlaps[3:]:
        say(f"{len(overlaps) - 3:,} more pairs of files overlap.")


def _remove_records(writer: Writer, load: Load) -> None:
    with step(f"Taking back load {load.id} ({load.file_name})"):
        writer.schema.run("remove_records", load_id=load.id, side=load.side, source=load.source)


def _mark_counts_only(schema: Schema, side: str, identity: str, survey: Survey) -> None:
    """Before the events are stored, so that no other command takes their hours for stale."""
    touched = (windows_touched(schema, [span]) for span in _covered(survey))
    periods = [period.whole_hours() for period in touched if period]
    if periods:
        summarise(schema, "features")
        seconds = [[int(p.start.timestamp()), int(p.end.timestamp())] for p in periods]
        schema.run("mark_counts_only", side=side, load_id=identity, periods=json.dumps(seconds))


def _covered(survey: Survey) -> list[Span]:
    gaps = [(before.time, after.time) for before, after in survey.gaps.found()]
    return between_gaps(survey.span, gaps) if survey.span else []


def _day_groups(surveys: Sequence[Survey]) -> list[Period]:
    """The period of each job that stores events."""
    days = sorted({day for survey in surveys for day in survey.days})
    is_small = sum(survey.rows for survey in surveys) <= _SMALL_LOAD_ROWS
    size = _DAYS_PER_SMALL_JOB if is_small else DAYS_PER_JOB
    starts = [datetime.combine(day, time(), UTC) for day in days] or [Period().start]
    groups = [starts[first : first + size] for first in range(0, len(starts), size)]
    return [Period(group[0], group[-1] + timedelta(days=1)) for group in groups]


def _ingest(
    writer: Writer, side: str, staging: Staging, periods: list[Period], *, may_be_stored: bool
) -> None:
    schema = writer.schema
    schema.storage.empty_folder(schema.staging_key)
    for number, part in enumerate(staging.parts()):
        schema.storage.put(f"{schema.staging_key}/{PART_NAME.format(number)}", part)
    for period in periods:
        writer.run_job("ingest", side=side, may_be_stored=may_be_stored, **period.placeholders())
        may_be_stored = True  # every job gets the records that have no time
    schema.storage.empty_folder(schema.staging_key)


def _recompute(writer: Writer, side: str, spans: list[Span]) -> Recomputed:
    period = windows_touched(writer.schema, spans)
    has_features = side in writer.schema.sides  # a side that was dropped keeps its events
    return recompute(writer, side, period) if period and has_features else Recomputed()
