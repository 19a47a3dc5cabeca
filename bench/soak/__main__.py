from dataclasses import dataclass

from bench.soak import hour, month
from bench.support.harness import chosen_size, own_stack, report

_MONTH_FIGURES = ("commit_growth", "status_growth", "metadata_growth", "memory_growth")


@dataclass(frozen=True)
class Size:
    #: With commas.
    parts: str = "hour,month"

    cities: int = 2
    minutes: float = 60

    #: One sample in the middle of each such period, so that each has as much of a minute open.
    sample_seconds: int = 60

    #: The first samples, in which the windows fill, are left out.
    samples_to_fill: int = 33

    days: float = 30
    minutes_per_commit: int = 60
    tenths: int = 10


TINY = Size(cities=1, minutes=0.25, sample_seconds=3, samples_to_fill=0, days=0.25, tenths=2)


def main() -> None:
    size = chosen_size("Whether a stream's costs stay flat.", Size(), TINY)
    if not (parts := set(size.parts.split(","))) <= {"hour", "month"}:
        raise SystemExit("--parts takes some of: hour,month")
    figures: dict[str, float] = {}
    tenths: list[month.Tenth] = []
    with own_stack() as bench:
        if "hour" in parts:
            period, to_fill = size.sample_seconds, size.samples_to_fill
            figures |= hour.growth(bench, size.cities, size.minutes, period, to_fill)
        if "month" in parts:
            tenths = month.tenths(bench, size.days, size.minutes_per_commit, size.tenths)
            pairs = zip(_MONTH_FIGURES, tenths[1], tenths[-1], strict=True)
            figures |= {name: round(last / second, 2) for name, second, last in pairs}
    report(["tenth", *month.Tenth._fields], [[n, *t] for n, t in enumerate(tenths, 1)], figures)


if __name__ == "__main__":
    main()
