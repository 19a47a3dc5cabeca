"""The tutorial, as it is written."""

import re
import shlex
import subprocess
import sys

import pytest

from support.lake import CHECKOUT

pytestmark = pytest.mark.slow

TUTORIAL = (CHECKOUT / "docs/tutorial.md").read_text()


def blocks(language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", TUTORIAL))


def test_the_tutorial_leads_to_a_model_that_beats_the_last_window(lake):
    script = f"""
        hexlake() {{ {shlex.join(lake.program)} "$@"; }}
        {blocks("sh")}
        trap 'hexlake publish stop >&2' EXIT
        {shlex.quote(sys.executable)} -c {shlex.quote(blocks("python"))}
    """
    env = {name: value for name, value in lake.env.items() if name != "HEXLAKE_SCHEMA"}
    result = subprocess.run(
        ["bash", "-ec", script], cwd=lake.folder, env=env, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr[-4000:]
    printed = dict(line.rsplit(": ", 1) for line in result.stdout.splitlines()[-3:])
    assert 0 < float(printed["model"]) < float(printed["same as the last window"])
    assert float(printed["ok at 17:00"]) > 0
