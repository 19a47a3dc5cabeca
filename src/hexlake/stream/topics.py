"""Each side's topic, and where a stream that has not read it begins."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC

from hexlake.base.console import say
from hexlake.base.errors import HexlakeError, UsageError
from hexlake.base.times import TimeParser
from hexlake.clients.kafka import Broker
from hexlake.config.settings import Settings
from hexlake.lake.schema import Schema


@dataclass(frozen=True)
class Topic:
    name: str
    id: str

    #: Counts the topics that have had this name.
    generation: int = 1

    @property
    def label(self) -> str:
        """What stands for it in a record's `source`."""
        return self.name if self.generation == 1 else f"{self.name}@{self.generation}"

    def options(self) -> dict[str, str]:
        """For the connector, which refuses another topic of this name while it runs."""
        return {"topic-id": self.id, "topic-generation": str(self.generation)}


def ensure_topic(broker: Broker, settings: Settings, side: str) -> str:
    """Creates a topic of our own. Another must exist, or its name is probably misspelt."""
    topic = settings.topic(side)
    if settings.owns_topic(side):
        broker.ensure_topic(topic, settings.partitions)
    elif topic not in (known := broker.topics()):
        broker.check_access(topic)
        others = ", ".join(sorted(name for name in known if not name.startswith("__"))[:20])
        raise UsageError(
            f"The {side} topic '{topic}' does not exist. Create it, or correct the setting. "
            f"The broker has: {others or 'no topics'}."
        )
    return topic


class Topics:
    """The topics that a schema's streams have read. They are remembered beyond `stream reset`."""

    def __init__(self, schema: Schema, broker: Broker) -> None:
        self._schema, self._broker = schema, broker
        self._key = f"streams/{schema.name}/topics.json"
        self._stored = {side: schema.run("stored_offsets", side=side) for side in schema.sides}
        records = json.loads(schema.storage.find(self._key) or "[]")
        self._known = {record["name"]: Topic(**record) for record in records}

    def confirm(self, side: str, *, accept_new: bool) -> Topic:
        """The side's topic. Without `accept_new`, it refuses one that was made anew."""
        name = ensure_topic(self._broker, self._schema.project.settings, side)
        topic_id = self._broker.topic_id(name)
        topic = self._known.get(name, Topic(name, topic_id))
        if topic.id != topic_id or self._lacks_stored_records(topic):
            if not accept_new:
                raise HexlakeError(
                    f"The {side} topic {name} was deleted and made anew, or cut, since a stream "
                    "read it. Its offsets name other records now, so going on from them would "
                    "lose some. `hexlake stream start --new-topic` takes all that it holds for new "
                    "records, and keeps those that are stored."
                )
            topic = Topic(name, topic_id, topic.generation + 1)
            say(
                f"{name} is read as a new topic. Whether the old one had unread records is not "
                "known, so `coverage` leaves out the windows between the two."
            )
        if self._known.get(name) != topic:
            self._known[name] = topic
            records = [asdict(known) for known in self._known.values()]
            self._schema.storage.put(self._key, json.dumps(records, indent=2).encode())
        return topic

    def start_offsets(self, topic: Topic, side: str) -> dict[int, int]:
        """Where the `start` setting says, but never before a record that is already stored."""
        start = self._schema.project.settings.feed(side).start
        offsets = self._broker.offsets(topic.name, TimeParser(UTC).parse(start) or start)
        for partition, last in self._last_stored(topic, side).items():
            # Even if Kafka has deleted the next record, so that the reader notices the loss.
            offsets[partition] = max(0 if start == "earliest" else offsets[partition], last + 1)
        return offsets

    def _lacks_stored_records(self, topic: Topic) -> bool:
        """The only sign for a topic that was last read by a program that kept no id."""
        ends = self._broker.offsets(topic.name, "latest")
        return any(
            last >= ends.get(partition, 0)
            for side in self._stored
            for partition, last in self._last_stored(topic, side).items()
        )

    def _last_stored(self, topic: Topic, side: str) -> dict[int, int]:
        """By partition."""
        prefix = f"kafka:{topic.label}:"
        return {
            int(row["source"].removeprefix(prefix)): row["position"]
            for row in self._stored[side]
            if row["source"].startswith(prefix)
        }


def listed(offsets: dict[int, int]) -> str:
    """As the connector's `start-offsets` option takes them."""
    return ",".join(f"{partition}:{offset}" for partition, offset in sorted(offsets.items()))
