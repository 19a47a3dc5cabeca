"""What programs may rely on. Adding to it passes, and removing or changing any of it fails."""

import pytest

from support import interface
from support.city import traffic, use_area
from support.lake import CHECKOUT
from support.oracle import at
from support.stream import Stream


@pytest.fixture
def assert_keeps(request):
    def assert_keeps(kind, facts):
        path, today = CHECKOUT / f"tests/released/{kind}.txt", set(facts)
        if request.config.getoption("--record-interface"):
            path.write_text("".join(f"{fact}\n" for fact in sorted(today)))
        released = path.read_text().splitlines()
        assert released
        assert [fact for fact in released if fact not in today] == []

    return assert_keeps


@pytest.fixture(scope="module")
def whole(new_lake):
    """A schema with a load, dbt's models, a stream and a publisher."""
    lake = new_lake()
    use_area(lake)
    lake.env["HEXLAKE_TIME_TO_LIVE"] = "100y"
    lake.run("load", lake.write("events.csv", traffic(1, at("10:00"), 2, 9)), "--side", "demand")
    lake.run("dbt", "run")
    stream = Stream(lake)
    try:
        stream.start()
        lake.run("publish", "start")
        yield lake
    finally:
        lake.run("publish", "stop")
        stream.cancel()


@pytest.mark.parametrize("kind", ["commands", "settings", "python_names"])
def test_the_program_keeps(assert_keeps, kind):
    assert_keeps(kind, getattr(interface, kind)())


@pytest.mark.parametrize(
    "kind", ["columns", "json_keys", "postgres_functions", "trino_functions", "flink_functions"]
)
def test_the_services_keep(assert_keeps, whole, kind):
    assert_keeps(kind, getattr(interface, kind)(whole))
