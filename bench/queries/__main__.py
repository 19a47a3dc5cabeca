from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bench.queries import clusters
from bench.queries.racing import (
    Event,
    Execute,
    Turn,
    Turns,
    median_ms,
    open_track,
    per_second,
)
from bench.queries.shapes import AD_HOC, LONG, REPEATED, create_tables, shapes
from bench.support import cities
from bench.support.harness import Bench, chosen_size, own_stack, report
from hexlake.base.console import say
from hexlake.clients.trino import Trino

_FEW_CLIENTS = 4

#: Of some turns. More is better.
_Speed = Callable[[Sequence[Turn]], float]
_Findings = tuple[list[list[Any]], dict[str, float]]


@dataclass(frozen=True)
class Size:
    #: With commas. The other is `pools`.
    parts: str = "engines"

    turns: int = 3

    #: Of one turn, and of the warm-up for each shape.
    seconds: float = 5
    most_clients: int = 32
    cells: int = cities.CELLS
    minutes: int = 20


TINY = Size(turns=1, seconds=0.1, most_clients=5, cells=100, minutes=2)


def engines(bench: Bench, size: Size) -> _Findings:
    @contextmanager
    def trino() -> Iterator[Execute]:
        yield Trino(bench.schema().stack.endpoints, "hexlake").execute

    connects = {**clusters.start(bench, clusters.rivals(bench)), "Trino": trino}
    names, queries = list(connects), shapes(bench, size.minutes)
    alone, few, crowded = (
        [Event(shape, clients) for shape in REPEATED]
        for clients in (1, _FEW_CLIENTS, size.most_clients)
    )
    ad_hoc, long = ([Event(shape, 1) for shape in group] for group in (AD_HOC, LONG))
    with open_track(bench, connects, queries, size.most_clients) as track:
        say("Warming up")
        warm_up = {Event(shape, _FEW_CLIENTS): names for shape in queries}
        track.take_turns(warm_up, 1, size.seconds, "warm-up")
        say("Measuring")
        events = dict.fromkeys([*alone, *ad_hoc, *long], names)
        for small, large in zip(few, crowded, strict=True):
            events |= {small: ["ours"], large: names}
        turns = track.take_turns(events, size.turns, size.seconds, "measured")

    figures: dict[str, float] = {}
    for key, chosen, speed in [
        ("latency_speedup", alone, _quickness),
        ("adhoc_latency_speedup", ad_hoc, _quickness),
        ("long_latency_speedup", long, _quickness),
        ("qps_speedup", crowded, per_second),
    ]:
        figures |= _ratio(key, [(turns[e]["ours"], turns[e]["stock"]) for e in chosen], speed)
        over_settings = [(turns[e]["ours"], turns[e]["settings"]) for e in chosen]
        figures |= _ratio(f"{key}_over_settings", over_settings, speed)
    pairs = [(turns[a]["ours"], turns[b]["ours"]) for a, b in zip(crowded, few, strict=True)]
    figures |= _ratio("qps_crowded_vs_few", pairs, per_second)
    figures["latency_vs_trino"] = round(
        max(median_ms(turns[e]["ours"]) / median_ms(turns[e]["Trino"]) for e in alone), 2
    )
    figures["failed_queries"] = sum(turn.failed for e in turns for turn in turns[e]["ours"])
    return _rows(turns), figures


def pools(bench: Bench, size: Size) -> _Findings:
    """Two new clusters for each pool, which differ in its size alone."""
    rows: list[list[Any]] = []
    figures: dict[str, float] = {}
    queries = shapes(bench, size.minutes)
    crowded = [Event(shape, size.most_clients) for shape in ("aggregation", "ad-hoc aggregation")]
    for number, pool in enumerate(clusters.LARGE_POOLS):
        say(f"Measuring {pool}")
        small, large = f"small-{number}", f"large-{number}"
        variants = {small: clusters.with_pools(bench), large: clusters.with_pools(bench, pool)}
        events = dict.fromkeys(crowded, (small, large))
        with open_track(
            bench, clusters.start(bench, variants), queries, size.most_clients
        ) as track:
            track.take_turns(events, 1, size.seconds, "warm-up")
            turns = track.take_turns(events, size.turns, size.seconds / 2, "measured")
        both = [[turn for e in crowded for turn in turns[e][name]] for name in (large, small)]
        figures |= _ratio(pool, [(both[0], both[1])], per_second)
        rows += _rows(turns)
    return rows, figures


def _quickness(turns: Sequence[Turn]) -> float:
    return 1 / median_ms(turns)


def _ratio(key: str, pairs: list[tuple[list[Turn], list[Turn]]], speed: _Speed) -> dict[str, float]:
    """For the worst of the pairs, with the lowest and highest ratio among its turns."""

    def between(first: Sequence[Turn], second: Sequence[Turn]) -> float:
        return round(speed(first) / max(speed(second), 1e-9), 2)

    worst = min(pairs, key=lambda pair: between(*pair))
    by_turn = [between([first], [second]) for first, second in zip(*worst, strict=True)]
    return {key: between(*worst), f"{key}_lowest": min(by_turn), f"{key}_highest": max(by_turn)}


def _rows(turns: Turns) -> list[list[Any]]:
    return [
        [
            *event,
            engine,
            round(median_ms(each)),
            round(per_second(each), 1),
            sum(turn.failed for turn in each),
        ]
        for event, by_engine in turns.items()
        for engine, each in by_engine.items()
    ]


def main() -> None:
    size = chosen_size("Short queries on three Flink clusters and on Trino.", Size(), TINY)
    known = {"engines": engines, "pools": pools}
    if not (parts := set(size.parts.split(","))) <= known.keys():
        raise SystemExit(f"--parts takes some of: {','.join(known)}")
    rows: list[list[Any]] = []
    figures: dict[str, float] = {}
    with own_stack() as bench:
        say("Writing the tables")
        create_tables(bench, size.cells, size.minutes)
        bench.run("down")
        bench.schema().stack.up({"trino"})
        for part in sorted(parts):
            more_rows, more_figures = known[part](bench, size)
            rows += more_rows
            figures |= more_figures
    report(["shape", "clients", "engine", "median ms", "per second", "failed"], rows, figures)


if __name__ == "__main__":
    main()
