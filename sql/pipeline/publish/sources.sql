-- Each view gives what its table holds from a time on, and then whatever is appended. Overwrites,
-- deletes and compactions give nothing. Iceberg skips files by these filters, so keep them plain.
-- A `product_key` is as `product_key` in sql/online/lookup.sql has it.
-- noqa: disable=PRS
--
-- This one is for a project's own inserts. Flink reads only what a statement uses.
CREATE TEMPORARY VIEW new_features AS
SELECT
    *,
    CASE
        WHEN CHAR_LENGTH(product) > 512 OR LOCATE(CHR(0), product) > 0 THEN SHA256(product)
        ELSE product
    END AS product_key,
    TIMESTAMPDIFF(MINUTE, DATE '1970-01-01', CAST(window_end AS TIMESTAMP)) AS `minute`
FROM features /*+ OPTIONS(
    'streaming' = 'true',
    'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL',
    'monitor-interval' = '1s'
) */
WHERE
    FALSE
    OR (side = '${firsts.side}' AND window_end >= CAST('${firsts.time}' AS TIMESTAMP_LTZ(3)));

-- The store already has the log of each side's first minute, from `publish start`.
CREATE TEMPORARY VIEW new_windows AS
SELECT
    *,
    TIMESTAMPDIFF(MINUTE, DATE '1970-01-01', CAST(window_end AS TIMESTAMP)) AS `minute`
FROM window_log /*+ OPTIONS(
    'streaming' = 'true',
    'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL',
    'monitor-interval' = '1s'
) */
WHERE writer = 'stream' AND (
    FALSE
    OR (side = '${firsts.side}' AND window_end > CAST('${firsts.time}' AS TIMESTAMP_LTZ(3)))
);

CREATE TEMPORARY VIEW new_events AS
SELECT
    side,
    product,
    CASE
        WHEN CHAR_LENGTH(product) > 512 OR LOCATE(CHR(0), product) > 0 THEN SHA256(product)
        ELSE product
    END AS product_key,
    COALESCE(fingerprint, 1) AS fingerprint,
    -- A rebuild of the stream's windows took in the late events that were stored by then.
    CASE
        WHEN NOT is_late THEN 'on time'
        WHEN ingested_at > TO_TIMESTAMP_LTZ(${refilled_at_ms}, 3) THEN 'late'
        ELSE 'refilled'
    END AS arrival,
    TIMESTAMPDIFF(MINUTE, DATE '1970-01-01', CAST(event_time AS TIMESTAMP)) + 1 AS `minute`
FROM events /*+ OPTIONS(
    'streaming' = 'true',
    'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL',
    'monitor-interval' = '1s'
) */
WHERE event_time >= CAST('${from}' AS TIMESTAMP_LTZ(3)) - ${digest_minutes} * INTERVAL '1' MINUTE;
