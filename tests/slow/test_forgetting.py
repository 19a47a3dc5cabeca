"""`forget` removes one actor's rejected records, and nobody else's without being told."""

import json

import pytest

from support import history
from support.city import use_area

pytestmark = pytest.mark.slow

LINES = """time lat lng actor seats
2024-03-01T10:00:00Z 48.85 2.35 1 4
2024-03-01T10:00:00Z 48.85 2.35 2 1
never 48.85 2.35 1 4
never 48.85 2.35 2 1
2024-03-01T10:00:00Z 48.85 2.35 1 4 too-many
2024-03-01T10:00:00Z 48.85 2.35 2 1 too-many
2024-03-01T10:00:00Z 48.85 2.35 3 11 too-many
"""


def rejected_lines(lake):
    rows = lake.query("select position from rejected_events where source like 'file:%' order by 1")
    return [position for (position,) in rows]


def test_records_without_an_actor_are_shown_and_go_only_when_chosen(lake):
    use_area(lake)
    (lake.folder / "events.txt").write_text(LINES)
    lake.run("load", "events.txt", "--side", "demand", "--yes", "--separator", " ")

    unasked = lake.run("forget", "--actor", "1")
    assert "1 event and 1 rejected record" in unasked.stdout
    assert unasked.stdout.count("too-many") == 2
    assert "--yes" in unasked.stderr
    assert rejected_lines(lake) == [5, 6, 7, 8]

    asked = lake.run_in_terminal("forget", "--actor", "1", typed="3\n1\n")
    assert asked.stderr.count("Which of them") == 2
    assert "1 doubtful record" in asked.stdout
    assert rejected_lines(lake) == [5, 7, 8]

    lake.run("forget", "--actor", "2", "--yes")
    assert rejected_lines(lake) == [8]


def test_a_stream_stores_the_actor_of_a_rejected_record(stream):
    lake = stream.lake
    records = [{"actor_id": "zz-gone"}, {"actor_id": "stays", "seats": 7}, {"actor_id": 7}]
    stream.start()
    stream.send([json.dumps(record).encode() for record in records])
    stream.wait_for_records(3)
    lake.run("stream", "stop")
    for actor in ("zz-gone", "7"):
        assert "0 events and 1 rejected record" in lake.run("forget", "--actor", actor).stdout
    assert lake.query("select actor_id from rejected_events") == [("stays",)]
    assert history.objects_holding(lake, "zz-gone") == []
