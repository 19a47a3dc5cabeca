"""Each side's topic, and where a stream that has not read it begins."""

from datetime import UTC

from hexlake.engines.kafka import Broker
from hexlake.errors import HexlakeError, UsageError
from hexlake.lake.schema import Schema
from hexlake.reading.times import TimeParser
from hexlake.settings import Settings


def ensure_topic(broker: Broker, settings: Settings, side: str) -> str:
    """Creates a topic of our own. Another must exist, or its name is probably misspelt."""
    topic = settings.topic(side)
    if settings.owns_topic(side):
        broker.ensure_topic(topic, settings.partitions)
    elif topic not in (known := broker.topics()):
        others = ", ".join(sorted(name for name in known if not name.startswith("__"))[:20])
        raise UsageError(
            f"The {side} topic '{topic}' does not exist. Create it, or correct the setting. "
            f"The broker has: {others or 'no topics'}."
        )
    return topic


def start_offsets(broker: Broker, schema: Schema, side: str) -> dict[int, int]:
    """Where the `start` setting says, but never before a record that is already stored."""
    settings = schema.project.settings
    topic, start = settings.topic(side), settings.feed(side).start
    offsets = broker.offsets(topic, TimeParser(UTC).parse(start) or start)
    ends = broker.offsets(topic, "latest")
    for row in schema.run("stored_offsets", side=side):
        name, _, number = row["source"].removeprefix("kafka:").rpartition(":")
        if name != topic:
            continue
        if row["position"] >= ends.get(int(number), 0):
            raise HexlakeError(
                f"The lake holds records of {topic} up to offset {row['position']} of partition "
                f"{number}, which the topic no longer reaches. It was probably made anew, so its "
                "offsets name other records now. Use another topic or another schema."
            )
        offsets[int(number)] = max(offsets[int(number)], row["position"] + 1)
    return offsets


def listed(offsets: dict[int, int]) -> str:
    """As the connector's `start-offsets` option takes them."""
    return ",".join(f"{partition}:{offset}" for partition, offset in sorted(offsets.items()))
