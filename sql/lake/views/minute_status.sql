-- Grain: side and minute, for each minute that has ended and has events or counts.
CREATE OR REPLACE VIEW minute_status AS
WITH facts AS (
    SELECT
        side,
        minute_start + INTERVAL '1' MINUTE AS window_end,
        event_count,
        late_count,
        digest,
        NULL AS counted_digest,
        NULL AS basis
    FROM event_minutes
    UNION ALL
    -- The stream's digests count the records that Kafka lost.
    SELECT
        side,
        window_end,
        0 AS event_count,
        0 AS late_count,
        digest,
        NULL AS counted_digest,
        NULL AS basis
    FROM window_log
    WHERE writer = 'loss'
    UNION ALL
    SELECT
        side,
        window_end,
        0 AS event_count,
        0 AS late_count,
        NULL AS digest,
        digest AS counted_digest,
        basis
    FROM packed_counts
    WHERE product IS NULL
),

minutes AS (
    SELECT
        side,
        window_end,
        SUM(event_count) AS event_count,
        SUM(late_count) AS late_count,
        SUM(digest) AS digest,
        COUNT(counted_digest) AS times_counted,
        MAX(counted_digest) AS counted_digest,
        MAX(basis) AS basis
    FROM facts
    WHERE
        window_end <= CURRENT_TIMESTAMP
        AND side IN (
            '${sides.name}'
        )
    GROUP BY side, window_end
)

SELECT
    side,
    window_end,
    event_count,
    late_count,
    digest,
    times_counted <> 1
    OR counted_digest IS DISTINCT FROM digest
    OR basis <> schema_info.service_area || ' ${measure_decimals}' AS is_stale
FROM minutes
CROSS JOIN schema_info;

COMMENT ON VIEW minute_status IS
'Bookkeeping: whether the stored counts of each minute match the stored events.';
