"""From labels to the columns that a training set adds to them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hexlake.base.console import first_few, plural, step, warn
from hexlake.base.errors import HexlakeError
from hexlake.config.own_features import is_edited
from hexlake.lake.schema import Schema
from hexlake.training import queries
from hexlake.training.answers import Answers
from hexlake.training.joining import staged
from hexlake.training.labels import Labels, window_ends
from hexlake.training.parts import parts_of
from hexlake.training.request import Request, SideColumn
from hexlake.training.shelf import Shelf, in_blocks

#: The name that `window_end` gets, because labels may have one of their own.
WINDOW_END = "features_window_end"

# This program holds a block of labels in memory with all its values, as Trino does for a join.
_ROWS_PER_BLOCK = 250_000
_VALUES_PER_BLOCK = 12_000_000
_VALUES_PER_JOIN = 27_000_000

_Columns = dict[str, Any]


class Builder:
    """Refuses a bad request at once. `compute` does the work, and `blocks` gives its result."""

    def __init__(self, schema: Schema, request: Request, scratch: ExitStack) -> None:
        self._schema, self._request, self._scratch = schema, request, scratch
        features = schema.features
        self._uses_counts = not (
            schema.has_own_features or is_edited(schema.project, queries.JOIN_FILE)
        )
        self._declared = [SideColumn(s, c) for s in features.sides for c in features.features]
        names = [each.name for each in self._declared]
        chosen = set(request.chosen(names) if self._uses_counts else names)
        self._wanted = [each for each in self._declared if each.name in chosen]
        self._targets = request.target_columns(features)
        self.target_names = list(map(queries.target_name, self._targets))
        self._check_own_sql()
        values = len(self._wanted) + len(self._targets)
        self._block_size = min(_ROWS_PER_BLOCK, _VALUES_PER_BLOCK // values)
        self._counted, self._stored = self._answers(), self._answers()
        self._ahead = [(q, self._answers()) for q in queries.for_targets(schema, self._targets)]

        #: For each side and each target, the labels that have a value in the blocks given so far.
        self.known: Counter[str] = Counter()

    @property
    def names(self) -> list[str]:
        """Of the added columns. A project's own join may have others."""
        return [WINDOW_END, *(each.name for each in self._wanted), *self.target_names]

    def compute(self, labels: Labels) -> None:
        _warn_of_products(self._schema, labels.products)
        self._warn_of_unrecorded(labels)
        without_counts = labels.keys()
        if self._uses_counts or self._targets:
            lacking = self._from_counts(labels)
            without_counts = lacking if self._uses_counts else without_counts
        if not self._request.as_served:
            self._from_stored_rows(without_counts)

    def blocks(self, labels: Labels, own: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """The training set, in the order of the labels. `own` has their columns."""
        pairs = zip(*(in_blocks(t, self._block_size) for t in (labels.keys(), own)), strict=True)
        for number, (keys, columns) in enumerate(pairs):
            features = self._features(number, keys)
            targets = self._target_columns(number, len(keys))
            self._count_known(features, targets)
            added = features | targets
            check_free(added, columns.column_names)
            fields = [pa.field(name, values.type) for name, values in added.items()]
            schema = pa.schema([*columns.schema, *fields])
            yield pa.table([*columns.columns, *added.values()], schema=schema)

    def _answers(self) -> Answers:
        return Answers(self._block_size, self._scratch)

    def _check_own_sql(self) -> None:
        if self._request.as_served and not self._uses_counts:
            raise HexlakeError(
                "--as-served computes from the counts, and so cannot follow this project's own "
                f"feature SQL or {queries.JOIN_FILE}."
            )
        if self._targets and self._schema.has_own_features:
            warn("Targets come from the counts, and do not follow this project's own feature SQL.")

    def _warn_of_unrecorded(self, labels: Labels) -> None:
        chosen = {(each.side, each.column.measure) for each in (*self._wanted, *self._targets)}
        for span in self._schema.record.unrecorded:
            period = span.windows(self._schema.features.windows[-1])
            if (span.side, span.measure) in chosen and labels.any_in(period, self._request.delay):
                warn(span.describe())

    def _from_counts(self, labels: Labels) -> Iterator[pa.Table]:
        """Returns the labels whose counts have expired."""
        schema, delay, as_served = self._schema, self._request.delay, self._request.as_served
        lacking = Shelf(self._scratch)
        query = queries.from_counts(schema, self._wanted, delay, as_served=as_served)
        # Targets lie up to a window after their labels, and features up to one before.
        ahead = max((target.column.window + 60 for target in self._targets), default=0) // 60
        reach = range(-schema.features.reach_hours, ahead + 1)
        with step(f"Computing for {plural(labels.rows, 'label')}") as update:
            done = 0
            for keys in parts_of(schema, labels, delay, reach, as_served=as_served):
                with staged(schema, keys) as part:
                    expired = []
                    for table in part.answers(query) if self._uses_counts else ():
                        expired += table["label"].filter(table["lacks_counts"]).chunks
                        self._counted.add(table.drop_columns("lacks_counts"))
                    for target_query, answers in self._ahead:
                        for table in part.answers(target_query):
                            answers.add(table)
                numbers = pa.chunked_array(expired, pa.int64()).combine_chunks()
                lacking.add(keys.filter(pc.is_in(keys["label"], numbers)))
                done += len(keys)
                update(f"{done:,} done")
        return lacking.tables()

    def _from_stored_rows(self, labels: Iterable[pa.Table]) -> None:
        query = queries.stored_rows(self._schema, self._request.delay)
        size = min(_ROWS_PER_BLOCK, _VALUES_PER_JOIN // len(self._declared))
        for keys in in_blocks(labels, size):
            with (
                step(f"Joining {plural(len(keys), 'label')} with stored feature rows"),
                staged(self._schema, keys) as part,
            ):
                for table in part.answers(query):
                    self._stored.add(table)

    def _features(self, number: int, keys: pa.Table) -> _Columns:
        stored = self._stored.of_block(number, len(keys))
        if not self._uses_counts:
            first = {WINDOW_END: stored.pop("window_end")} if "window_end" in stored else {}
            return first | {name: stored[name] for name in self._request.chosen(list(stored))}
        counted = self._counted.of_block(number, len(keys))
        return {
            WINDOW_END: window_ends(keys, self._request.delay),
            **{e.name: _first_known(e.name, len(keys), counted, stored) for e in self._wanted},
        }

    def _target_columns(self, number: int, rows: int) -> _Columns:
        found = [answers.of_block(number, rows) for _, answers in self._ahead]
        return {name: _first_known(name, rows, *found) for name in self.target_names}

    def _count_known(self, features: _Columns, targets: _Columns) -> None:
        for side in self._schema.sides:
            own = [e.name for e in self._wanted if e.side == side and e.name in features]
            if own:
                is_known: Any = reduce(pc.or_, (pc.is_valid(features[name]) for name in own))
                self.known[side] += pc.sum(is_known).as_py()
        self.known.update({name: len(v) - v.null_count for name, v in targets.items()})


def check_free(added: Iterable[str], own: Iterable[str]) -> None:
    if taken := set(added) & set(own):
        raise HexlakeError(f"The labels already have a column {min(taken)}. Rename or remove it.")


def _first_known(name: str, rows: int, *sources: _Columns) -> Any:
    found = [source[name] for source in sources if name in source]
    return reduce(pc.coalesce, found) if found else pa.nulls(rows, pa.float32())


def _warn_of_products(schema: Schema, products: set[str]) -> None:
    stored = {row["product"] for row in schema.serve("products")}
    if stored - {"any"} and (strange := products - stored):
        warn(
            f"The schema has no event of {_listed(strange)}, so those labels get zeros. It has "
            f"{_listed(stored)}. --product names the labels' column."
        )


def _listed(products: set[str]) -> str:
    return first_few([f"'{name}'" for name in sorted(products)])
