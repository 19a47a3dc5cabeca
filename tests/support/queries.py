"""Talks to the short-query gateway as any client would."""

from contextlib import contextmanager

import httpx

from hexlake.engines.gateway import Gateway
from hexlake.engines.statements import split
from hexlake.stack.endpoints import Endpoints

# It has no end, and gives no row.
ENDLESS = """
    CREATE TEMPORARY TABLE default_catalog.default_database.endless (n INT) WITH (
        'connector' = 'datagen', 'number-of-rows' = '1000000', 'rows-per-second' = '{rate}');
    SELECT {what} FROM default_catalog.default_database.endless"""


class Client:
    def __init__(self, url, session):
        self.url, self.session = url, session

    def run(self, script):
        return [tuple(row.values()) for row in self.session.run(list(split(script)))]

    def start(self, script):
        """Returns once the last statement has a job, and reads no more of it."""
        *first, last = split(script)
        self.session.run(first)
        return self.session.execute(last)

    def submit(self, text):
        """Does not even ask for the first rows."""
        url = f"{self.url}/v2/sessions/{self.session.handle}/statements"
        httpx.post(url, json={"statement": text}, trust_env=False, verify=False).raise_for_status()


@contextmanager
def client(lake):
    endpoints = Endpoints({"query-gateway": lake.port("query-gateway")})
    with Gateway(endpoints, "query-gateway").session() as session:
        yield Client(endpoints.url("query-gateway"), session)


def overview(lake):
    url = f"http://127.0.0.1:{lake.port('query-jobmanager')}/overview"
    return httpx.get(url, trust_env=False).json()
