"""Avro, Protobuf and framed JSON, with a real schema registry."""

import base64
import json

import pytest

from support import formats
from support.city import traffic, use_area
from support.lake import Lake, wait_for
from support.oracle import at
from support.registry import running_registry
from support.stream import Stream

pytestmark = pytest.mark.slow

EVENTS = sorted(traffic(1, at("10:00"), 10, 60))
FORMATS = {"demand": "avro", "supply": "protobuf", "framed": "json"}


@pytest.fixture
def registry(tmp_path_factory):
    with running_registry(tmp_path_factory.mktemp("registry")) as front:
        yield front


@pytest.fixture
def lake(tmp_path, registry):
    """In a home of its own, because Flink gets the registry's secrets as it starts."""
    lake = Lake(tmp_path / "home", "formats", tmp_path)
    use_area(lake)
    sections = [
        f'[{"sides." * (side == "framed")}{side}]\nformat = "{name}"{formats.PATHS}'
        for side, name in FORMATS.items()
    ]
    measure = f"[measures.fare]\nfield = 'fare'\ndecimals = 2\nsides = {list(FORMATS)}\n"
    (tmp_path / "hexlake.toml").write_text("".join([*sections, measure, registry.settings()]))
    yield lake
    lake.run("down")


def test_formats_give_the_same_events_across_new_schemas_and_an_outage(lake, registry):
    stream, client = Stream(lake), registry.client()
    first, second = (
        {
            "demand": formats.framed_avro(client, version),
            "supply": formats.framed_protobuf(registry, lake.folder, version),
            "framed": formats.framed_json(client),
        }
        for version in (1, 2)
    )
    wrong = stream.start(status=1, HEXLAKE_SCHEMA_REGISTRY_PASSWORD="not-this-one")
    assert "answers 401" in wrong.stderr
    stream.start()
    for side, encode in first.items():
        stream.send([encode(EVENTS[0], "busy"), *map(encode, EVENTS[:30])], side)
    stream.wait_for_records(90)

    registry.is_down = True
    for side, encode in second.items():
        stream.send(map(encode, EVENTS[30:]), side)
    wait_for(lambda: str(lake.status()["stream"]["warnings"]).count("answers 503") == 2, pause=1)
    stream.wait_for_records(120)
    lake.run("stream", "stop")
    assert "The stream waits for it" in stream.start().stderr
    stream.wait_for_checkpoints(1)
    assert lake.scalar("select count(*) from events") == 120
    assert lake.scalar("select count(*) from rejected_events") == 0

    registry.is_down = False
    stream.wait_for_records(180)
    preview = lake.run("stream", "start", "--dry-run").stdout
    assert preview.count(" event") >= 3 * 12
    check_rejections(stream, second)
    stream.close_until(at("11:00"), FORMATS)
    for side in FORMATS:
        assert stream.stored_events(side) == EVENTS
        stream.assert_features(EVENTS, side)
    assert lake.query("select distinct cast(fare as double) from events") == [(2.5,)]
    assert stream.restarts() == 0
    logs = b"".join(path.read_bytes() for path in lake.home.glob("logs/*.log"))
    assert logs
    assert registry.cluster.password.encode() not in logs


def check_rejections(stream, encoders):
    """What cannot be decoded keeps its bytes, and what can is shown as JSON."""
    for side, other in (("demand", "supply"), ("supply", "demand")):
        whole = encoders[side](EVENTS[-1]._replace(lat=91.0))
        broken = [whole[:-3], b"\0\0\0\3\0" + whole[5:], encoders[other](EVENTS[-1]), b"{}"]
        stream.send([whole, *broken], side, partition=0)
        query = (
            f"select reason, payload from rejected_events where side = '{side}' order by position"
        )
        stream.wait_for(lambda query=query: len(stream.lake.query(query)) == 5)
        (reason, payload), *malformed = stream.lake.query(query)
        assert reason == "bad_coordinates"
        assert json.loads(payload)["extra"] == formats.EXTRAS[FORMATS[side]]
        assert malformed == [
            ("malformed", f"base64:{base64.b64encode(value).decode()}") for value in broken
        ]
