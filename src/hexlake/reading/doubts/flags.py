"""Flags that were given and changed nothing, which means that the file is not as expected."""

from collections.abc import Iterator

from hexlake.base.period import Period
from hexlake.reading.records import EventFile


def flag_doubts(file: EventFile) -> Iterator[str]:
    """After the file was read."""
    flags, kind = file.flags, file.format.split()[0].rstrip(",")
    # The zone is also that of --from and --to, and of the query.
    has_other_use = file.period != Period() or flags.select is not None
    if flags.timezone != "UTC" and not (file.times.has_used_zone or has_other_use):
        yield (
            f"--timezone {flags.timezone} changed no time, because all are epoch numbers or have a "
            "zone. If they are local nonetheless, make times without a zone of them with --select."
        )
    unused = {
        "time-format": flags.time_format and not file.times.has_used_format and "times are typed",
        "date-order": flags.date_order and not file.has_undecided_dates and "dates need no order",
        "separator": flags.separator and kind != "CSV" and f"format is {kind}",
        "encoding": flags.encoding and kind in ("Parquet", "xlsx") and f"format is {kind}",
        "sheet": flags.sheet is not None and kind != "xlsx" and f"format is {kind}",
    }
    for flag, reason in unused.items():
        if reason:
            yield f"--{flag} changed nothing, because the file's {reason}."
