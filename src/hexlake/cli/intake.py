"""Reads the files of a `load` or `replay`, and says what it finds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from hexlake.area import ServiceArea
from hexlake.cli.output import write
from hexlake.console import plural, printable, say, step, warn
from hexlake.engines.results import Result
from hexlake.errors import HexlakeError
from hexlake.period import Period, show_time
from hexlake.reading.columns import ColumnFlags
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.records import EventFile, Record
from hexlake.reading.survey import Survey
from hexlake.settings import Settings

ROWS_WITHOUT_ASKING = 100_000_000

_PAYLOAD_SHOWN = 160
_ADVICE = {
    "bad_time": "A time must be ISO 8601, as in 2016-01-31 14:00:05, or an epoch number.",
    "bad_coordinates": "Coordinates must be degrees with a decimal point, and not both 0.",
}

#: Takes a file's source and one of its records.
Keep = Callable[[str, Record], None]


class Intake:
    def __init__(
        self,
        settings: Settings,
        paths: Sequence[Path],
        flags: ColumnFlags,
        zone: ZoneInfo,
        period: Period,
    ) -> None:
        self.period = period
        self._resolution = settings.resolution
        self._zone = zone
        area = ServiceArea.configured(settings)
        self._estimate = RowEstimate(settings.resolution, area)
        by_source: dict[str, Survey] = {}
        for path in paths:
            file = EventFile(path, flags, zone)
            if twin := by_source.get(file.source):
                say(f"{path} has the same content as {twin.file.path}, so it is read once.")
            else:
                by_source[file.source] = Survey(file, settings.resolution, area, self._estimate)
        self.surveys = list(by_source.values())

    @property
    def rows(self) -> int:
        return sum(survey.rows for survey in self.surveys)

    @property
    def skipped(self) -> int:
        return sum(survey.file.skipped for survey in self.surveys)

    def preview(self) -> None:
        self._read(lambda _source, _record: None)
        for survey in self.surveys:
            print(printable(f"\n{survey.file.path}"))
            columns = ["position", "event_time", "lat", "lng", "actor_id", "product"]
            write(Result(columns, [[getattr(r, c) for c in columns] for r in survey.samples]))
            print(f"\n{_rows_read(survey.rows, survey.file.skipped)}")
            print(f"Rejected  {by_reason(survey.rejected)}")
            print(printable(rejected_examples(survey)), end="")
            if survey.span:
                print(f"Span      {' to '.join(map(show_time, survey.span))} UTC")
                print("Box       lat {0} to {2}, lng {1} to {3}\n".format(*survey.box))
        rows = self._estimate.rows()
        print(f"Estimate  about {_rounded(rows):,} feature rows. Nothing was stored.")
        if rows > ROWS_WITHOUT_ASKING:
            warn(self._too_many(rows))

    def read(self, keep: Keep, *, yes: bool) -> None:
        """Reads every file to its end. Refuses no rows at all, and a huge output without `yes`."""
        self._read(keep)
        if not self.rows:
            where = " between --from and --to" if self.skipped else ""
            raise HexlakeError(f"There is no row{where}. Nothing was stored.")
        if not yes and (rows := self._estimate.rows()) > ROWS_WITHOUT_ASKING:
            raise HexlakeError(f"{self._too_many(rows)}\nNothing was stored.")

    def show_rows_read(self) -> None:
        print(_rows_read(self.rows, self.skipped))

    def _read(self, keep: Keep) -> None:
        for survey in self.surveys:
            file = survey.file
            with step(f"Reading {file.path}") as update:
                say(f"  {file.mapping.describe()}")
                for record in file.records(self.period):
                    survey.add(record)
                    keep(file.source, record)
                    if survey.rows % 20_000 == 0:
                        update(plural(survey.rows, "row"))
            if file.times.local_times:
                advice = " Give --timezone if they are local." * (self._zone.key == "UTC")
                say(f"  Times without a zone were read as {self._zone.key}.{advice}")

    def _too_many(self, rows: int) -> str:
        coarser = max(0, self._resolution - 2)
        return (
            f"This would write about {_rounded(rows):,} feature rows, because one lone event "
            "makes 40,352. Add --yes to go on, or make it smaller:\n"
            "  - load a shorter period, with --from and --to\n"
            "  - set a service_area in hexlake.toml\n"
            "  - use another schema at a coarser resolution, as in "
            f"HEXLAKE_RESOLUTION={coarser} hexlake load --schema coarse ..."
        )


def _rows_read(rows: int, skipped: int) -> str:
    outside = f" ({skipped:,} more outside --from and --to)" if skipped else ""
    return f"Read      {plural(rows, 'row')}{outside}"


def rejected_examples(survey: Survey) -> str:
    lines = [
        f"line {record.position}, {reason}: {record.payload[:_PAYLOAD_SHOWN]}".replace("\n", " ")
        for reason, record in survey.rejected_samples
    ]
    lines += [advice for reason, advice in _ADVICE.items() if reason in survey.rejected]
    return "".join(f"  {line}\n" for line in lines)


def by_reason(rejected: Mapping[str, int]) -> str:
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in Counter(rejected).most_common())
    return printable(plural(sum(rejected.values()), "row") + f" ({reasons})" * bool(reasons))


def _rounded(number: int) -> int:
    """To two digits, which is all that an estimate has."""
    return round(number, 2 - len(str(number)))
