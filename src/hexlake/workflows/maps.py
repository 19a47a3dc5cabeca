"""Writes a map of the features as one HTML file."""

from pathlib import Path

from hexlake.base.console import say, step
from hexlake.base.files import check_out_flag
from hexlake.base.period import Period
from hexlake.map.box import Box
from hexlake.map.page import render_page
from hexlake.map.payload import read_payload
from hexlake.map.selection import select
from hexlake.services.stack import Stack
from hexlake.workflows.opening import existing_schema


def write_map(stack: Stack, out: Path, period: Period, box: Box) -> tuple[Period, int]:
    """Returns the period that it shows, and the number of hexagons."""
    check_out_flag(out)
    schema = existing_schema(stack)
    with step("Drawing the map"):
        selection = select(schema, period, box)
        payload = read_payload(schema, selection)
        out.write_bytes(render_page(payload).encode())
    if payload["note"]:
        say(payload["note"])
    return selection.period, len(payload["hexagons"])
