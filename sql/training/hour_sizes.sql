-- About how many bytes Trino holds to compute from the counts of each hour, numbered from 1970.
WITH sizes AS (
    SELECT
        window_end,
        REDUCE(MAP_VALUES(packs), 0, (total, pack) -> total + LENGTH(pack), total -> total) AS bytes
    FROM packed_counts
    UNION ALL
    SELECT
        window_end,
        ${bytes_per_event} * event_count AS bytes
    FROM minute_status
    WHERE is_stale OR (${as_served} AND late_count > 0)
)

SELECT
    CAST(TO_UNIXTIME(window_end) AS BIGINT) / 3600 AS hour,
    COALESCE(SUM(bytes), 0) AS bytes
FROM sizes
WHERE
    window_end >= FROM_UNIXTIME(3600 * BIGINT '${first_hour}', 'UTC')
    AND window_end < FROM_UNIXTIME(3600 * (BIGINT '${last_hour}' + 1), 'UTC')
GROUP BY 1;
