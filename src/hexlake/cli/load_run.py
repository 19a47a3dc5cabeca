"""Reads files, hands them to the lake, and tells the user what happened."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from hexlake.area import ServiceArea
from hexlake.cli.output import write
from hexlake.console import plural, printable, say, step, warn
from hexlake.engines.results import Result
from hexlake.errors import HexlakeError
from hexlake.lake.loading import Outcome, store, unload
from hexlake.lake.loads import windows_touched
from hexlake.lake.writer import writing
from hexlake.period import Period, show_time
from hexlake.reading.columns import ColumnFlags
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.records import EventFile
from hexlake.reading.staging import Staging
from hexlake.reading.survey import Survey
from hexlake.stack.supervisor import Stack

ROWS_WITHOUT_ASKING = 100_000_000


class LoadRun:
    def __init__(
        self,
        stack: Stack,
        paths: Sequence[Path],
        flags: ColumnFlags,
        zone: ZoneInfo,
        period: Period,
    ) -> None:
        self._stack = stack
        self._period = period
        self._zone = zone
        settings = stack.project.settings
        area = ServiceArea.configured(settings)
        self._estimate = RowEstimate(settings.resolution, area)
        by_source: dict[str, Survey] = {}
        for path in paths:
            file = EventFile(path, flags, zone)
            if twin := by_source.get(file.source):
                say(f"{path} has the same content as {twin.file.path}, so it is read once.")
            else:
                by_source[file.source] = Survey(file, settings.resolution, area, self._estimate)
        self._surveys = list(by_source.values())

    def preview(self) -> None:
        self._read(None)
        for survey in self._surveys:
            print(printable(f"{survey.file.path}: {survey.file.mapping.describe()}\n"))
            columns = ["position", "event_time", "lat", "lng", "actor_id", "product"]
            write(Result(columns, [[getattr(r, c) for c in columns] for r in survey.samples]))
            print(f"\nRead      {plural(survey.rows, 'row')}")
            print(f"Rejected  {_by_reason(survey.rejected)}")
            if survey.span:
                print(f"Span      {' to '.join(map(show_time, survey.span))} UTC")
                print("Box       lat {0} to {2}, lng {1} to {3}\n".format(*survey.box))
        rows = self._estimate.rows()
        print(f"Estimate  about {_rounded(rows):,} feature rows. Nothing was stored.")
        if rows > ROWS_WITHOUT_ASKING:
            warn(self._too_many(rows))

    def load(self, side: str, *, yes: bool = False, replace: bool = False) -> None:
        with tempfile.TemporaryFile() as scratch:
            staging = Staging(scratch)
            self._read(staging)
            if not any(survey.rows for survey in self._surveys):
                where = " between --from and --to" if self._skipped() else ""
                raise HexlakeError(f"There is no row{where}. Nothing was stored.")
            if not yes and (rows := self._estimate.rows()) > ROWS_WITHOUT_ASKING:
                raise HexlakeError(f"{self._too_many(rows)}\nNothing was stored.")
            with writing(self._stack) as writer:
                outcome = store(writer, side, self._surveys, staging, self._period, replace=replace)
        self._summarise(side, outcome)

    def _read(self, staging: Staging | None) -> None:
        for survey in self._surveys:
            file = survey.file
            with step(f"Reading {file.path}") as update:
                say(f"  {file.mapping.describe()}")
                for record in file.records(self._period):
                    survey.add(record)
                    if staging:
                        staging.add(file.source, record)
                    if survey.rows % 20_000 == 0:
                        update(plural(survey.rows, "row"))
            if file.times.local_times:
                advice = " Give --timezone if they are local." * (self._zone.key == "UTC")
                say(f"  Times without a zone were read as {self._zone.key}.{advice}")

    def _skipped(self) -> int:
        return sum(survey.file.skipped for survey in self._surveys)

    def _too_many(self, rows: int) -> str:
        coarser = max(0, self._stack.project.settings.resolution - 2)
        return (
            f"This would write about {_rounded(rows):,} feature rows, because one lone event "
            "makes 40,352. Add --yes to go on, or make it smaller:\n"
            "  - load a shorter period, with --from and --to\n"
            "  - set a service_area in hexlake.toml\n"
            "  - use another schema at a coarser resolution, as in "
            f"HEXLAKE_RESOLUTION={coarser} hexlake load --schema coarse ..."
        )

    def _summarise(self, side: str, outcome: Outcome) -> None:
        read = sum(survey.rows for survey in self._surveys)
        skipped = f" ({self._skipped():,} more lie outside --from and --to)" * bool(self._skipped())
        known = read - outcome.events - sum(outcome.rejected.values())
        print(f"Read      {plural(read, 'row')}{skipped}")
        if known > 0:
            print(f"Known     {plural(known, 'row')}, stored by an earlier load")
        print(f"Rejected  {_by_reason(outcome.rejected)}")
        print(f"Stored    {plural(outcome.events, f'{side} event')}")
        print(f"Written   {_features(outcome)}")
        print(f"Load id   {', '.join(outcome.load_ids)}")
        if 2 * sum(outcome.rejected.values()) > read:
            warn(
                'Most rows were rejected. See why with hexlake sql "select * from rejected_events '
                'limit 5", and load the file again with other flags and --replace.'
            )
        touched = windows_touched(survey.span for survey in self._surveys if survey.span)
        if touched and touched.end > datetime.now(UTC):
            say("Windows that end in the future wait for a later `hexlake backfill`.")


def take_back(stack: Stack, load_id: str) -> None:
    with writing(stack, create=False) as writer:
        outcome = unload(writer, load_id)
    rejected = plural(sum(outcome.rejected.values()), "rejected row")
    print(f"Removed   {plural(outcome.events, 'event')} and {rejected}")
    print(f"Written   {_features(outcome)}")


def _features(outcome: Outcome) -> str:
    features = outcome.features
    return f"{plural(features.rows, 'feature row')} in {plural(features.hours, 'hour')}"


def _by_reason(rejected: Mapping[str, int]) -> str:
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in Counter(rejected).most_common())
    return printable(plural(sum(rejected.values()), "row") + f" ({reasons})" * bool(reasons))


def _rounded(number: int) -> int:
    """To two digits, which is all that an estimate has."""
    return round(number, 2 - len(str(number)))
