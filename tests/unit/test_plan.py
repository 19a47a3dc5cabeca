import json
from itertools import pairwise

from hexlake.stream.plan import stabilise


def plan(first_id, *, condition="a > 0", aggregate="SUM"):
    """Two sides of source, filter and window, which differ only in their source."""
    nodes, edges = [], []
    for side in ("demand", "supply"):
        start = first_id + len(nodes)
        table = {"table": {"identifier": side}}
        nodes += [
            {"id": start, "type": "stream-exec-table-source-scan_1", "scanTableSource": table},
            {"id": start + 1, "type": "stream-exec-calc_1", "condition": condition},
            {"id": start + 2, "type": "stream-exec-global-window-aggregate_1", "call": aggregate},
        ]
        edges += [{"source": number, "target": number + 1} for number in (start, start + 1)]
    return json.dumps({"nodes": nodes, "edges": edges}).encode()


def source_ids(stable):
    return [node["id"] for node in json.loads(stable.content)["nodes"] if "scanTableSource" in node]


def test_state_keeps_its_ids_through_renumbering_and_an_edited_filter():
    first, second = stabilise(plan(1), "salt"), stabilise(plan(900, condition="b"), "salt")
    assert first.state_ids == second.state_ids
    assert len(set(first.state_ids)) == 2


def test_another_aggregate_or_salt_loses_the_windows_and_keeps_the_offsets():
    first = stabilise(plan(1), "salt")
    for other in (stabilise(plan(1, aggregate="MAX"), "salt"), stabilise(plan(1), "pepper")):
        assert not set(first.state_ids) & set(other.state_ids)
        assert source_ids(first) == source_ids(other)


def test_twins_behind_a_table_function_become_one_but_sinks_do_not():
    nodes = [json.loads(plan(1))["nodes"][0]]
    edges = []
    for start, variable in ((10, "$cor0"), (20, "$cor3")):
        nodes += [
            {"id": start, "type": "stream-exec-correlate_1", "call": {"correl": variable}},
            {"id": start + 1, "type": "stream-exec-global-window-aggregate_1"},
            {"id": start + 2, "type": "stream-exec-sink_1", "dynamicTableSink": {}},
        ]
        edges += [{"source": a, "target": b} for a, b in pairwise([1, *range(start, start + 3)])]
    stable = stabilise(json.dumps({"nodes": nodes, "edges": edges}).encode(), "salt")
    [window] = stable.state_ids
    merged = json.loads(stable.content)
    assert len(merged["nodes"]) == 5
    assert [edge["source"] for edge in merged["edges"]].count(window) == 2
