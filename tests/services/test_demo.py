"""The demo, from a built wheel, outside the checkout."""

import re
import shlex
import subprocess
import sys

from support.lake import CHECKOUT
from support.package import assert_demo_runs, install


def test_the_demo_runs_from_a_wheel(lake):
    build = [sys.executable, "-m", "build", "--outdir", lake.folder, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    install(lake, next(lake.folder.glob("*.whl")))
    output = assert_demo_runs(lake)
    lake.run("init", "copy")
    assert (lake.folder / "copy/hexlake.toml").read_text() == (
        CHECKOUT / "hexlake.toml"
    ).read_text()

    lake.schema = "demo"
    assert lake.scalar("select count(distinct (side, product)) from features") == 6
    assert lake.scalar("select count(*) from coverage where not is_stale") == 120
    history, rejected = (
        lake.run(*shlex.split(command)).stdout
        for command in re.findall(r'hexlake (sql --schema demo "[^"]+")', output)
    )
    assert len(history.splitlines()) == 62
    assert "future_time" in rejected
