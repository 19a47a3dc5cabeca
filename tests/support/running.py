"""`hexlake run`, as systemd and Prometheus see it."""

from contextlib import contextmanager, suppress

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families

from hexlake.services.ports import choose_port
from support.lake import wait_for


class Supervisor:
    def __init__(self, lake, *flags):
        self.port = choose_port(27000, [])
        self.metrics_port = choose_port(27100, [])
        self.log = lake.folder / "run.log"
        with self.log.open("a") as log:
            ports = "--port", self.port, "--metrics-port", self.metrics_port
            self.process = lake.start("run", *ports, *flags, output=log)

    def wait_for(self, condition, seconds=400):
        def is_met():
            assert self.process.poll() is None, self.log.read_text()
            with suppress(httpx.HTTPError):
                return condition()

        try:
            return wait_for(is_met, seconds, pause=1)
        except AssertionError as error:
            error.add_note(self.log.read_text()[-6000:])
            raise

    def wait_to_say(self, text, times=1):
        self.wait_for(lambda: self.log.read_text().count(text) >= times)

    def metrics(self):
        text = httpx.get(f"http://127.0.0.1:{self.metrics_port}", trust_env=False).text
        return {
            (sample.name, *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }

    def lookup(self, **place):
        url = f"http://127.0.0.1:{self.port}/v1/features"
        return httpx.get(url, params=place, trust_env=False).raise_for_status().json()["sides"]

    def server(self):
        children = psutil.Process(self.process.pid).children()
        return next(c for c in children if c.status() != "zombie" and "serve" in c.cmdline())


@contextmanager
def supervised(lake, *flags):
    """Afterwards it must end well on SIGTERM, and have met nothing unexpected."""
    supervisor = Supervisor(lake, *flags)
    try:
        yield supervisor
    finally:
        supervisor.process.terminate()
        supervisor.process.wait(600)
    said = supervisor.log.read_text()
    assert (supervisor.process.returncode, "Unexpected" in said) == (0, False), said
