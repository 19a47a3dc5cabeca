"""Reads a running stack: Flink's metrics, and the processes' CPU time and memory."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

from hexlake.services.install.tools import run_tool
from hexlake.services.stack import Stack

FEATURES_COMMITTER = r'[^"]*features[^"]*Committer[^"]*'


class Operators:
    """The first TaskManager's operators, as Prometheus would see them."""

    def __init__(self, stack: Stack) -> None:
        url = stack.endpoints.url("taskmanager-1-metrics")
        self._http = httpx.Client(base_url=url, trust_env=False, timeout=60)

    def scrape(self, name: str | None = None) -> str:
        """One metric or all. The reporter may hang up on a rare request, which is then repeated."""
        names = {"name[]": name} if name else {}
        with suppress(httpx.RemoteProtocolError):
            return self._http.get("/", params=names).text
        return self._http.get("/", params=names).text

    def read(self, metric: str, operator: str) -> list[float]:
        """One value for each subtask of the operators whose names match the pattern."""
        name = f"flink_taskmanager_job_task_operator_{metric}"
        text = self.scrape(name)
        return [float(v) for v in re.findall(rf'operator_name="{operator}".*\}} (\S+)', text)]

    def watermark(self, operator: str) -> float:
        """In milliseconds since 1970, and 0 before there is one."""
        return max(0, min(self.read("currentInputWatermark", operator), default=0))


def process_of(stack: Stack, service: str) -> psutil.Process:
    record = stack.process(service).record
    if record is None:
        raise SystemExit(f"{service} is not running")
    return psutil.Process(record.pid)


def cpu_seconds(stack: Stack) -> dict[str, float]:
    def of(process: psutil.Process) -> Iterator[float]:
        for each in [process, *process.children()]:
            yield sum(each.cpu_times()[:4])

    return {name: sum(of(process_of(stack, name))) for name in stack.home.started_services()}


def live_heap_bytes(stack: Stack, service: str) -> int:
    """After a full collection, which taking the histogram sets off."""
    process = process_of(stack, service)
    jcmd = Path(process.exe()).with_name("jcmd")
    histogram = run_tool([jcmd, str(process.pid), "GC.class_histogram"], "measure the heap")
    return int(histogram.split()[-1])
