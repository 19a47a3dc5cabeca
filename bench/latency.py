"""How far a live job is behind the clock, and what each setting does for that."""

import argparse
import json
import re
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from multiprocessing import get_context

import httpx

from bench import cities
from bench.harness import Bench, own_stack, percentile, send_in_real_time
from hexlake.cli.output import write
from hexlake.console import say
from hexlake.engines.results import Result
from hexlake.engines.statements import split
from hexlake.settings import Settings

LATENESS_MS = 1000 * Settings().allowed_lateness_seconds
VISIBLE_CITIES = 20

_WATERMARK = "flink_taskmanager_job_task_operator_currentInputWatermark"
_LAST_OPERATOR = re.compile(r'operator_name="[^"]*features[^"]*Committer[^"]*".*\} (\S+)$', re.M)
_SECONDS_BETWEEN_SAMPLES = 0.037  # shares no rhythm with the intervals that are measured
_SECONDS_TO_SETTLE = 12

_STOCK_WATERMARKS = {"pipeline.auto-watermark-interval": "200ms"}
_STOCK_BUFFERS = {"execution.buffer-timeout.interval": "100ms"}
_STOCK_REUSE = {"pipeline.object-reuse": "false"}


@dataclass(frozen=True)
class Variant:
    name: str
    flink: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)


TUNED = Variant("as shipped")
UNTUNED = Variant(
    "untuned: the four below",
    _STOCK_WATERMARKS | _STOCK_BUFFERS | _STOCK_REUSE,
    {"state_backend": "rocksdb"},
)
VARIANTS = (
    TUNED,
    UNTUNED,
    Variant("RocksDB state", settings={"state_backend": "rocksdb"}),
    Variant("200 ms watermarks", _STOCK_WATERMARKS),
    Variant("100 ms buffer timeout", _STOCK_BUFFERS),
    Variant("no object reuse", _STOCK_REUSE),
    Variant("parallelism 1", settings={"parallelism": "1"}),
)


@contextmanager
def streaming(
    bench: Bench, name: str, variant: Variant, city_count: int, seconds: float
) -> Iterator[float]:
    """Runs a stream under load, yields when it will end, and then checks what it stored."""
    area = bench.folder / "cities.geojson"
    cities.write_service_area([cities.City.numbered(n) for n in range(city_count)], area)
    settings = {"service_area": str(area), **variant.settings}
    session = bench.folder / "sql/pipeline/stream/session.sql"
    shipped = session.read_text()
    session.write_text(shipped + "".join(f"SET '{k}' = '{v}';\n" for k, v in variant.flink.items()))
    bench.run(name, "stream", "start", **settings)
    session.write_text(shipped)
    end = time.time() + _SECONDS_TO_SETTLE + seconds
    endpoints = bench.schema(name).stack.endpoints
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        sending = pool.submit(send_in_real_time, endpoints, f"{name}.demand", city_count, end)
        time.sleep(_SECONDS_TO_SETTLE)
        yield end
        sent = sending.result()
    time.sleep(2)
    bench.run(name, "stream", "stop", **settings)
    demand = json.loads(bench.run(name, "status", "--json", **settings))["stream"]["sides"][
        "demand"
    ]
    if (demand["events"], demand["late"]) != (sent, 0):
        raise SystemExit(f"{variant.name}: {sent:,} events were sent, but the lake has {demand}")
    # Every variant must equal the batch recomputation of its own input, to the last bit.
    bench.run(name, "verify", **settings)


def raw_lags(bench: Bench, name: str, variant: Variant, seconds: float) -> list[float]:
    """Samples of the clock less the watermark at the operator that commits `features`, in ms."""
    samples = []
    with streaming(bench, name, variant, 1, seconds) as end, httpx.Client(trust_env=False) as http:
        url = bench.schema(name).stack.endpoints.url("taskmanager-1-metrics")
        while time.time() < end:
            text = http.get(url, params={"name[]": _WATERMARK}).text
            # The clock is read after the answer, so the time of the request counts as lag.
            samples.append(1000 * time.time() - min(map(float, _LAST_OPERATOR.findall(text))))
            time.sleep(_SECONDS_BETWEEN_SAMPLES)
    return samples


def seconds_until_visible(bench: Bench, minutes: int) -> list[float]:
    """For each minute, from its end until a query in Trino has returned its rows."""
    seen: dict[datetime, float] = {}
    with streaming(bench, "visible", TUNED, VISIBLE_CITIES, 60 * minutes + 30) as end:
        trino, began = bench.schema("visible").trino(), datetime.now(UTC)
        while time.time() < end:
            since = max(seen, default=began)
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="measured per variant")
    parser.add_argument("--minutes", type=int, default=5, help="measured with 20 cities")
    options = parser.parse_args()
    lags = {}
    with own_stack() as bench:
        say("Warming up")
        raw_lags(bench, "warm_up", TUNED, 45)
        for number, variant in enumerate(VARIANTS):
            say(f"One city, {variant.name}")
            lags[variant.name] = raw_lags(bench, f"lag_{number}", variant, options.seconds)
        say(f"{VISIBLE_CITIES} cities")
        visible = seconds_until_visible(bench, options.minutes)

    def lag(variant: Variant, share: float) -> int:
        return round(percentile(lags[variant.name], share) - LATENESS_MS)

    def raw(variant: Variant) -> int:
        return round(percentile(lags[variant.name], 0.99))

    columns = ["variant", "samples", "lag p50 ms", "lag p99 ms", "raw p99 ms"]
    rows = [[v.name, len(lags[v.name]), lag(v, 0.5), lag(v, 0.99), raw(v)] for v in VARIANTS]
    write(Result(columns, rows))
    print(f"\nSeconds until visible, by minute: {', '.join(f'{s:.1f}' for s in visible)}\n")
    figures = {
        "lag_p99_ms": lag(TUNED, 0.99),
        "lag_p99_untuned_ms": lag(UNTUNED, 0.99),
        "raw_lag_p99_ms": raw(TUNED),
        "visible_p99_s": round(percentile(visible, 0.99), 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
