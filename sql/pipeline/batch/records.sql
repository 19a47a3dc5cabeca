-- The rows of the files being loaded, with their columns mapped and their text parsed.
-- A value that could not be parsed is NULL. `problem` is set where a row could not be read at all.
CREATE TEMPORARY TABLE staged_records (
    `source` STRING,
    `position` BIGINT,
    event_time TIMESTAMP_LTZ(6),
    lat DOUBLE,
    lng DOUBLE,
    actor_id STRING,
    product STRING,
    ${measures.name}_value DECIMAL(13, ${measures.decimals}),
    problem STRING,
    payload STRING
) WITH (
    'connector' = 'filesystem',
    'path' = '${staging}',
    'format' = 'json'
);

-- Records that an earlier load has stored, in either table. For new files, neither is read.
CREATE TEMPORARY VIEW stored_records AS
SELECT
    `source`,
    `position`
FROM events
WHERE
    ${may_be_stored}
    AND side = '${side}'
    AND `source` LIKE 'file:%'
    AND event_time >= CAST('${from}' AS TIMESTAMP_LTZ(6))
    AND event_time < CAST('${to}' AS TIMESTAMP_LTZ(6))
UNION ALL
SELECT
    `source`,
    `position`
FROM rejected_events
WHERE ${may_be_stored} AND side = '${side}' AND `source` LIKE 'file:%';

-- What is left to store of this period, so that loading the same rows again counts nothing twice.
CREATE TEMPORARY VIEW records AS
SELECT
    staged.*,
    CAST('${side}' AS STRING) AS side,
    CAST(CURRENT_TIMESTAMP AS TIMESTAMP_LTZ(6)) AS received_at,
    'kept' AS kind,
    FALSE AS is_late,
    CAST(event_time AS TIMESTAMP_LTZ(3)) AS row_time
FROM staged_records AS staged
WHERE
    (
        staged.event_time IS NULL
        OR (
            staged.event_time >= CAST('${from}' AS TIMESTAMP_LTZ(6))
            AND staged.event_time < CAST('${to}' AS TIMESTAMP_LTZ(6))
        )
    )
    AND NOT EXISTS (
        SELECT 1
        FROM stored_records AS stored
        WHERE stored.`source` = staged.`source` AND stored.`position` = staged.`position`
    );
