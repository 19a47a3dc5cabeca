"""The `status` command."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any

import typer

from hexlake.base.console import first_few, plural, printable
from hexlake.base.errors import HexlakeError
from hexlake.base.period import show_time
from hexlake.cli.options import JsonOption
from hexlake.cli.output import show_bytes, write, write_object
from hexlake.cli.serving import show_publisher
from hexlake.clients.results import Result
from hexlake.maintenance.tables import KEPT_TABLES
from hexlake.services.stack import Stack
from hexlake.services.status import ServiceStatus
from hexlake.stream.figures import StreamHealth
from hexlake.workflows.stalls import stalls
from hexlake.workflows.status import read_status

_OPERATOR_CHARACTERS_SHOWN = 36


def _show_seconds(seconds: float) -> str:
    """A stream of history is years behind the clock."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 3 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{seconds:.1f} s"


def _show_percentiles(seconds: dict[str, float]) -> str:
    return " / ".join(f"{value:,.0f}" for value in seconds.values()) + " s"


_SIDE_LINES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "topic": ("topic", str),
    "complete_through": ("complete through (UTC)", show_time),
    "freshness_seconds": ("freshness", _show_seconds),
    "event_time_lag_seconds": ("event-time lag", _show_seconds),
    "consumer_lag": ("consumer lag", "{:,} records".format),
    "events": ("events", "{:,}".format),
    "late": ("of them late", "{:,}".format),
    "delay_seconds": ("delay p50 / p90 / p99 / p99.9", _show_percentiles),
    "lateness_for_99_percent_seconds": ("lateness that takes in 99%", _show_seconds),
    "rejected": ("rejected", "{:,}".format),
    "filtered": ("left out by the filter", "{:,}".format),
    "busiest_operator": ("busiest operator", lambda name: str(name)[:_OPERATOR_CHARACTERS_SHOWN]),
    "busy_share": ("  busy", "{:.0%}".format),
    "back_pressure_share": ("  back-pressured", "{:.0%}".format),
}


def status(
    stack: Stack,
    as_json: JsonOption = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Also fail if a job that should run is not getting on.")
    ] = False,
) -> None:
    """Show the services, tables and stream. Starts nothing. Fails if a service has died."""
    found = read_status(stack)
    if as_json:
        write_object({"home": stack.home.path, **asdict(found)})
    else:
        _show_services(list(found.services.values()))
        if found.schema:
            _show_schema(found.schema)
        if found.stream:
            _show_stream(found.stream)
        if found.publisher:
            print()
            show_publisher(found.publisher)
        for warning in found.warnings:
            print(printable(f"Warning: {warning}"))
    if strict and (stalled := stalls(stack, found)):
        raise HexlakeError("\n".join(stalled))
    if found.has_failed_service:
        raise typer.Exit(1)


def _show_stream(stream: StreamHealth) -> None:
    print(f"\nStream {stream.state}, by the {stream.clock} clock")
    if stream.last_checkpoint:
        when = f"{stream.last_checkpoint:%Y-%m-%d %H:%M:%S}"
        print(f"Last checkpoint {when} UTC, with {stream.state_bytes:,} bytes of state")
    rows = []
    for name, (label, show) in _SIDE_LINES.items():
        values = [getattr(side, name) for side in stream.sides.values()]
        if any(value is not None for value in values):
            rows.append([label, *("-" if value is None else show(value) for value in values)])
    missing = [side.without_value for side in stream.sides.values()]
    for measure in sorted({name for counts in missing for name in counts}):
        cells = (f"{counts[measure]:,}" if measure in counts else "-" for counts in missing)
        rows.append([f"events without {measure}", *cells])
    print()
    write(Result(["", *stream.sides], rows))
    for warning in stream.warnings:
        print(printable(f"Warning: {warning}"))


def _show_services(services: list[ServiceStatus]) -> None:
    rows = [
        (s.name, s.state, s.pid or "", (s.resident_bytes or 0) >> 20 or "", s.address or "")
        for s in services
    ]
    write(Result(["service", "state", "pid", "MiB", "address"], rows))
    for service in services:
        if service.log is not None:
            trouble = "has died" if service.state == "died" else "does not answer"
            cure = "`hexlake up`" if service.state == "died" else "`hexlake down`, then `up`,"
            print(printable(f"\n{service.name} {trouble}. Its log ends:\n{service.log}"))
            print(f"{cure} starts it again.")


def _show_schema(schema: dict[str, Any]) -> None:
    if not schema["exists"]:
        print(f"\nSchema {schema['name']}: no tables yet.")
        return
    print(f"\nSchema {schema['name']}, resolution {schema['resolution']}")
    for side, hours in schema["stale_hours"].items():
        detail = f" ({first_few([show_time(hour) for hour in hours], 6)} UTC)" if hours else ""
        print(f"  {side}: {plural(len(hours), 'stale hour')}{detail}")
        if others := set(schema["stale_counts"][side]) - set(hours):
            print(f"  {side}: {plural(len(others), 'more hour')} with stale counts")
    if schema["service_area_changed"]:
        print("The service area setting differs from the one that the features were made with.")
    stale = [*schema["stale_hours"].values(), *schema["stale_counts"].values()]
    if schema["service_area_changed"] or any(stale):
        print("`hexlake backfill` recomputes what is stale.")
    if schema["feature_set_problem"]:
        print(printable(schema["feature_set_problem"]))
    _show_sizes(schema)


def _show_sizes(schema: dict[str, Any]) -> None:
    sizes = [
        [name, size["rows"], size["files"], show_bytes(size["bytes"])]
        for name, size in schema["tables"].items()
    ]
    print()
    write(Result(["table", "rows", "files", "size"], sizes))
    tables = [table for table in KEPT_TABLES if table in schema["tables"]]
    rows = [
        [name, *(rows.get(t, 0) for t in tables)] for name, rows in schema["namespaces"].items()
    ]
    print()
    write(Result(["rows by namespace", *tables], rows))
    if schema["namespaces_problem"]:
        print(printable(f"Warning: {schema['namespaces_problem']}"))
