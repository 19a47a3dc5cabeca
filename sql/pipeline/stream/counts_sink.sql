-- As the tables of sinks.sql. It stands apart, because a project may have an older copy of that.
-- noqa: disable=PRS
CREATE TEMPORARY TABLE counts_sink
WITH ('uid-suffix' = 'packed_counts-${sink_generation}', ${catalog_options})
LIKE packed_counts;
