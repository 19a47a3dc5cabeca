"""Feeds a stream with Kafka's own client, and waits for what it commits."""

import json
from datetime import datetime
from functools import cached_property
from itertools import count

from confluent_kafka import OFFSET_END, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic, OffsetSpec

from support import oracle
from support.city import BLOCK
from support.lake import wait_for
from support.oracle import Event, at

PARTITIONS = 3


def message(event):
    return json.dumps(event._asdict(), default=datetime.isoformat).encode()


class Stream:
    def __init__(self, lake):
        self.lake = lake
        lake.env["HEXLAKE_IDLE_SECONDS"] = "2"
        self._turns = count()

    def start(self, *flags, clock="data", **options):
        return self.lake.run("stream", "start", "--clock", clock, *flags, **options)

    def start_broker(self):
        """With one record on a topic that no stream reads."""
        path = self.lake.write("one.csv", [Event(at("10:00"), 48.85, 2.35)])
        self.lake.run("replay", path, "--side", "demand", "--schema", "unread")

    @cached_property
    def producer(self):
        return self.new_producer()

    def new_producer(self, transactional_id=None):
        producer = Producer(
            {
                "bootstrap.servers": f"127.0.0.1:{self.lake.port('kafka')}",
                "enable.idempotence": True,
                "reconnect.backoff.max.ms": 500,
                "log_level": 0,
                **({"transactional.id": transactional_id} if transactional_id else {}),
            }
        )
        if transactional_id:
            producer.init_transactions()
        return producer

    @cached_property
    def admin(self):
        return AdminClient({"bootstrap.servers": f"127.0.0.1:{self.lake.port('kafka')}"})

    def use_producers_clocks(self):
        """Makes the demand topic with Kafka's default kind of timestamps."""
        self.start_broker()
        topic = f"{self.lake.schema}.demand"
        made = NewTopic(topic, PARTITIONS, config={"message.timestamp.type": "CreateTime"})
        self.admin.create_topics([made])[topic].result()
        return topic

    def make_topic_anew(self, side="demand"):
        topic = f"{self.lake.schema}.{side}"
        self.admin.delete_topics([topic])[topic].result()
        self.admin.create_topics([NewTopic(topic, PARTITIONS)])[topic].result()
        vars(self).pop("producer", None)  # the old one would go on with its sequence numbers

    def ends(self, side="demand"):
        topic = f"{self.lake.schema}.{side}"
        asked = {TopicPartition(topic, n): OffsetSpec.latest() for n in range(PARTITIONS)}
        answers = self.admin.list_offsets(asked)
        return [answers[partition].result().offset for partition in asked]

    def delete_records(self, partition, side="demand"):
        """All that the partition holds, as its retention would."""
        whole = TopicPartition(f"{self.lake.schema}.{side}", partition, OFFSET_END)
        for deletion in self.admin.delete_records([whole]).values():
            deletion.result()

    def send(self, records, side="demand", *, partition=None, topic=None, flush=True):
        """Takes events or raw values, and deals them out to the partitions in turn."""
        for record in records:
            self.producer.produce(
                topic or f"{self.lake.schema}.{side}",
                message(record) if isinstance(record, Event) else record,
                partition=next(self._turns) % PARTITIONS if partition is None else partition,
            )
        assert not flush or self.producer.flush(120) == 0

    def heartbeat(self, until, side="demand"):
        headers = {"hexlake-heartbeat": str(int(1000 * until.timestamp()))}
        for partition in range(PARTITIONS):
            self.producer.produce(
                f"{self.lake.schema}.{side}", partition=partition, headers=headers
            )
        assert self.producer.flush(120) == 0

    def jobs(self):
        name = f"hexlake {self.lake.schema} stream"
        jobs = self.lake.flink("/jobs/overview")["jobs"]
        return [j for j in jobs if j["name"] == name and j["state"] in {"RUNNING", "RESTARTING"}]

    def restarts(self):
        [job] = self.jobs()
        return len(self.lake.flink(f"/jobs/{job['jid']}/exceptions")["exceptionHistory"]["entries"])

    def checkpoint(self):
        for job in self.jobs():
            path = f"/jobs/{job['jid']}/checkpoints"
            if not self.lake.flink(path).get("counts", {}).get("in_progress"):
                self.lake.flink(path, "POST")

    def checkpoints(self):
        [job] = self.jobs()
        return self.lake.flink(f"/jobs/{job['jid']}/checkpoints")["counts"]["completed"]

    def wait_for(self, condition):
        """Asks for checkpoints meanwhile, so that no test waits for the next regular one."""
        return wait_for(lambda: condition() or self.checkpoint(), seconds=300, pause=1)

    def wait_for_records(self, number):
        sql = "select (select count(*) from events) + (select count(*) from rejected_events)"
        self.wait_for(lambda: self.lake.scalar(sql) >= number)

    def wait_until_complete(self, until, side="demand"):
        """The four tables commit apart, so this waits for a whole checkpoint after the log's."""
        sql = f"select max(window_end) from window_log where side = '{side}' and writer = 'stream'"
        self.wait_for(lambda: (self.lake.scalar(sql) or at("00:00", "1970-01-01")) >= until)
        self.wait_for_checkpoints(2)

    def wait_for_checkpoints(self, number):
        wanted = self.checkpoints() + number
        self.wait_for(lambda: self.checkpoints() >= wanted)

    def close_until(self, until, sides=("demand",)):
        for side in sides:
            self.heartbeat(until, side)
        for side in sides:
            self.wait_until_complete(until, side)

    def stored_events(self, side="demand"):
        columns = ", ".join(Event._fields)
        rows = self.lake.query(f"select {columns} from events where side = '{side}'")
        return sorted(Event(*row) for row in rows)

    def assert_features(self, events, side="demand", until=None):
        expected = oracle.features(events, area=oracle.cells_in(BLOCK))
        last = oracle.minute_of(until) if until else max(key[0] for key in expected)
        actual = self.lake.features(f"side = '{side}'")
        oracle.assert_same(actual, {key: row for key, row in expected.items() if key[0] <= last})

    def assert_fresh_features(self, events, side="demand"):
        """Those of the minutes that the lake does not call stale. Do this before a backfill."""
        rows = self.lake.query(
            f"select window_end from window_status where side = '{side}' and not is_stale"
        )
        fresh = {oracle.minute_of(window_end) for (window_end,) in rows}
        expected = oracle.features(events, area=oracle.cells_in(BLOCK))
        oracle.assert_same(
            *(
                {key: row for key, row in rows.items() if key[0] in fresh}
                for rows in (self.lake.features(f"side = '{side}'"), expected)
            )
        )

    def cancel(self):
        for job in self.jobs():
            self.lake.flink(f"/jobs/{job['jid']}?mode=cancel", "PATCH")
