"""The other ways to install, and a cluster of several workers."""

import pytest

from support import oracle
from support.city import BLOCK, traffic, use_area
from support.lake import CHECKOUT, Lake
from support.oracle import at
from support.package import assert_demo_runs, install

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("requirement", [".", f"git+{CHECKOUT.as_uri()}"], ids=["folder", "git"])
def test_the_demo_runs_after_pip_install(lake, requirement):
    install(lake, requirement)
    assert_demo_runs(lake)


def test_several_task_managers_and_trino_workers(tmp_path):
    lake = Lake(tmp_path / "home", "hexlake", tmp_path)
    use_area(lake)
    events = traffic(1, at("10:00"), 10, 50)
    try:
        lake.run("up", "--task-managers", "2", "--trino-workers", "2")
        assert lake.flink("/overview")["taskmanagers"] == 2
        assert lake.scalar("select count(*) from system.runtime.nodes") == 3
        lake.run("load", lake.write("events.csv", events), "--side", "demand")
        oracle.assert_same(lake.features(), oracle.features(events, area=oracle.cells_in(BLOCK)))
        lake.run("up", "--task-managers", "1", "--trino-workers", "0")
        assert len(list(lake.home.glob("run/*.json"))) == 6
    finally:
        lake.run("down")
