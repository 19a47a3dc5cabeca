"""A project folder with namespaces, and rollups by brute force."""

import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import yaml
from pyarrow.fs import FileSelector, S3FileSystem

from hexlake.services.home import Home
from support import oracle
from support.city import BLOCK
from support.oracle import RINGS, WINDOWS

ROLLED_UP = [f"ring{ring}_{kind}" for ring in RINGS for kind in ("mean", "max")]
NO_OLD_SNAPSHOTS = {"HEXLAKE_KEEP_SNAPSHOTS": "0s", "HEXLAKE_KEEP_ORPHANS": "0s"}


def write_namespaces(lake, blocked=(), **namespaces):
    """Each namespace's name is its prefix."""
    content = {name: {"prefixes": [name], **rules} for name, rules in namespaces.items()}
    (lake.folder / "hexlake.toml").touch()
    path = lake.folder / "catalogs/namespaces.yml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(yaml.safe_dump({"namespaces": content, "blocked": list(blocked)}))
    return path


def features(events):
    return oracle.features(events, area=oracle.cells_in(BLOCK))


def rollup(minutes_of, length, start, end):
    """By bucket end, product and cell, for the buckets that lie within the period."""
    buckets = defaultdict(list)
    for (minute, product, cell), values in minutes_of.items():
        last = -(-minute // length) * length
        if oracle.minute_of(start) <= last - length and last <= oracle.minute_of(end):
            buckets[last, product, cell].append(values[:: len(WINDOWS)])
    return {
        key: np.stack([np.sum(rows, 0) / length, np.max(rows, 0)], 1).ravel()
        for key, rows in buckets.items()
        if np.any(rows)
    }


def stored(lake, table, where="side = 'demand'"):
    rows = lake.query(
        f"select to_unixtime(window_end), product, cell, {', '.join(ROLLED_UP)} "
        f"from {table} where {where}"
    )
    by_key = {(int(row[0]) // 60, row[1], row[2]): row[3:] for row in rows}
    assert len(by_key) == len(rows)
    return by_key


def assert_rollups(lake, events, start, end):
    minutes = features(events)
    for table, length in (("features_15min", 15), ("features_hourly", 60)):
        oracle.assert_same(stored(lake, table), rollup(minutes, length, start, end))


def bucket(lake):
    return S3FileSystem(
        access_key=Home(lake.home).secrets.s3_access_key,
        secret_key=Home(lake.home).secrets.s3_secret_key,
        region="us-east-1",
        endpoint_override=f"http://127.0.0.1:{lake.port('minio')}",
    )


def objects_holding(lake, text):
    """Reads every object of the schema, whether or not a table still names it."""
    files, found = bucket(lake), []
    for folder in ("lake", "staging"):
        selector = FileSelector(f"hexlake/{folder}/{lake.schema}", True, recursive=True)
        for info in files.get_file_info(selector):
            if info.is_file and text.encode() in _content(files, info.path):
                found.append(Path(info.path).suffix)
    return found


def _content(files, path):
    if path.endswith(".parquet"):
        table = pq.ParquetFile(path, filesystem=files).read()
        return str(
            [column.to_pylist() for column in table.columns if column.type == "string"]
        ).encode()
    raw = files.open_input_stream(path).read()
    if not path.endswith(".avro"):
        return raw
    # Blocks lie between copies of the file's last 16 bytes, each after two variable-length numbers.
    blocks = []
    for block in raw.split(raw[-16:])[1:-1]:
        ends = [place for place, byte in enumerate(block[:20]) if byte < 128]
        blocks.append(zlib.decompress(block[ends[1] + 1 :], -15))
    return b"".join(blocks)
