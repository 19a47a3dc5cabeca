"""Ends the Trino queries that a command has left behind."""

import time
from contextlib import suppress

from hexlake.base.errors import HexlakeError
from hexlake.base.templates import Value
from hexlake.lake.schema import Schema
from hexlake.services.stack import Stack


def end_queries(stack: Stack, finder: str, **values: Value) -> None:
    """Returns once the operation `finder` lists no query any more."""
    observer = Schema(stack)
    while queries := observer.run(finder, **values):
        for query in queries:
            with suppress(HexlakeError):  # it has just ended by itself
                observer.run("kill_query", query_id=query["query_id"])
        time.sleep(1)
