-- The rows of each minute that is to be published, in blocks of up to 49 cells.
-- noqa: disable=PRS,LT01,LT02
--
-- Joined on its first four columns, this table gives a side's minute. If the stored counts of its
-- longest window have that digest, they are what the stream made its rows from, and it gives them
-- by `tile`. Otherwise it reads the rows from `features`, which is slower, and gives the blocks.
-- The tables commit one by one, so it waits for either for up to `wait_seconds`.
CREATE TEMPORARY TABLE default_catalog.default_database.minute_parts (
    side STRING,
    `minute` INT,
    digest BIGINT,
    wait_seconds INT,
    product STRING,
    tile BIGINT,
    packs ARRAY<BYTES>,
    cell BIGINT,
    members BIGINT,
    packed BYTES
) WITH (
    'connector' = 'hexlake-minutes',
    'columns' = '${feature_names}',
    'measures' = '${measure_decimals}',
    'service-area' = '${service_area}',
    'catalog-name' = 'lake',
    'catalog-database' = '${schema}',
    ${catalog_options}
);

-- One row, from a source that never ends. Once any task of a job has ended, as that of VALUES
-- would, a checkpoint takes the tasks that wait for a restart for ended too, and they stay so.
CREATE TEMPORARY VIEW at_start AS
SELECT resolution
FROM schema_info /*+ OPTIONS(
    'streaming' = 'true',
    'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL',
    'monitor-interval' = '3650d'
) */
WHERE resolution >= 0;

-- No counts have a digest of -1. They cannot stand in for a project's own feature SQL, nor for a
-- side's first minute, which may be stale.
CREATE TEMPORARY VIEW due_minutes AS
SELECT
    *,
    PROCTIME() AS read_at
FROM (
    SELECT side, `minute`, IF(${has_own_features}, -1, digest) AS digest, 60 AS wait_seconds
    FROM new_windows
    WHERE row_count > 0
    UNION ALL
    SELECT CAST('${firsts.side}' AS STRING), ${firsts.minute}, -1, 0 FROM at_start
) AS minutes
WHERE 60 * CAST(`minute` AS BIGINT) >= UNIX_TIMESTAMP() - ${ttl_seconds};

CREATE TEMPORARY VIEW due_parts AS
SELECT
    due.side,
    due.`minute`,
    TO_TIMESTAMP_LTZ(60000 * CAST(due.`minute` AS BIGINT), 3) AS window_end,
    parts.product,
    parts.tile,
    parts.packs,
    parts.cell,
    parts.members,
    parts.packed
FROM due_minutes AS due
INNER JOIN default_catalog.default_database.minute_parts FOR SYSTEM_TIME AS OF due.read_at AS parts
    ON due.side = parts.side
    AND due.`minute` = parts.`minute`
    AND due.digest = parts.digest
    AND due.wait_seconds = parts.wait_seconds;

-- A `product_key` is as in sources.sql.
CREATE TEMPORARY VIEW new_blocks AS
SELECT
    side,
    `minute`,
    CASE
        WHEN CHAR_LENGTH(product) > 512 OR LOCATE(CHR(0), product) > 0 THEN SHA256(product)
        ELSE product
    END AS product_key,
    COALESCE(computed.cell, due_parts.cell) AS cell,
    COALESCE(computed.members, due_parts.members) AS members,
    COALESCE(computed.packed, due_parts.packed) AS packed
FROM due_parts
LEFT JOIN LATERAL TABLE(hexlake_blocks(
    tile,
    `minute`,
    '${feature_names}',
    '${measure_decimals}',
    ${unknown_columns},
    '${service_area}',
    packs
)) AS computed ON TRUE;
