"""One kind of ping in each format, and in two versions, from Confluent's own serialisers."""

import json
import subprocess
import sys
from datetime import date, time
from decimal import Decimal
from uuid import UUID

from confluent_kafka.schema_registry import Schema, SchemaReference
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, json_format, message_factory

#: The settings of a side that reads these pings, whatever their format.
PATHS = """
    time = "at"
    point = "loc"
    actor = "couriers[0].id"
    product = "kind"
    filter = "JSON_VALUE(payload, '$.status') = 'free'"
    """

_PLACE = """
    syntax = "proto3";
    package geo;
    message Place { repeated double coordinates = 1; }
    """
_PING = """
    syntax = "proto3";
    package fleet;
    import "google/protobuf/duration.proto";
    import "google/protobuf/struct.proto";
    import "google/protobuf/timestamp.proto";
    import "google/protobuf/wrappers.proto";
    import "place.proto";
    message Courier { string id = 1; }
    message Envelope {
      message Ping {
        enum Kind { economy = 0; van = 1; }
        enum Status { free = 0; busy = 1; }
        google.protobuf.Timestamp at = 1;
        geo.Place loc = 2;
        repeated Courier couriers = 3;
        Kind kind = 4;
        Status status = 5;
        google.protobuf.DoubleValue fare = 6;
        %s
      }
    }
    """
_LATER_FIELDS = """
    message Extra {
      uint64 big = 1; sint32 small = 2; float part = 3; bytes raw = 4; bool flag = 5;
      optional int32 unset = 6; map<int32, string> tags = 7;
      oneof payment { string card = 8; fixed32 cash = 9; }
      google.protobuf.Duration wait = 10; google.protobuf.Struct more = 11;
    }
    Extra extra = 7;
    """
_PROTOBUF_EXTRA = {
    "big": 2**64 - 1,
    "small": -7,
    "part": 0.1,
    "raw": "AP8=",
    "tags": {"3": "vélo"},
    "cash": 2**32 - 1,
    "wait": "1.5s",
    "more": {"list": [1, None, "x"]},
}

# Each field's type, a value, and that value in a payload.
_AVRO_EXTRA = {
    "day": ({"type": "int", "logicalType": "date"}, date(2024, 3, 1), "2024-03-01"),
    "clock": ({"type": "int", "logicalType": "time-millis"}, time(9, 5, 7), "09:05:07"),
    "trip": ({"type": "string", "logicalType": "uuid"}, UUID(int=7), str(UUID(int=7))),
    "raw": ({"type": "fixed", "name": "Raw", "size": 2}, b"\0\xff", "AP8="),
    "tags": ({"type": "map", "values": ["long", "string"]}, {"a": "vélo"}, {"a": "vélo"}),
    "part": ("float", 0.1, 0.1),
    "unset": (["null", "boolean"], None, None),
}

#: What the payload of a ping of version 2 has under `extra`.
EXTRAS = {
    "avro": {name: shown for name, (_, _, shown) in _AVRO_EXTRA.items()},
    "protobuf": _PROTOBUF_EXTRA | {"flag": False, "unset": None, "card": None, "wait": 1.5},
}


def ping(event, status="free", fare=2.5):
    return {
        "at": event.event_time.isoformat(),
        "loc": {"coordinates": [event.lng, event.lat]},
        "couriers": [{"id": event.actor_id}],
        "kind": event.product,
        "status": status,
        "fare": fare,
    }


def protobuf_class(folder, version):
    """Leaves the descriptor file `ping.desc` in the folder."""
    (folder / "place.proto").write_text(_PLACE)
    (folder / "ping.proto").write_text(_PING % (_LATER_FIELDS if version == 2 else ""))
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", "--include_imports"]
    subprocess.run(
        [*protoc, "--descriptor_set_out=ping.desc", "ping.proto"], cwd=folder, check=True
    )
    files = descriptor_pb2.FileDescriptorSet.FromString((folder / "ping.desc").read_bytes()).file
    envelope = message_factory.GetMessages(files)["fleet.Envelope"]
    return message_factory.GetMessageClass(envelope.DESCRIPTOR.nested_types[0])


def bare_protobuf(folder):
    kind = protobuf_class(folder, 1)
    return lambda *parts: json_format.ParseDict(ping(*parts), kind()).SerializeToString()


def framed_protobuf(registry, folder, version):
    """Version 1 is registered as Python does it, and 2 as source, as Java's serialiser does."""
    kind, client = protobuf_class(folder, version), registry.client()
    serialise = _for_topic(ProtobufSerializer(kind, client), "protobuf")
    if version == 1:
        return lambda *parts: serialise(json_format.ParseDict(ping(*parts), kind()))
    source, file = _PING % _LATER_FIELDS, kind.DESCRIPTOR.file
    registry.descriptors = {source: file.serialized_pb, _PLACE: file.dependencies[-1].serialized_pb}
    client.register_schema("place-source", Schema(_PLACE, "PROTOBUF"))
    references = [SchemaReference("place.proto", "place-source", 1)]
    number = client.register_schema("ping-source", Schema(source, "PROTOBUF", references))
    frame, extra = b"\0" + number.to_bytes(4), {"extra": _PROTOBUF_EXTRA}
    return lambda *parts: frame + serialise(json_format.ParseDict(ping(*parts) | extra, kind()))[5:]


def framed_json(client):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Ping"}
    serialise = _for_topic(JSONSerializer(json.dumps(schema | {"type": "object"}), client), "json")
    return lambda *parts: serialise(ping(*parts))


def framed_avro(client, version):
    """Version 2 has another order of fields, a local time, and a type from another subject."""
    place = _record("Place", coordinates={"type": "array", "items": "double"})
    fields = {
        "at": {"type": "long", "logicalType": "timestamp-micros"},
        "loc": place,
        "couriers": {"type": "array", "items": _record("Courier", id=["null", "string"])},
        "kind": {"type": "enum", "name": "Kind", "symbols": ["economy", "van"]},
        "status": {"type": "enum", "name": "Status", "symbols": ["free", "busy"]},
        "fare": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}],
    }
    references = []
    if version == 2:
        client.register_schema("place", Schema(json.dumps(place), "AVRO"))
        references = [SchemaReference("Place", "place", 1)]
        fields = dict(reversed(fields.items())) | {
            "at": ["null", {"type": "long", "logicalType": "local-timestamp-micros"}],
            "loc": "Place",
            "extra": _record("Extra", **{name: kind for name, (kind, _, _) in _AVRO_EXTRA.items()}),
        }
    schema = Schema(json.dumps(_record("Ping", **fields)), "AVRO", references)
    serialise = _for_topic(AvroSerializer(client, schema), "avro")

    def encode(event, *parts):
        values = ping(event, *parts)
        values["at"] = event.event_time.replace(tzinfo=None) if version == 2 else event.event_time
        values["fare"] = Decimal(str(values["fare"]))
        return serialise(values | {"extra": {n: value for n, (_, value, _) in _AVRO_EXTRA.items()}})

    return encode


def _record(name, /, **fields):
    members = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": members}


def _for_topic(serialiser, topic):
    return lambda value: serialiser(value, SerializationContext(topic, MessageField.VALUE))
