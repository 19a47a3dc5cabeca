"""Which minutes the live map can show, and what it says of their age."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from hexlake.base.period import minute_start, show_time

#: A first and a last minute, counted since 1970.
Span = tuple[int, int]

# A minute is committed some seconds after its end, so the newest is up to two minutes old.
_MINUTES_UNTIL_STALE = 3


def merged(spans: Iterable[Span]) -> list[Span]:
    found: list[Span] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(last, found[-1][1])
        else:
            found.append((first, last))
    return found


def minute_to_follow(newest: Mapping[str, int], now: float) -> int | None:
    """Sides commit a moment apart, so it waits for all those that are not stale."""
    fresh = [minute for minute in newest.values() if now - minute < _MINUTES_UNTIL_STALE]
    return min(fresh) if fresh else max(newest.values(), default=None)


def staleness(newest: Mapping[str, int], now: float, started: float | None) -> Iterator[str]:
    """`started` is when the running stream began."""
    last = max(newest.values(), default=0)
    if started and last < started and now - started < _MINUTES_UNTIL_STALE:
        yield "The stream has just started. The map goes to its first minute once that has ended."
        return
    if not newest:
        yield "No minute has features yet."
    stale = defaultdict(list)
    for side, minute in newest.items():
        if now - minute >= _MINUTES_UNTIL_STALE:
            stale[minute].append(side)
    for minute, sides in stale.items():
        feed = "The feed" if len(sides) == len(newest) else f"The feed of {' and '.join(sides)}"
        yield f"{feed} is stale: its newest minute ended at {show_time(minute_start(minute))} UTC."
