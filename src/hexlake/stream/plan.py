"""Gives a compiled plan's nodes ids that stay the same from run to run.

Flink finds an operator's saved state by the id of its plan node, and numbers nodes from a counter
that never restarts. Here a node that holds state is numbered by a hash of what that state means:
its grouping, window and aggregates, and the same of every such node upstream. So state is restored
exactly where it still fits, whatever filters and projections were edited around it.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

_SOURCE = "table-source-scan"

# Any other kind of node is taken to hold state. A sink's state is named by its `uid-suffix`.
_STATELESS = {"calc", "correlate", "exchange", "local-window-aggregate", "sink", "union", "values"}

# Hashed ids lie above those of the other nodes, and within a Java int.
_HASHED_IDS = range(100_000, 2**31)


@dataclass(frozen=True)
class StablePlan:
    content: bytes

    #: Of the nodes that hold state, other than sources.
    state_ids: list[int]


def stabilise(compiled: bytes, salt: str) -> StablePlan:
    """Another salt gives other ids to all state but the sources', which hold the offsets."""
    plan = json.loads(compiled)
    _merge_twins(plan)
    nodes, inputs = _graph(plan)

    lineages: dict[int, list[str]] = {}
    new_ids: dict[int, int] = {}
    state_ids = []
    for place, number in enumerate(TopologicalSorter(inputs).static_order(), start=1):
        node = nodes[number]
        kind = node["type"].removeprefix("stream-exec-").rpartition("_")[0]
        lineages[number] = sorted({name for other in inputs[number] for name in lineages[other]})
        new_ids[number] = place
        if kind == _SOURCE:
            meaning: object = node["scanTableSource"]["table"]["identifier"]
        elif kind not in _STATELESS:
            meaning = [salt, lineages[number], _without(node, "id", "description", "configuration")]
        else:
            continue
        new_ids[number] = next(n for n in _hashes(meaning) if n not in new_ids.values())
        lineages[number] = [str(new_ids[number])]
        if kind != _SOURCE:
            state_ids.append(new_ids[number])

    for node in plan["nodes"]:
        node["id"] = new_ids[node["id"]]
    for edge in plan["edges"]:
        edge["source"], edge["target"] = new_ids[edge["source"]], new_ids[edge["target"]]
    return StablePlan(json.dumps(plan, indent=1).encode(), sorted(state_ids))


def _graph(plan: dict[str, Any]) -> tuple[dict[int, Any], dict[int, list[int]]]:
    """By id, the nodes and their inputs."""
    nodes = {node["id"]: node for node in plan["nodes"]}
    inputs: dict[int, list[int]] = {number: [] for number in nodes}
    for edge in plan["edges"]:
        inputs[edge["target"]].append(edge["source"])
    return nodes, inputs


def _merge_twins(plan: dict[str, Any]) -> None:
    """Makes one node of those that do the same to the same input.

    Flink does that too, but not behind a table function, whose variable it names anew for each use
    of a view. It would compute and keep the tiles' windows once for each table that they feed.
    """
    nodes, inputs = _graph(plan)
    first_by_work: dict[str, int] = {}
    merged: dict[int, int] = {}
    for number in TopologicalSorter(inputs).static_order():
        work = [_without(nodes[number], "id", "description"), [merged[n] for n in inputs[number]]]
        text = re.sub(r'"correl": "\$cor\d+"', "", json.dumps(work))
        is_sink = "dynamicTableSink" in nodes[number]
        merged[number] = number if is_sink else first_by_work.setdefault(text, number)
    plan["nodes"] = [node for node in plan["nodes"] if merged[node["id"]] == node["id"]]
    plan["edges"] = [
        {**edge, "source": merged[edge["source"]]}
        for edge in plan["edges"]
        if merged[edge["target"]] == edge["target"]
    ]


def _without(node: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in node.items() if key not in keys}


def _hashes(meaning: object) -> Iterator[int]:
    """The first one, unless two nodes mean the same."""
    digest = json.dumps(meaning, sort_keys=True).encode()
    while True:
        digest = hashlib.sha256(digest).digest()
        yield _HASHED_IDS[int.from_bytes(digest[:8]) % len(_HASHED_IDS)]
