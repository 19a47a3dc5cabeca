"""Reads the online store as its users do."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import h3.api.basic_int as h3
import httpx
import numpy as np
import psycopg
import pytest

from hexlake.online import Client
from support import oracle
from support.city import BLOCK

MINUTE = timedelta(minutes=1)
AREA = sorted(oracle.cells_in(BLOCK))
CENTRE = h3.latlng_to_cell(48.85, 2.35, 9)


def this_minute():
    return datetime.now(UTC).replace(second=0, microsecond=0)


def address(lake, user="hexlake_reader"):
    secrets = json.loads((lake.home / "secrets.json").read_text())
    password = secrets["online_password" if user == "publisher" else "online_reader_password"]
    return f"postgresql://{user}:{password}@127.0.0.1:{lake.port('online')}/online"


def client(lake):
    return Client(address(lake), lake.schema)


@contextmanager
def http_server(lake, *flags, **env):
    """A client of `hexlake serve`, which must end well on SIGTERM and log no stack trace."""
    process = lake.start("serve", "--port", "0", *flags, **env)
    try:
        first_line = process.stdout.readline()
        assert first_line, process.stderr.read()
        with httpx.Client(base_url=first_line.split()[-1], trust_env=False, timeout=60) as http:
            yield http
    finally:
        process.terminate()
        errors = process.communicate()[1]
    assert (process.returncode, "Traceback" in errors) == (0, False), errors


def in_store(lake, sql, user="publisher"):
    with psycopg.connect(address(lake, user), options=f"-c search_path={lake.schema}") as store:
        cursor = store.execute(sql)
        return cursor.fetchall() if cursor.description is not None else None


def assert_the_reader_can_only_look_up(lake):
    for statement in (
        "delete from features",
        "select * from products",
        "create temporary table publisher (resolution int)",
        "create table public.mine (n int)",
        "select cell_parent(1, 1)",
        "select pg_advisory_lock(1)",
        "select lo_create(0)",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            in_store(lake, statement, "hexlake_reader")
    with pytest.raises(psycopg.OperationalError, match="permission denied"):
        psycopg.connect(address(lake), dbname="postgres")
    definers = in_store(
        lake,
        "select proconfig[1], rolsuper or rolcanlogin, "
        "has_table_privilege(proowner, 'served', 'insert, update, delete'), "
        "has_function_privilege('public', pg_proc.oid, 'execute') "
        "from pg_proc join pg_roles on pg_roles.oid = proowner "
        "where prosecdef and pronamespace = current_schema::regnamespace",
    )
    assert definers == [(f"search_path={lake.schema}, pg_temp", False, False, False)] * 3


def served(reader, side="demand", product="economy"):
    found = getattr(reader.lookup(CENTRE, product), side)
    return found.status, found.window_end


def assert_serves(reader, events, window_end, side="demand", product="economy", stored=None):
    """Every cell of the area has the oracle's values, or zeros. `stored` is the side's product."""
    expected = oracle.features(events, area=set(AREA))
    minute = oracle.minute_of(window_end)
    answers = [getattr(found, side) for found in reader.lookup_many(AREA, product)]
    assert {(answer.status, answer.window_end) for answer in answers} == {("ok", window_end)}
    np.testing.assert_allclose(
        [[answer.values[name] for name in oracle.FEATURES] for answer in answers],
        [expected.get((minute, stored or product, cell), np.zeros(54)) for cell in AREA],
        rtol=1e-6,
    )
