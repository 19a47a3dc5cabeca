"""Creates topics, finds offsets and sends records."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

from confluent_kafka import (
    KafkaError,
    KafkaException,
    Message,
    Producer,
    TopicCollection,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, OffsetSpec
from confluent_kafka.cimpl import NewTopic

from hexlake.base.errors import HexlakeError
from hexlake.config.endpoints import Endpoints
from hexlake.config.kafka_options import client_properties

HEARTBEAT_HEADER = "hexlake-heartbeat"

_SECONDS_TO_ANSWER = 30
_SECONDS_TO_DELIVER = 180

_Answer = TypeVar("_Answer")

# The library would write each failed connection to standard error.
_QUIET = logging.getLogger("hexlake.kafka")
_QUIET.addHandler(logging.NullHandler())
_QUIET.propagate = False


class _Client:
    def __init__(self, endpoints: Endpoints) -> None:
        self._advice = endpoints.advice("kafka")

        # A request only times out, where a connection says that the password is wrong.
        self._connection_failure = ""
        self._settings: dict[str, Any] = {
            "bootstrap.servers": endpoints.kafka_servers,
            "logger": _QUIET,
            "error_cb": self._note_connection_failure,
            **(client_properties(endpoints.settings.kafka) if endpoints.is_own("kafka") else {}),
        }

    def _note_connection_failure(self, failure: KafkaError) -> None:
        if failure.code() != KafkaError._ALL_BROKERS_DOWN:
            self._connection_failure = failure.str()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KafkaException as error:
            cause = " ".join(filter(None, [f"{error.args[0].str()}.", self._connection_failure]))
            raise HexlakeError(f"Kafka failed: {cause}\n{self._advice}") from error


class Broker(_Client):
    def __init__(self, endpoints: Endpoints) -> None:
        super().__init__(endpoints)
        with self._explained():
            self._admin = AdminClient(self._settings)

    def is_ready(self) -> bool:
        try:
            return bool(self._admin.list_topics(timeout=1).brokers)
        except KafkaException:
            return False

    def topics(self, seconds: float = _SECONDS_TO_ANSWER) -> dict[str, list[int]]:
        """Each topic's partitions."""
        with self._explained():
            try:
                found = self._admin.list_topics(timeout=seconds).topics
            finally:
                self._admin.poll(0)
        return {name: sorted(topic.partitions) for name, topic in found.items()}

    def check_access(self, topic: str) -> None:
        """A topic that the user may not see is not listed, as if it did not exist."""
        with self._explained():
            try:
                self._admin.describe_topics(TopicCollection([topic]))[topic].result()
            except KafkaException as error:
                if _is_refusal(error):
                    raise

    def ensure_topic(self, name: str, partitions: int) -> None:
        if name in self.topics():
            return
        with self._explained():
            try:
                self._admin.create_topics([NewTopic(name, partitions)])[name].result()
            except KafkaException as error:
                if _is_refusal(error):
                    raise HexlakeError(
                        f"Topic authorization failed: Kafka's user may not see {name}, or it is "
                        f"missing and the user may not create it.\n{self._advice}"
                    ) from error
                if error.args[0].code() != KafkaError.TOPIC_ALREADY_EXISTS:
                    raise

    def topic_id(self, topic: str) -> str:
        """As 32 hexadecimal digits. A topic that is deleted and made anew gets another."""
        found = self._once_known(
            lambda: self._admin.describe_topics(TopicCollection([topic]))[topic].result().topic_id
        )
        halves = found.get_most_significant_bits(), found.get_least_significant_bits()
        return "".join(f"{half % 2**64:016x}" for half in halves)

    def offsets(self, topic: str, where: str | datetime) -> dict[int, int]:
        """By partition: the `earliest` offset, the `latest`, or the first from a broker time on."""
        if isinstance(where, datetime):
            found = self._list_offsets(
                topic, OffsetSpec.for_timestamp(int(1000 * where.timestamp()))
            )
            ends = self.offsets(topic, "latest")
            return {number: ends[number] if at < 0 else at for number, at in found.items()}
        is_earliest = where == "earliest"
        return self._list_offsets(
            topic, OffsetSpec.earliest() if is_earliest else OffsetSpec.latest()
        )

    def _list_offsets(self, topic: str, spec: OffsetSpec) -> dict[int, int]:
        def ask() -> dict[int, int]:
            request = {TopicPartition(topic, n): spec for n in self.topics().get(topic, [0])}
            answers = self._admin.list_offsets(request)
            return {key.partition: at.result().offset for key, at in answers.items()}

        return self._once_known(ask)

    def _once_known(self, ask: Callable[[], _Answer]) -> _Answer:
        """A new topic, or one on a broker that has just started, has no leader for a moment."""
        deadline = time.monotonic() + _SECONDS_TO_ANSWER
        with self._explained():
            while True:
                try:
                    return ask()
                except KafkaException as error:
                    if _is_refusal(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.2)


def _is_refusal(error: KafkaException) -> bool:
    return bool(error.args[0].code() == KafkaError.TOPIC_AUTHORIZATION_FAILED)


class Sender(_Client):
    """Sends each record once and in order, also across a restart of the broker."""

    def __init__(self, endpoints: Endpoints, topic: str) -> None:
        super().__init__(endpoints)
        self._topic = topic
        self._failure: KafkaError | None = None
        self._producer = Producer(
            {
                **self._settings,
                "enable.idempotence": True,
                "compression.type": "lz4",
                "message.timeout.ms": 1000 * _SECONDS_TO_DELIVER,
                "reconnect.backoff.max.ms": 1000,
                "delivery.report.only.error": True,
                "on_delivery": self._note_failure,
            }
        )

    def send(self, value: bytes, partition: int) -> None:
        self._produce(value=value, partition=partition)

    def send_heartbeat(self, until: datetime, partition: int) -> None:
        """Promises that the partition will get no event from before that time."""
        millis = str(int(1000 * until.timestamp())).encode()
        self._produce(value=b"", partition=partition, headers=[(HEARTBEAT_HEADER, millis)])

    def flush(self) -> None:
        while self._producer.flush(1):
            self._check()
        self._check()

    def _produce(self, **message: Any) -> None:
        while True:
            try:
                self._producer.produce(self._topic, **message)
                return
            except BufferError:
                self._producer.poll(0.05)
                self._check()

    def _note_failure(self, failure: KafkaError | None, _: Message) -> None:
        self._failure = self._failure or failure

    def _check(self) -> None:
        if self._failure:
            with self._explained():
                raise KafkaException(self._failure)
