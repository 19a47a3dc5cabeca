-- Compares `features` with `recomputed_features`, by a 64-bit hash of each row's values.
-- A second row with the same key is extra.
WITH both_tables AS (
    SELECT
        features.*,
        TRUE AS is_stored
    FROM features
    WHERE
        side = '${side}'
        AND window_end >= TIMESTAMP '${from} UTC'
        AND window_end < TIMESTAMP '${to} UTC'
    UNION ALL
    SELECT
        recomputed_features.*,
        FALSE AS is_stored
    FROM recomputed_features
    WHERE window_end >= TIMESTAMP '${from} UTC' AND window_end < TIMESTAMP '${to} UTC'
),

contents AS (
    SELECT
        window_end,
        product,
        cell,
        is_stored,
        FLATTEN(ARRAY[
            ARRAY[${column_groups.names}]
        ]) AS content
    FROM both_tables
),

by_key AS (
    SELECT
        window_end,
        COUNT_IF(is_stored) AS stored,
        COUNT_IF(NOT is_stored) AS recomputed,
        CHECKSUM(content) FILTER (WHERE is_stored) AS stored_hash,
        CHECKSUM(content) FILTER (WHERE NOT is_stored) AS recomputed_hash
    FROM contents
    GROUP BY window_end, product, cell
)

SELECT
    window_end,
    SUM(recomputed) AS expected,
    COUNT_IF(stored = 0) AS missing,
    SUM(GREATEST(stored - recomputed, 0)) AS extra,
    COUNT_IF(stored = recomputed AND stored_hash <> recomputed_hash) AS differing
FROM by_key
GROUP BY window_end
ORDER BY window_end;
