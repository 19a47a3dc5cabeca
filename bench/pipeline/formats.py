"""What it costs to read the same events as JSON, Avro and Protobuf, and do no more."""

import io
import json
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import cycle, islice, takewhile
from pathlib import Path
from threading import Thread
from typing import Any

import fastavro
from google.protobuf import descriptor_pb2, message_factory, text_format, timestamp_pb2

from bench.support import cities
from bench.support.feeding import FIRST_MINUTE, sender_for
from bench.support.harness import Bench
from bench.support.meters import Operators, process_of
from hexlake.base.period import Period
from hexlake.base.statements import split
from hexlake.lake.jobs import job_statements
from hexlake.services.stack import EVERYTHING
from hexlake.stream.starting import compile_plan, submit
from hexlake.workflows.opening import writing
from hexlake.workflows.scripts import script_values

_Encoder = Callable[[dict[str, Any]], bytes]

_AVRO: dict[str, Any] = {
    "type": "record",
    "name": "Event",
    "fields": [
        {"name": "event_time", "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "lat", "type": "double"},
        {"name": "lng", "type": "double"},
        {"name": "actor_id", "type": ["null", "string"]},
        {"name": "product", "type": "string"},
    ],
}
_PROTOBUF = """
    name: "event.proto" syntax: "proto3" dependency: "google/protobuf/timestamp.proto"
    message_type {
      name: "Event"
      field {
        name: "event_time" number: 1 type: TYPE_MESSAGE type_name: ".google.protobuf.Timestamp"
      }
      field { name: "lat" number: 2 type: TYPE_DOUBLE }
      field { name: "lng" number: 3 type: TYPE_DOUBLE }
      field { name: "actor_id" number: 4 type: TYPE_STRING }
      field { name: "product" number: 5 type: TYPE_STRING }
    }
"""
_FRAME = b"\0\0\0\0\1"

_TOPIC_FILE = "sql/pipeline/stream/records.sql"

# A compiled plan takes every table of the lake's catalog for one of Iceberg's.
_APART = "USE default_catalog.default_database"

# A record that was misread fails the job.
_DISCARD = """
    CREATE TEMPORARY TABLE discarded (ratio INT) WITH ('connector' = 'blackhole');
    INSERT INTO discarded
    SELECT 1 / IF(event_time IS NULL OR lat IS NULL OR product IS NULL, 0, 1)
    FROM demand_topic WHERE `position` IS NOT NULL
"""


def measure(bench: Bench, event_count: int, rounds: int) -> dict[str, float]:
    """By format, the TaskManager's CPU time in µs an event. A first round warms it up."""
    messages = [message for _, message in cities.events(cities.first(5), FIRST_MINUTE)]
    descriptors = bench.folder / "event.desc"
    with _registry() as url:
        benches = {
            "json": _filled(bench.using(schema="in_json"), messages, event_count),
            "avro": _filled(
                bench.using(schema="in_avro", demand_format="avro", schema_registry_url=url),
                _encoded(messages, _avro()),
                event_count,
            ),
            "protobuf": _filled(
                bench.using(
                    schema="in_protobuf",
                    demand_format="protobuf",
                    demand_descriptor_file=str(descriptors),
                ),
                _encoded(messages, _protobuf(descriptors)),
                event_count,
            ),
        }
        turns = [
            {name: _read(each, event_count) for name, each in benches.items()}
            for _ in range(1 + rounds)
        ]
    return {name: statistics.median(turn[name] for turn in turns[1:]) for name in benches}


def _encoded(messages: list[bytes], encode: _Encoder) -> list[bytes]:
    return [encode(json.loads(message)) for message in messages]


def _avro() -> _Encoder:
    schema = fastavro.parse_schema(_AVRO)

    def encode(event: dict[str, Any]) -> bytes:
        body = io.BytesIO()
        fastavro.schemaless_writer(body, schema, event)
        return _FRAME + body.getvalue()

    return encode


def _protobuf(descriptors: Path) -> _Encoder:
    files = descriptor_pb2.FileDescriptorSet()
    files.file.add().ParseFromString(timestamp_pb2.DESCRIPTOR.serialized_pb)
    text_format.Parse(_PROTOBUF, files.file.add())
    descriptors.write_bytes(files.SerializeToString())
    kind = message_factory.GetMessages(files.file)["Event"]

    def encode(event: dict[str, Any]) -> bytes:
        seconds, millis = divmod(event.pop("event_time"), 1000)
        event["event_time"] = {"seconds": seconds, "nanos": 1_000_000 * millis}
        return kind(**event).SerializeToString()

    return encode


@contextmanager
def _registry() -> Iterator[str]:
    """A reader asks it once, for the only schema."""

    class Answering(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"schema": json.dumps(_AVRO)}).encode())

    with HTTPServer(("127.0.0.1", 0), Answering) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _filled(bench: Bench, messages: list[bytes], event_count: int) -> Bench:
    """All events are of one minute, so none is late."""
    sender, partitions = sender_for(bench)
    for number, message in enumerate(islice(cycle(messages), event_count)):
        sender.send(message, number % len(partitions))
    sender.flush()
    return bench


def _read(bench: Bench, event_count: int) -> float:
    """The time counts from the job's submission until it has read the topic."""
    stack = bench.schema().stack
    with writing(stack, EVERYTHING) as writer:
        schema, session = writer.schema, writer.session()
        values = {**script_values(schema, Period()), "clock": "data", "stored_events": ""}
        name = f"hexlake {schema.name} reading"
        statements = job_statements(schema, "preview", **values | {"job_name": name})
        before_topic = list(takewhile(lambda each: each.origin != _TOPIC_FILE, statements))
        topic = statements[len(before_topic)]
        key = f"scripts/{schema.name}.json"
        plan = compile_plan(
            schema, session, [*before_topic, *split(_APART), topic, *split(_DISCARD)], key
        )
        schema.storage.put(key, plan.content)
        worker = process_of(stack, "taskmanager-1")
        before = sum(worker.cpu_times()[:2])
        job = submit(session, schema.address_of(key))
    operators, cluster = Operators(stack), stack.cluster()
    while sum(operators.read("numRecordsIn", r'discarded[^"]*')) < event_count:
        if failure := cluster.last_failure(job):
            raise SystemExit(f"Reading {schema.name} failed: {failure}")
        time.sleep(0.5)
    seconds = sum(worker.cpu_times()[:2]) - before
    cluster.cancel(name)
    return 1e6 * seconds / event_count
