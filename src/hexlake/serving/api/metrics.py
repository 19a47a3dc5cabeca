"""What `/metrics` tells Prometheus."""

import time
from collections import Counter as Tally
from collections.abc import Callable, Iterable, Iterator, Mapping

from prometheus_client import CollectorRegistry, Counter, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hexlake.online import Features, OnlineStoreError, Side

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2)


class Metrics(Collector):
    def __init__(self, served: Callable[[], Mapping[str, Side]]) -> None:
        self._served = served
        self.registry = CollectorRegistry()
        self.registry.register(self)
        self.requests = Histogram(
            "hexlake_http_request_seconds",
            "The time to answer a request.",
            ["route", "code"],
            buckets=_BUCKETS,
            registry=self.registry,
        )
        self._lookups = Counter(
            "hexlake_lookups", "Answers for one place.", ["side", "status"], registry=self.registry
        )

    def count(self, results: Iterable[Features]) -> None:
        kinds = Tally((name, side.status) for each in results for name, side in each.sides.items())
        for labels, number in kinds.items():
            self._lookups.labels(*labels).inc(number)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            served, is_up = self._served(), True
        except OnlineStoreError:
            served, is_up = {}, False
        yield GaugeMetricFamily("hexlake_online_store_up", "Whether it answers.", int(is_up))
        ages = GaugeMetricFamily(
            "hexlake_served_minute_age_seconds",
            "The time since the end of the minute that lookups give.",
            labels=["side"],
        )
        for name, side in served.items():
            if side.window_end:
                ages.add_metric([name], time.time() - side.window_end.timestamp())
        yield ages


class Stopwatch:
    """Times each request. Its labels are never a client's own text, so they stay few."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._requests = app, metrics.requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began = time.perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._requests.labels(route, message["status"]).observe(time.perf_counter() - began)
            await send(message)

        await self._app(scope, receive, send_timed)
