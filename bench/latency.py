"""How far a live job is behind the clock, and what each setting does for that."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bench.support import cities
from bench.support.feeding import streaming
from bench.support.harness import Bench, chosen_size, own_stack, percentile, report
from bench.support.meters import FEATURES_COMMITTER, Operators
from hexlake.base.console import say
from hexlake.base.statements import split
from hexlake.config.settings import Settings

LATENESS_MS = 1000 * Settings().allowed_lateness_seconds

_SECONDS_BETWEEN_SAMPLES = 0.073  # shares no rhythm with the intervals that are measured

_CLUSTER_CONFIG = "gateway-config/streaming/config.yaml"
_STOCK_WATERMARKS = {"pipeline.auto-watermark-interval": "200ms"}
_STOCK_REUSE = {"pipeline.object-reuse": "false"}


@dataclass(frozen=True)
class Size:
    #: Measured as shipped, and a third of it for the others.
    seconds: int = 180
    variants: int = 7

    #: With 32, one city's windows are full when the measuring begins.
    history_minutes: int = 32

    #: For how long, and with what load, the time until rows are visible is measured.
    minutes: int = 4
    cities: int = 20


TINY = Size(seconds=3, variants=2, history_minutes=2, minutes=1, cities=1)


@dataclass(frozen=True)
class Variant:
    name: str
    flink: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    buffer_timeout_ms: int = 10


TUNED = Variant("as shipped")
UNTUNED = Variant(
    "untuned: the four below",
    _STOCK_WATERMARKS | _STOCK_REUSE,
    {"state_backend": "rocksdb"},
    buffer_timeout_ms=100,
)
VARIANTS = (
    TUNED,
    UNTUNED,
    Variant("RocksDB state", settings={"state_backend": "rocksdb"}),
    Variant("200 ms watermarks", _STOCK_WATERMARKS),
    Variant("100 ms buffer timeout", buffer_timeout_ms=100),
    Variant("no object reuse", _STOCK_REUSE),
    Variant("parallelism 1", settings={"parallelism": "1"}),
)


def raw_lags(bench: Bench, variant: Variant, seconds: float, history_minutes: int) -> list[float]:
    """Samples of the clock less the watermark at the operator that commits `features`, in ms."""
    samples = []
    flink = "".join(f"SET '{key}' = '{value}';\n" for key, value in variant.flink.items())
    with (
        bench.edited("sql/pipeline/stream/session.sql", "", flink),
        streaming(
            bench.using(**variant.settings), 1, seconds, history_minutes=history_minutes
        ) as end,
    ):
        operators = Operators(bench.schema().stack)
        while time.time() < end:
            watermark = operators.watermark(FEATURES_COMMITTER)
            # The clock is read after the answer, so the time of the request counts as lag.
            samples.append(1000 * time.time() - watermark)
            time.sleep(_SECONDS_BETWEEN_SAMPLES)
    # Every variant must equal the batch recomputation of its own input, to the last bit.
    bench.within(cities.first(1)).run("verify")
    return samples


def seconds_until_visible(bench: Bench, city_count: int, minutes: int) -> list[float]:
    """For each minute, from its end until a query in Trino has returned its rows."""
    seen: dict[datetime, float] = {}
    with streaming(bench, city_count, 60 * minutes + 25, 0.05, history_minutes=2) as end:
        trino, began = bench.schema().trino(), datetime.now(UTC)
        while time.time() < end and len(seen) < minutes:
            since = max(seen, default=began)
            # Asking sooner would only take the cores from the stream.
            time.sleep(
                max(0, (since.timestamp() // 60 + 1) * 60 + LATENESS_MS / 1000 - time.time())
            )
            [query] = split(
                f"SELECT DISTINCT window_end FROM features WHERE window_end > TIMESTAMP '{since}'"
            )
            for (window_end,) in trino.execute(query).rows:
                seen[window_end] = time.time() - window_end.timestamp()
            time.sleep(0.5)
    if len(seen) < minutes:
        raise SystemExit(f"Only {len(seen)} of {minutes} minutes became visible")
    return list(seen.values())


def main() -> None:
    size = chosen_size(__doc__, Size(), TINY)
    lags, variants = {}, VARIANTS[: size.variants]
    with own_stack() as bench:
        # The timeout is the cluster's, which restarts for another and must then warm up again.
        for timeout in (UNTUNED.buffer_timeout_ms, TUNED.buffer_timeout_ms):
            with bench.edited(_CLUSTER_CONFIG, "interval: 10ms", f"interval: {timeout}ms"):
                if size != TINY:
                    say("Warming up")
                    warm_up = bench.using(schema=f"warm_up_{timeout}")
                    with streaming(warm_up, size.cities, 25, 0.05, history_minutes=2):
                        time.sleep(25)
                for variant in (each for each in variants if each.buffer_timeout_ms == timeout):
                    say(f"One city, {variant.name}")
                    seconds = size.seconds / (1 if variant is TUNED else 3)
                    own = bench.using(schema=f"lag_{variants.index(variant)}")
                    lags[variant.name] = raw_lags(own, variant, seconds, size.history_minutes)
                    say(f"  raw p99 {percentile(lags[variant.name], 0.99):.0f} ms")
        say(f"{size.cities} cities")
        visible = seconds_until_visible(bench.using(schema="visible"), size.cities, size.minutes)

    def lag(variant: Variant, share: float) -> int:
        return round(percentile(lags[variant.name], share) - LATENESS_MS)

    def raw(variant: Variant) -> int:
        return round(percentile(lags[variant.name], 0.99))

    columns = ["variant", "samples", "lag p50 ms", "lag p99 ms", "raw p99 ms"]
    rows = [[v.name, len(lags[v.name]), lag(v, 0.5), lag(v, 0.99), raw(v)] for v in variants]
    say(f"Seconds until visible, by minute: {', '.join(f'{s:.1f}' for s in visible)}")
    figures = {
        "lag_p99_ms": lag(TUNED, 0.99),
        "lag_p99_untuned_ms": lag(UNTUNED, 0.99),
        "raw_lag_p99_ms": raw(TUNED),
        "visible_p99_s": round(percentile(visible, 0.99), 1),
    }
    report(columns, rows, figures)


if __name__ == "__main__":
    main()
