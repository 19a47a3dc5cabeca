"""What `load` and `replay` print of the files that they read."""

from collections import Counter
from collections.abc import Sequence

from hexlake.base.console import plural, printable, warn
from hexlake.base.period import show_time
from hexlake.cli.output import write
from hexlake.clients.results import Result
from hexlake.reading.intake import Intake, by_reason, rejected_examples
from hexlake.reading.survey import Survey

_DAYLIGHT_SAVING = {
    "repeated": "in an hour that daylight saving repeats, read as the first of the two",
    "skipped": "in an hour that daylight saving skips, read with the offset before it",
}


def show_preview(intake: Intake) -> None:
    intake.preview()
    for survey in intake.surveys:
        print(printable(f"\n{survey.file.name}: {survey.file.mapping.describe()}"))
        columns = ["position", "event_time", "lat", "lng", "actor_id", "product"]
        measures = [name for name, column in survey.file.mapping.measures.items() if column]
        rows = [
            [*(getattr(r, c) for c in columns), *(r.measures[name].value for name in measures)]
            for r in survey.samples
        ]
        write(Result([*columns, *measures], rows))
        print()
        show_rows_read([survey])
        print(f"Rejected  {by_reason(survey.rejected)}")
        print(printable(rejected_examples(survey)), end="")
        if survey.span:
            print(f"Span      {' to '.join(map(show_time, survey.span))} UTC")
            print("Box       lat {0} to {2}, lng {1} to {3}\n".format(*survey.box))
        if survey.is_mostly_rejected:
            warn(f"Most rows of {survey.file.name} are bad: it is refused without --yes.")
    print(f"Estimate  about {intake.feature_rows:,} feature rows. Nothing was stored.")
    if intake.is_huge:
        warn(intake.huge_warning())


def show_rows_read(surveys: Sequence[Survey]) -> None:
    skipped = sum(survey.file.skipped for survey in surveys)
    outside = f" ({skipped:,} more outside --from and --to)" if skipped else ""
    print(f"Read      {plural(sum(survey.rows for survey in surveys), 'row')}{outside}")
    for locality, rule in _DAYLIGHT_SAVING.items():
        if count := sum(survey.file.local_times[locality] for survey in surveys):
            print(f"          {count:,} {rule}")
    for measure, count in sum((survey.without_value for survey in surveys), Counter()).items():
        print(f"          {plural(count, 'event')} without a value of {measure}")
