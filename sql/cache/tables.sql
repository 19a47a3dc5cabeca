-- Grain: table, summed over the cluster. The shadow's sketches are merged, not added, because
-- several workers read the same blocks. A block has 4,096 bytes.
-- The linter takes the function MERGE for the statement.
-- noqa: disable=PRS,CP02,LT01
WITH totals AS (
    SELECT
        schema_name,
        table_name,
        SUM(bytes_from_cache) AS bytes_from_cache,
        SUM(bytes_from_storage) AS bytes_from_storage,
        SUM(bytes_bypassed) AS bytes_bypassed,
        SUM(evictions) AS evictions,
        SUM(cached_bytes) AS cached_bytes,
        SUM(shadow_blocks_read) AS blocks_read,
        CARDINALITY(MERGE(CAST(shadow_blocks AS HYPERLOGLOG))) AS blocks,
        CARDINALITY(MERGE(CAST(shadow_partitions AS HYPERLOGLOG))) AS partitions_read
    FROM system.cache_tables
    GROUP BY schema_name, table_name
)

SELECT
    schema_name,
    table_name,
    bytes_from_cache,
    bytes_from_storage,
    bytes_bypassed,
    1e0 * bytes_from_cache / NULLIF(bytes_from_cache + bytes_from_storage + bytes_bypassed, 0)
        AS hit_rate,
    evictions,
    cached_bytes,
    4096 * LEAST(blocks, blocks_read) AS working_set_bytes,
    1 - 1e0 * LEAST(blocks, blocks_read) / NULLIF(blocks_read, 0) AS possible_hit_rate,
    partitions_read
FROM totals
ORDER BY schema_name, table_name;
