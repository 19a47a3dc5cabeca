"""Settles whether 03/01/2024 is in March or in January."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from hexlake.base.errors import UsageError
from hexlake.base.time_spellings import DateOrder, Undecided, read_date, split_time

# One date in this many may contradict the others, and is then a typing error.
_DATES_PER_ERROR = 100


def settle_order(file: str, times: Iterable[str]) -> DateOrder:
    """The only order that fits the file's dates. Refuses to choose among several."""
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)

    @lru_cache(maxsize=4096)
    def readings(numbers: Undecided) -> dict[DateOrder, date]:
        found = {order: day for order in DateOrder if (day := read_date(numbers, order))}
        # Or else every date such as 31/01/16 could be in 2031.
        if len(found) > 1 and found.get(DateOrder.YMD, tomorrow) > tomorrow:
            del found[DateOrder.YMD]
        return found

    # By two orders: the dates that fit the first and not the second, or that they read differently.
    fit_only: Counter[tuple[DateOrder, DateOrder]] = Counter()
    differing: dict[tuple[DateOrder, DateOrder], str] = {}
    fitting: Counter[DateOrder] = Counter()
    for text in times:
        if (parts := split_time(text.strip())) and parts.undecided:
            found = readings(parts.undecided)
            fitting.update(found.keys())
            for one in found:
                for other in DateOrder:
                    fit_only[one, other] += other not in found
                    if found.get(other) != found[one]:
                        differing.setdefault((one, other), text)
    best = max(DateOrder, key=lambda order: fitting[order])
    for other in DateOrder:
        is_refuted = fit_only[best, other] > _DATES_PER_ERROR * fit_only[other, best]
        if fitting[other] and (best, other) in differing and not is_refuted:
            problem = (
                f"Some dates in {file} fit only the order {best}, and others only {other}"
                if fit_only[other, best]
                else f"Every date in {file}, such as {differing[best, other]}, fits both the "
                f"order {best} and {other}"
            )
            raise UsageError(
                f"{problem}. Choose with --date-order {best} or --date-order {other} "
                "(d for day, m for month, y for year). Nothing was stored."
            )
    return best
