"""Each benchmark at a tiny size. It checks its own results, and fails if they are wrong."""

import json
import math
import re
import subprocess

import pytest

from support.lake import CHECKOUT

pytestmark = pytest.mark.slow

NAMES = re.findall(r"(?m)^BENCHMARKS = (.*)", (CHECKOUT / "Makefile").read_text())[0].split()


@pytest.mark.parametrize("name", NAMES)
def test_a_benchmark_runs_to_its_figures(name):
    command = ["make", "--silent", "bench", f"NAME={name}", "ARGS=--tiny"]
    result = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=1800)
    assert result.returncode == 0, result.stderr[-4000:]
    figures = json.loads(result.stdout.splitlines()[-1])
    assert figures
    assert all(math.isfinite(value) for value in figures.values())
    assert not figures.get("failed_queries")
