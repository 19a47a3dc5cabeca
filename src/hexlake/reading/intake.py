"""Reads the files of a `load` or `replay`, and says what it finds."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial

import pyarrow as pa

from hexlake.base.console import plural, printable, say, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.base.period import Period
from hexlake.config.namespaces import NAMESPACES_FILE, Policy, parse_policy
from hexlake.config.project import Project
from hexlake.config.service_area import ServiceArea
from hexlake.reading.doubts.all import event_doubts
from hexlake.reading.doubts.rejections import advice
from hexlake.reading.estimate import RowEstimate
from hexlake.reading.flags import ReadingFlags
from hexlake.reading.inputs import Inputs
from hexlake.reading.measures import measure_columns
from hexlake.reading.records import EventFile, open_files
from hexlake.reading.survey import Survey
from hexlake.reading.verdicts import Judge

_ROWS_WITHOUT_ASKING = 100_000_000

_PAYLOAD_SHOWN = 160

#: Takes a file's source and a batch of its records.
Keep = Callable[[str, pa.Table], None]


class Intake:
    """It reads its files once, by `preview` or by `read`."""

    def __init__(
        self,
        project: Project,
        inputs: Inputs,
        flags: ReadingFlags,
        start: str | None = None,
        end: str | None = None,
        *,
        side: str,
        measures: Sequence[str] = (),
        counts_only: bool | None = None,
    ) -> None:
        """`measures` are as `--measure` takes them.

        `counts_only` is None for a command that has no such flag.
        """
        project.settings.check_side(side)
        self.side = side
        self.counts_only = bool(counts_only)
        self._may_keep_counts_only = counts_only is not None
        self._measures = measure_columns(project.settings, side, measures)
        self.period = Period.from_flags(start, end, flags.timezone)
        self.surveys: list[Survey] = []
        self._project = project
        self._inputs = inputs
        self._flags = flags
        self._area = ServiceArea.configured(project.settings)
        self._resolution = project.settings.resolution
        self._estimate = RowEstimate(self._resolution, self._area, project.settings.feature_set())

    @property
    def rejected(self) -> Counter[str]:
        return sum((survey.rejected for survey in self.surveys), Counter())

    @property
    def rows(self) -> int:
        return sum(survey.rows for survey in self.surveys)

    @property
    def skipped(self) -> int:
        return sum(survey.file.skipped for survey in self.surveys)

    @property
    def feature_rows(self) -> int:
        """An estimate, to the two digits that it has."""
        rows = 0 if self.counts_only else self._estimate.rows()
        return round(rows, 2 - len(str(rows)))

    @property
    def is_huge(self) -> bool:
        return not self.counts_only and self._estimate.exceeds(_ROWS_WITHOUT_ASKING)

    def preview(self) -> None:
        self._read(lambda _source, _batch: None)

    def read(self, keep: Keep, *, yes: bool) -> None:
        """Reads every file to its end. Refuses no rows and, without `yes`, what looks wrong."""
        self._read(keep)
        if not self.rows:
            where = " between --from and --to" if self.skipped else ""
            raise HexlakeError(f"There is no row{where}. Nothing was stored.")
        for survey in [] if yes else self.surveys:
            if survey.is_mostly_rejected:
                raise HexlakeError(
                    f"Most rows of {survey.file.name} would be rejected: "
                    f"{by_reason(survey.rejected)} of {survey.rows:,}.\n"
                    f"{rejected_examples(survey)}"
                    "Nothing was stored. If these rows really are bad, add --yes to go on."
                )
        if not yes and self.is_huge:
            raise HexlakeError(f"{self.huge_warning()}\nNothing was stored.")

    def _read(self, keep: Keep) -> None:
        with ExitStack() as scratch:
            files: dict[str, EventFile] = {}
            opener = partial(EventFile, flags=self._flags, scratch=scratch, measures=self._measures)
            for file in open_files(self._inputs(scratch), opener):
                if (twin := files.setdefault(file.source, file)) is not file:
                    say(f"{file.name} has the same content as {twin.name}, so it is read once.")
            judge = Judge(self._resolution, self._area, self._policy())
            for file in files.values():
                self.surveys.append(Survey(file, judge, self._estimate))
                _read_file(self.surveys[-1], self.period, keep)

    def _policy(self) -> Policy:
        try:
            return parse_policy(self._project.read(NAMESPACES_FILE))
        except HexlakeError as error:
            warn(f"{error} What it would reject is not foreseen here.")
            return Policy()

    def huge_warning(self) -> str:
        coarser = max(0, self._resolution - 2)
        counts_only = "  - add --counts-only, which is all that training sets need\n"
        return (
            f"This would write about {self.feature_rows:,} feature rows, because one lone event "
            f"makes {self._estimate.rows_per_event:,}. Add --yes to go on, or make it smaller:\n"
            f"{counts_only * self._may_keep_counts_only}"
            "  - load a shorter period, with --from and --to\n"
            "  - set a service_area in hexlake.toml\n"
            "  - use another schema at a coarser resolution, as in "
            f"HEXLAKE_RESOLUTION={coarser} hexlake load --schema coarse ..."
        )


def _read_file(survey: Survey, period: Period, keep: Keep) -> None:
    file, mapping = survey.file, survey.file.mapping
    with step(f"Reading {file.name}") as update:
        say(f"  {file.format}\n  {mapping.describe()}")
        for batch in file.batches(period):
            survey.add(batch)
            keep(file.source, batch)
            update(plural(survey.rows, "row"))
    if file.mapping.date_order != mapping.date_order:
        say(f"  Dates were read in the order {file.mapping.date_order}, which fits the whole file.")
    if any(file.local_times):
        hint = " Give --timezone if they are local." * (mapping.timezone == "UTC")
        say(f"  Times without a zone were read as {mapping.timezone}.{hint}")
    for doubt in event_doubts(survey):
        warn(f"{file.name}: {doubt}")
    survey.advice = list(advice(survey))


def rejected_examples(survey: Survey) -> str:
    lines = [
        f"row {record.position}, {reason}: {record.payload[:_PAYLOAD_SHOWN]}".replace("\n", " ")
        + " ..." * (len(record.payload) > _PAYLOAD_SHOWN)
        for reason, record in survey.rejected_samples
    ]
    lines += survey.advice
    return "".join(f"  {line}\n" for line in lines)


def by_reason(rejected: Mapping[str, int]) -> str:
    reasons = ", ".join(f"{reason} {n:,}" for reason, n in Counter(rejected).most_common())
    return printable(plural(sum(rejected.values()), "row") + f" ({reasons})" * bool(reasons))
