import json
import re
from datetime import timedelta

import pyarrow as pa
import pytest

from hexlake.base.errors import UsageError
from hexlake.config.namespaces import parse_policy
from hexlake.maintenance.doubtful_records import payload_pattern
from hexlake.maintenance.retention import Hour, Rules
from hexlake.reading.parsing import as_micros
from hexlake.reading.verdicts import Judge
from support.lake import CHECKOUT
from support.oracle import at

DAY = timedelta(days=1)
HOUR = at("10:00")


def refusal(policy, product, age):
    event = {"event_time": as_micros(HOUR - age), "lat": 1.5, "lng": 2.5, "product": product}
    nothing = pa.nulls(1, pa.string())
    batch = pa.table({k: [v] for k, v in event.items()} | {"actor_id": nothing, "problem": nothing})
    return Judge(9, None, policy, HOUR).reasons(batch)[0].as_py()


def test_the_shipped_file_keeps_and_accepts_everything():
    policy = parse_policy((CHECKOUT / "catalogs/namespaces.yml").read_text())
    assert set(policy.namespace_of("any").keep.values()) == {None}
    assert refusal(policy, "any", 19_000 * DAY) is None


def test_the_longest_prefix_wins_and_names_stay_text():
    policy = parse_policy(
        """
        namespaces:
          short: {prefixes: [v, 007], accept_back: 1d}
          long: {prefixes: [van]}
        blocked: [no, 010]
        """
    )
    names = [policy.name_of(product) for product in ("vespa", "van-xl", "007", "7")]
    assert names == ["short", "long", "short", "(none)"]
    refusals = [refusal(policy, product, 2 * DAY) for product in ("vespa", "van", "no", "010", "8")]
    assert refusals == ["too_old", None, "blocked", "blocked", None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must hold"),
        ("blocked: [a", "line 1"),
        ("blocked: van", "blocked: Input should be a valid list"),
        ("block: []", "block: Extra"),
        ("namespaces: {a: {prefixes: [x], keep: {event: 1d}}}", "namespaces.a.keep.event"),
        ("namespaces: {a: {prefixes: [x], keep: {events: 6m}}}", "minutes or months"),
        ("namespaces: {a: {prefixes: [x], keep: {events: 30}}}", "such as 10min or 24d"),
        ("namespaces: {a: {prefixes: [x], keep: {events: -1d}}}", "whole number"),
        ("namespaces: {a: {prefixes: [x]}, b: {prefixes: [x]}}", "'x' is in both a and b"),
        ("namespaces: {a: {prefixes: [x]}, a: {prefixes: [y]}}", "'a' is there twice"),
        ("[" * 5000, "is broken"),
    ],
    ids=range(11),
)
def test_a_broken_file_names_its_fault(text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        parse_policy(text)


def rules(keep, now=HOUR + 100 * DAY, **facts):
    policy = parse_policy(json.dumps({"namespaces": {"all": {"prefixes": [""], "keep": keep}}}))
    return Rules(policy, now, **{"reach_hours": 1, "closed_before": {"demand": now}, **facts})


def hour(table):
    return Hour(table, "demand", "van", HOUR)


@pytest.mark.parametrize(
    ("keep", "now", "is_too_old"),
    [
        ("3h", at("13:59"), False),
        ("3h", at("14:00"), True),
        ("2d", at("23:59", "2024-03-03"), False),
        ("2d", at("00:00", "2024-03-04"), True),
        ("forever", at("00:00", "2124-03-04"), False),
    ],
)
def test_nothing_goes_before_its_time(keep, now, is_too_old):
    assert rules({"events": keep}, now).is_too_old(hour("events")) == is_too_old


BUILT = {"rolled_up": {("demand", HOUR)}}


@pytest.mark.parametrize(
    ("table", "keep", "facts", "obstacle"),
    [
        ("features", {}, {}, "not rolled up"),
        ("features", {}, BUILT, None),
        ("features", {"features_15min": "1d"}, {}, "not rolled up"),
        ("features", {"features_15min": "1d", "features_hourly": "1d"}, {}, None),
        ("features", {}, BUILT | {"noted": {hour("features_hourly")}}, "not rolled up"),
        ("features_15min", {}, {}, "not rolled up"),
        ("features_15min", {}, {"noted": {hour("features")}}, None),
        ("events", {}, {}, None),
        ("events", {}, {"stale": {("demand", at("11:00"))}}, "stale"),
        ("events", {}, {"closed_before": {"demand": at("11:00")}}, "open to the stream"),
    ],
)
def test_what_keeps_an_old_hour(table, keep, facts, obstacle):
    assert rules(keep, **facts).obstacle(hour(table)) == obstacle


@pytest.mark.parametrize(
    ("actor", "payload", "is_found"),
    [
        ("12", "t,1,2,12", True),
        ("12", '12;"x"', True),
        ("12", '{"actor_id": 12}', True),
        ("12", '{"actor_id":"12","lat":', True),
        ("12", r'"{\"actor_id\": \"12\""', True),
        ("é/.", r'{"a": "\u00e9\/."}', True),
        ('a"b', 't,"a""b",1', True),
        ("12", "2024-03-01T10:00  48.85 12 2.35", True),
        ("12", '[12.0, "2024-03-01"]', True),
        ("12", "t~12~48.85", True),
        ("12", "t:12:48.85", False),
        ("12", "2024-03-12 10:12:12,12.5,112,a12", False),
        (".", "a,b,c", False),
    ],
)
def test_a_rejected_record_is_found_by_a_whole_field(actor, payload, is_found):
    assert bool(re.search(payload_pattern(actor, "~"), payload)) == is_found
