"""One real stack serves all tests, and each test takes a schema of its own."""

import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

from support.city import use_area
from support.files import read_records
from support.lake import CHECKOUT, Lake
from support.stream import Stream

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--record-interface",
        action="store_true",
        help="At a release: write today's interface into tests/released/.",
    )


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """HEXLAKE_TEST_HOME names a home to use and leave running, which saves time between runs."""
    kept = os.environ.get("HEXLAKE_TEST_HOME")
    folder = tmp_path_factory.mktemp("a folder with spaces")
    lake = Lake(Path(kept).resolve() if kept else folder / "home", "hexlake", folder)
    try:
        lake.run("up")
        yield lake
    finally:
        if not kept:
            lake.run("down")


@pytest.fixture(scope="session")
def new_lake(stack, tmp_path_factory):
    return lambda: Lake(stack.home, f"t_{uuid.uuid4().hex[:8]}", tmp_path_factory.mktemp("work "))


@pytest.fixture
def lake(new_lake):
    return new_lake()


@pytest.fixture
def stream(lake):
    """A stream by the data clock, not yet started, within a small service area."""
    use_area(lake)
    stream = Stream(lake)
    yield stream
    stream.cancel()


@pytest.fixture
def offline(tmp_path):
    """For commands that must need no service. Afterwards it checks that none was started."""
    lake = Lake(tmp_path / "home", "hexlake", tmp_path)
    yield lake
    started = lake.home.exists()
    lake.run("down")
    assert not started


@pytest.fixture
def read(tmp_path):
    """The records of a file with this content, whose name says nothing about it."""

    def read(content, **flags):
        (tmp_path / "events").write_bytes(content)
        return read_records(tmp_path / "events", **flags)

    return read


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the source distribution, as for a release."""
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "build", "--outdir", folder, CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared/data"
    if not folder.is_dir():
        pytest.skip("the public data files are not in ../shared/data")
    return folder
