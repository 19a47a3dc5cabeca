-- As sql/online/event_digests.sql gives them. Expired events still count.
WITH parts AS (
    SELECT
        side,
        event_time,
        COALESCE(fingerprint, 1) AS digest
    FROM events
    UNION ALL
    SELECT
        side,
        DATE_ADD('minute', minute_of_hour, hour_start) AS event_time,
        digest
    FROM expired_hours
    CROSS JOIN UNNEST(minutes)
    WHERE table_name = 'events'
)

SELECT
    side,
    CAST(TO_UNIXTIME(DATE_TRUNC('minute', event_time)) / 60 AS BIGINT) + 1 AS minute,
    SUM(digest) AS digest
FROM parts
WHERE event_time >= TIMESTAMP '${from} UTC' - INTERVAL '${longest_window}' MINUTE
GROUP BY 1, 2;
