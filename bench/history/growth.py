"""`status`, a load and a round of `maintain`, on a small history and on a large one."""

import json
import statistics
from collections import defaultdict
from itertools import groupby

from bench.history.common import Findings, seconds_of, write_events
from bench.support import cities
from bench.support.harness import Bench, own_stack
from hexlake.base.console import say

# A district with a whole city's rate of events, so that a hundred times its rows fit on a disk.
_DISTRICT = cities.City.numbered(0, size=100)
_ACTORS = cities.ACTORS * len(_DISTRICT.cells) // cities.CELLS
_MINUTES = 120

# Copies lie further apart than the longest window, so each has the features of the original.
_HOURS_APART = 3

# The first three copies lie in the original's day, and each further eight in one before it.
_TO_MIDNIGHT = 4

# A day of events, and as many hours of features as Trino's memory holds writers for.
_COPIES_AT_ONCE = {"packed_counts": 99, "window_log": 99, "loads": 99, "features": 4, "events": 8}

# One file for each partition, as after compaction. No command that is timed needs their order.
_WRITING = ("scale_writers", "task_scale_writers_enabled", "lake.sorted_writing_enabled")

# A pack names its minute.
_MOVED_PACKS = f"""TRANSFORM_VALUES(packs, (name, pack) -> hexlake_pack(
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) - 1 - {60 * _HOURS_APART} * number,
    hexlake_unpack(ARRAY[pack])
)[1])"""
_TASKS = ("status", "load", "maintain")


def measure(events: int, times: int, rounds: int) -> Findings:
    seconds = defaultdict(list)
    with own_stack() as stack:
        lakes = {n: stack.within([_DISTRICT]).using(schema=f"times_{n}") for n in (1, times)}
        name = write_events(stack, [_DISTRICT], range(_MINUTES), -(-events // _MINUTES // _ACTORS))
        for copies, lake in lakes.items():
            say(f"A history of {copies * events:,} events")
            lake.run("load", name, "--side", "demand")
            for table in _COPIES_AT_ONCE:
                _copy_into_the_past(lake, table, copies - 1)
            lake.run("maintain")
            _check(lake, copies * events)
        for number in range(rounds + 1):  # the first warms up
            say(f"Round {number}")
            first = 60 * _HOURS_APART * (number + 1)
            name = write_events(stack, [_DISTRICT], range(first, first + 25), per_actor=15)
            for copies, lake in lakes.items():
                seconds["load", copies].append(seconds_of(lake, "load", name, "--side", "demand"))
                seconds["status", copies].append(seconds_of(lake, "status"))
                seconds["maintain", copies].append(seconds_of(lake, "maintain"))
        for copies, lake in lakes.items():
            _check(lake, copies * events)
    middle = {key: statistics.median(found[1:]) for key, found in seconds.items()}
    return Findings(
        [
            [task, f"{n * events:,} events", round(middle[task, n], 1)]
            for task in _TASKS
            for n in lakes
        ],
        {f"{t}_growth_{times}x": round(middle[t, times] / middle[t, 1], 2) for t in _TASKS},
    )


def _copy_into_the_past(lake: Bench, table: str, copies: int) -> None:
    """As if each copy had been loaded from a file of its own, which would take far longer."""
    columns = lake.query(f"DESCRIBE {table}")
    values = ", ".join(_copied(name, kind) for name, kind, *_ in columns)
    parts = groupby(range(1, copies + 1), lambda n: (n + _TO_MIDNIGHT) // _COPIES_AT_ONCE[table])
    script = [f"SET SESSION {name} = FALSE" for name in _WRITING]
    script.append(f"CREATE TABLE original AS SELECT * FROM {table}")
    script += [
        f"INSERT INTO {table} SELECT {values} "
        f"FROM original CROSS JOIN UNNEST(ARRAY{list(numbers)}) AS copies (number)"
        for _, numbers in parts
    ]
    lake.run("sql", ";\n".join([*script, "DROP TABLE original"]))


def _copied(name: str, kind: str) -> str:
    if kind.startswith("timestamp"):
        return f"DATE_ADD('hour', -{_HOURS_APART} * number, {name})"
    if name == "packs":
        return _MOVED_PACKS
    return f"{name} || CAST(number AS VARCHAR)" if name in ("source", "load_id") else f'"{name}"'


def _check(lake: Bench, least_events: int) -> None:
    schema = json.loads(lake.run("status", "--json"))["schema"]
    stale = [*schema["stale_hours"].values(), *schema["stale_counts"].values()]
    [[covered]] = lake.query("SELECT SUM(event_count) FROM coverage WHERE NOT is_stale")
    if any(stale) or covered < least_events:
        raise SystemExit(f"{covered:,} events are covered, and these hours are stale: {stale}")
